# Writes OUTPUT, a source file that holds every file of the folder VIEWER.
file(GLOB_RECURSE names RELATIVE "${VIEWER}" "${VIEWER}/*")
foreach(name IN LISTS names)
  file(READ "${VIEWER}/${name}" text)
  string(APPEND entries "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"elect/report/page/viewer_files.hpp\"

std::span<const elect::ViewerFile> elect::viewer_files() {
  static constexpr ViewerFile files[] = {
${entries}  };
  return files;
}
")

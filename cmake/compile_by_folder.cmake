option(ELECT_UNITY "Compile each folder as one unit; turn it off to rebuild faster after small edits" ON)

# Most of a file's time, in the compiler and in clang-tidy, goes on the same library headers.
function(elect_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ELECT_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} includes_itself REGEX "hwy/foreach_target.h")
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(NOT includes_itself)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

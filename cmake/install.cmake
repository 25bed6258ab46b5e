# Three components: the command, its MPI module, and dev. The last adds to the package that firmware/ installs.
include(GNUInstallDirs)
set(package share/cmake/elect)
set(libraries ${CMAKE_INSTALL_LIBDIR}/elect)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(TARGET elect POST_BUILD VERBATIM
  COMMAND elect manual > ${generated}/elect.1
  COMMAND elect completion bash > ${generated}/elect
  COMMAND elect completion zsh > ${generated}/_elect
  COMMAND elect completion fish > ${generated}/elect.fish)

block()
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME command)
  install(TARGETS elect)
  install(FILES ${generated}/elect.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${generated}/elect DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${generated}/_elect DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  install(FILES ${generated}/elect.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
  install(FILES README.md CHANGELOG.md LICENSE cmake/NOTICES TYPE DOC)
  install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS REGEX "examples/CMakeLists.txt$|/build$" EXCLUDE)
endblock()

set_target_properties(elect PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(TARGET elect_mpi)
  install(TARGETS elect_mpi DESTINATION ${libraries} COMPONENT mpi)
  file(RELATIVE_PATH to_module ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/elect)
  set_target_properties(elect PROPERTIES INSTALL_RPATH "$ORIGIN/${to_module}")
  # So that --mpi also works in a user's own program.
  target_link_options(elect_cli INTERFACE "$<INSTALL_INTERFACE:LINKER:-rpath=$<INSTALL_PREFIX>/${libraries}>")
endif()

get_target_property(layers elect_elect INTERFACE_LINK_LIBRARIES)
foreach(target elect_core elect_elect ${layers})
  string(REPLACE elect_ "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endforeach()

# Not include/ itself: a cross compiler that is pointed at /usr/include takes the host's C library.
install(DIRECTORY src/elect DESTINATION include/libelect FILES_MATCHING PATTERN *.hpp PATTERN mpi EXCLUDE)
install(TARGETS elect_core EXPORT core INCLUDES DESTINATION include/libelect)
install(TARGETS elect_elect ${layers} EXPORT library DESTINATION ${libraries})
install(EXPORT core NAMESPACE elect:: FILE elect-core.cmake DESTINATION ${package})
install(EXPORT library NAMESPACE elect:: FILE library_targets.cmake DESTINATION ${package})
find_package(fmt REQUIRED)
set(fmt_major ${fmt_VERSION_MAJOR})
math(EXPR fmt_next_major "${fmt_major} + 1")
configure_file(cmake/elect-library.cmake.in ${generated}/elect-library.cmake @ONLY)
install(FILES ${generated}/elect-library.cmake DESTINATION ${package})

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/deb.cmake)
endif()

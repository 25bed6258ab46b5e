# The whole command, around a protocol in a file of its own.
function(elect_protocol name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE elect_cli)
  if(TARGET elect_mpi)
    add_dependencies(${name} elect_mpi)
    set_target_properties(${name} PROPERTIES
      BUILD_RPATH "${PROJECT_BINARY_DIR}" LINK_OPTIONS "LINKER:--disable-new-dtags")
  endif()
endfunction()

elect_protocol(hirschberg_sinclair hirschberg_sinclair.cpp)

add_executable(live_node live_node.cpp)
target_link_libraries(live_node PRIVATE elect_live)

# `./dev protocol` leaves a stub there that includes the user's file, so that it gets the library's flags.
file(GLOB stubs CONFIGURE_DEPENDS "${PROJECT_BINARY_DIR}/protocols/*.cpp")
foreach(stub IN LISTS stubs)
  cmake_path(GET stub STEM name)
  elect_protocol(${name} EXCLUDE_FROM_ALL "${stub}")
  # Later errors mostly follow from the first, and would push it off the screen.
  target_compile_options(${name} PRIVATE $<IF:$<CXX_COMPILER_ID:GNU>,-fmax-errors=1,-ferror-limit=1>)
endforeach()

# For QEMU's mps2-an386, a Cortex-M4. `./dev firmware` builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(elect_example C)

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
add_link_options(--specs=nano.specs LINKER:--gc-sections)
add_subdirectory(.. elect)

add_executable(example main.c startup.c)
target_link_libraries(example PRIVATE elect::firmware)
target_link_options(example PRIVATE --specs=rdimon.specs LINKER:--section-start=.vectors=0,--undefined=vectors)

# An image of nothing but one mode's functions and all that they pull in, to be measured.
function(add_bare_image name entry)
  file(CONFIGURE OUTPUT ${name}.c CONTENT "#include \"elect.h\"\n")
  add_executable(${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
  target_link_libraries(${name} PRIVATE elect::firmware)
  list(TRANSFORM ARGN PREPEND LINKER:--require-defined=)
  target_link_options(${name} PRIVATE -nostartfiles LINKER:--entry=${entry} ${ARGN})
endfunction()

add_bare_image(steady elect_init_with_ELECT_PORTS_6 elect_on_bytes elect_on_link elect_tick elect_resign
               elect_rotate elect_due_in elect_link_is_up)
add_bare_image(one_shot elect_once_init_with_ELECT_PORTS_6 elect_once_on_bytes elect_once_tick)

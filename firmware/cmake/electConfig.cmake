# Each part of the project that is installed puts an elect-PART.cmake beside this file.
file(GLOB elect_parts "${CMAKE_CURRENT_LIST_DIR}/elect-*.cmake")
foreach(elect_part IN LISTS elect_parts)
  include("${elect_part}")
endforeach()
unset(elect_parts)

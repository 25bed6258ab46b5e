# Defines elect::firmware, from the source tree or from the installed package.
function(elect_add_firmware sources headers)
  if(NOT DEFINED ELECT_PORTS)
    set(ELECT_PORTS 6)
  endif()
  if(NOT ELECT_PORTS MATCHES "^[1-9][0-9]*$" OR ELECT_PORTS GREATER 255)
    message(FATAL_ERROR "ELECT_PORTS must be from 1 to 255, not '${ELECT_PORTS}'")
  endif()
  add_library(elect_firmware STATIC EXCLUDE_FROM_ALL
              "${sources}/elect.cpp" "${sources}/elect_once.cpp" "${sources}/elect_error_text.cpp")
  add_library(elect::firmware ALIAS elect_firmware)
  target_include_directories(elect_firmware PUBLIC "${sources}" PRIVATE "${headers}")
  target_compile_definitions(elect_firmware PUBLIC ELECT_PORTS=${ELECT_PORTS})
  target_compile_features(elect_firmware PRIVATE cxx_std_20)
  target_compile_options(elect_firmware PRIVATE
    "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang,ARMClang>:-fno-exceptions;-fno-rtti;-ffunction-sections;-fdata-sections>")
endfunction()

function(elect_fuzzer name library)
  add_executable(${name}_fuzz ${name}_fuzz.cpp)
  target_include_directories(${name}_fuzz PRIVATE ..)
  target_link_libraries(${name}_fuzz PRIVATE ${library})
  target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
endfunction()

elect_fuzzer(readers elect_io)
elect_fuzzer(link elect::core)

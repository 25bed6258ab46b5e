add_executable(readers_fuzz readers_fuzz.cpp)
target_include_directories(readers_fuzz PRIVATE ..)
target_link_libraries(readers_fuzz PRIVATE elect_network)
target_link_options(readers_fuzz PRIVATE -fsanitize=fuzzer)

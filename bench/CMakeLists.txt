# The peer gets every advantage: it is compiled for this very processor.
add_executable(heap EXCLUDE_FROM_ALL peers/heap.cpp)
target_compile_features(heap PRIVATE cxx_std_20)
target_compile_options(heap PRIVATE -march=native)

add_executable(library_run EXCLUDE_FROM_ALL library_run.cpp)
target_link_libraries(library_run PRIVATE elect_catalog)

add_executable(firmware_bench EXCLUDE_FROM_ALL firmware.cpp ../tests/firmware/rig.cpp)
target_include_directories(firmware_bench PRIVATE ../tests)
target_link_libraries(firmware_bench PRIVATE elect::firmware elect::core)

find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)

# One static library for each folder.
function(elect_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(elect_${name} STATIC ${sources})
  target_link_libraries(elect_${name} ${ARGN})
  elect_compile_by_folder(elect_${name} ${sources})
endfunction()

elect_layer(support PUBLIC elect::core fmt::fmt)

find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cgraph REQUIRED IMPORTED_TARGET libcgraph)
elect_layer(network PUBLIC elect_support
  PRIVATE Boost::headers nlohmann_json::nlohmann_json PkgConfig::cgraph pugixml::pugixml ZLIB::ZLIB)

find_package(hwy REQUIRED)
elect_layer(simulate PUBLIC elect_network PRIVATE hwy::hwy)

elect_layer(inspect PUBLIC elect_simulate)
elect_layer(check PUBLIC elect_inspect PRIVATE Boost::headers)

find_package(TBB REQUIRED)
elect_layer(experiment PUBLIC elect_inspect PRIVATE Boost::headers hwy::hwy TBB::tbb ${CMAKE_DL_LIBS})
target_compile_options(elect_experiment PRIVATE -fopenmp-simd $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)

elect_layer(catalog PUBLIC elect_experiment elect_check)

elect_layer(report PUBLIC elect_catalog PRIVATE Boost::headers nlohmann_json::nlohmann_json ZLIB::ZLIB)
set(embed_viewer ${PROJECT_SOURCE_DIR}/cmake/embed_viewer.cmake)
file(GLOB viewer_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/viewer/*)
add_custom_command(OUTPUT viewer_files.cpp DEPENDS ${embed_viewer} ${viewer_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DVIEWER=${PROJECT_SOURCE_DIR}/viewer -DOUTPUT=viewer_files.cpp -P ${embed_viewer})
target_sources(elect_report PRIVATE viewer_files.cpp)

find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)
elect_layer(live PUBLIC elect_support
  PRIVATE elect_network Boost::headers nlohmann_json::nlohmann_json OpenSSL::SSL Threads::Threads)
add_library(elect::live ALIAS elect_live)

find_package(CLI11 REQUIRED)
elect_layer(cli PUBLIC elect_report PRIVATE elect_live CLI11::CLI11)
target_compile_definitions(elect_cli PRIVATE ELECT_VERSION="${PROJECT_VERSION}")

find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)

# One static library for each folder.
function(elect_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(elect_${name} STATIC ${sources})
  target_link_libraries(elect_${name} ${ARGN})
endfunction()

elect_layer(support PUBLIC elect::core fmt::fmt)

find_package(pugixml REQUIRED)
elect_layer(network PUBLIC elect_support PRIVATE Boost::headers pugixml::pugixml)

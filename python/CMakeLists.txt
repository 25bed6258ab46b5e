find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED HINTS ${Python_SITELIB}/nanobind/cmake)
find_package(Boost REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(elect_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
elect_compile_by_folder(elect_python ${sources})
target_link_libraries(elect_python PRIVATE elect_api elect_live Boost::headers)
target_compile_definitions(elect_python PRIVATE ELECT_VERSION="${PROJECT_VERSION}")

# With links to the Python files beside the module, this folder of the build is a place to import from.
set(package ${CMAKE_CURRENT_BINARY_DIR}/elect)
set_target_properties(elect_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB python_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/elect elect/*.py)
foreach(name IN LISTS python_files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/elect/${name} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS elect_python DESTINATION elect COMPONENT python)
  install(TARGETS elect DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()

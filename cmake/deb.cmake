# One package for each component, so that only elect-mpi depends on MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL command dev)
if(TARGET elect_mpi)
  list(APPEND CPACK_COMPONENTS_ALL mpi)
endif()

set(CPACK_PACKAGE_CONTACT "The elect authors <elect@example.org>") # Debian demands an address, and there is none.
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/deb)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb_layout.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(same_version "elect (= ${PROJECT_VERSION})")

set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME elect)
set(CPACK_DEBIAN_COMMAND_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, fonts-dejavu-core, graphviz")
set(CPACK_DEBIAN_COMMAND_PACKAGE_SUGGESTS "elect-dev, elect-mpi")
set(CPACK_DEBIAN_COMMAND_DESCRIPTION
  "The elect command simulates elections on networks, tests them against the\ntheory, explores every schedule, and keeps a leader among real machines.")

set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_SHLIBDEPS OFF)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
  "${same_version}, libfmt-dev, libgraphviz-dev, libhwy-dev, libpugixml-dev, libssl-dev, libtbb-dev, libutf8proc-dev, pkg-config, zlib1g-dev")
set(CPACK_DEBIAN_DEV_DESCRIPTION
  "The C++ headers, static libraries and firmware sources, which CMake projects\nreach with find_package(elect).")

set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS ${same_version})
set(CPACK_DEBIAN_MPI_DESCRIPTION "The module that lets elect split its trials among the processes of an mpirun.")

include(CPack)

# The recorder is built once for each MPI library. It is loaded into other people's programs, so it
# takes only the writer from the rest of Tryst, and shows them only MPI's functions.
include(${PROJECT_SOURCE_DIR}/cmake/MpiLibraries.cmake)
find_package(Boost REQUIRED)
file(GLOB recorder_sources CONFIGURE_DEPENDS *.cpp)
add_custom_target(recorders)
foreach(mpi IN LISTS TRYST_MPI_LIBRARIES)
  set(recorder tryst-recorder-${mpi})
  add_library(${recorder} MODULE ${recorder_sources} ../format/rank_writer.cpp)
  target_include_directories(${recorder} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${recorder} PRIVATE TrystMpi::${mpi} PkgConfig::zstd Boost::headers
                                            ${CMAKE_DL_LIBS})
  target_link_options(${recorder} PRIVATE LINKER:--no-undefined
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  # A sanitizer's runtime would have to be loaded before the program's own libraries.
  target_compile_options(${recorder} PRIVATE -fno-sanitize=all -fno-semantic-interposition)
  target_link_options(${recorder} PRIVATE -fno-sanitize=all)
  set_target_properties(${recorder} PROPERTIES UNITY_BUILD ON
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  add_dependencies(recorders ${recorder})
endforeach()

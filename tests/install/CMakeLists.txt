set(check ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_BINARY_DIR})
add_test(NAME install.Prefix COMMAND ${check} prefix)
add_test(NAME install.Package COMMAND ${check} package)

# The test builds the examples as a user would. These copies are for the compiler's warnings and the linter.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tryst)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/api/tryst.hpp ${CMAKE_CURRENT_BINARY_DIR}/tryst/tryst.hpp SYMBOLIC)
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/library/*.cpp)
add_library(library_example OBJECT ${examples})
set_target_properties(library_example PROPERTIES UNITY_BUILD OFF)
target_include_directories(library_example PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# As on a cluster: the recorder reads that MPI's header while CMake configures.
if(EXISTS ${TRYST_OPENMPI5})
  add_test(NAME install.with_another_mpi
           COMMAND ${CMAKE_COMMAND} --fresh -S ${PROJECT_SOURCE_DIR} -B another-mpi
                   -DTRYST_RUNNER_ONLY=ON -DMPI_HOME=${TRYST_OPENMPI5})
endif()

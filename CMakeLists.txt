cmake_minimum_required(VERSION 3.25)
project(Tryst VERSION 0.1.0 DESCRIPTION "A simulator of MPI on HPC networks" LANGUAGES C CXX)

option(TRYST_TESTS "Build the tests" ON)
option(TRYST_RUNNER_ONLY "Build only the runner, as on a cluster that just measures" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Without contraction, floating-point results are the same on every compiler and processor.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC takes each source file of a unity build for a header.
  add_compile_options(-Wno-subobject-linkage)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # GCC 12's std::stable_sort uses a deprecated function.
  add_compile_options(-Wno-deprecated-declarations)
endif()

include(cmake/Layer.cmake)
include(cmake/Embed.cmake)
include(cmake/Page.cmake)

if(TRYST_RUNNER_ONLY)
  foreach(folder sim hardware workload collectives traces validate/runner)
    add_subdirectory(${folder})
  endforeach()
  return()
endif()

foreach(folder sim hardware workload topology network mapping collectives protocols machine
               traces programs study api validate report cli python)
  add_subdirectory(${folder})
endforeach()

include(cmake/Install.cmake)

if(TRYST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

add_library(fuzz_readers STATIC readers.cpp)
target_link_libraries(fuzz_readers PUBLIC tryst_validate PRIVATE PkgConfig::zstd)

# The libraries must be instrumented too: see README.md in this folder.
option(TRYST_FUZZ "Build a libFuzzer program for each reader; needs Clang" OFF)
if(TRYST_FUZZ)
  foreach(reader tryst goal simgrid otf2 chakra measurements hwloc)
    add_executable(fuzz_${reader} main.cpp)
    target_compile_definitions(fuzz_${reader} PRIVATE TRYST_FUZZED_READER="${reader}")
    target_link_libraries(fuzz_${reader} PRIVATE fuzz_readers -fsanitize=fuzzer)
  endforeach()
endif()

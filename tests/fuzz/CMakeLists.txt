add_library(fuzz_readers STATIC readers.cpp)
target_link_libraries(fuzz_readers PUBLIC tryst_traces PRIVATE PkgConfig::zstd)

# The libraries must be instrumented too: see README.md in this folder.
option(TRYST_FUZZ "Build a libFuzzer program for each reader of traces; needs Clang" OFF)
if(TRYST_FUZZ)
  foreach(format tryst goal simgrid otf2)
    add_executable(fuzz_${format} main.cpp)
    target_compile_definitions(fuzz_${format} PRIVATE TRYST_FUZZED_FORMAT=${format})
    target_link_libraries(fuzz_${format} PRIVATE fuzz_readers -fsanitize=fuzzer)
  endforeach()
endif()

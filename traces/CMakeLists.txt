find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET GLOBAL libdw)
find_path(protozero_headers protozero/pbf_reader.hpp REQUIRED)
option(TRYST_OTF2 "Read and write OTF2, if its library is installed" ON)
if(TRYST_OTF2)
  pkg_check_modules(otf2 QUIET IMPORTED_TARGET otf2)
endif()

if(TRYST_OTF2 AND otf2_FOUND)
  tryst_layer(traces USES collectives EXCLUDE "/traces/(recorder/|sites/capture/|otf2/absent)")
  target_link_libraries(tryst_traces PRIVATE PkgConfig::otf2)
  target_compile_definitions(tryst_traces INTERFACE TRYST_HAS_OTF2)
else()
  tryst_layer(traces USES collectives EXCLUDE "/traces/(recorder|sites/capture|otf2/library)/")
endif()
target_link_libraries(tryst_traces PRIVATE PkgConfig::zstd PkgConfig::libdw)
target_include_directories(tryst_traces SYSTEM PRIVATE ${protozero_headers})

# For the libraries that are loaded into other people's programs, where no sanitizer's runtime is.
file(GLOB capture_sources CONFIGURE_DEPENDS sites/capture/*.cpp)
add_library(tryst_call_stacks STATIC ${capture_sources})
target_include_directories(tryst_call_stacks PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tryst_call_stacks PUBLIC ${CMAKE_DL_LIBS})
target_compile_options(tryst_call_stacks PRIVATE -fno-sanitize=all)
set_target_properties(tryst_call_stacks PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(recorder)

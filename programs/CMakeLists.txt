find_package(PkgConfig REQUIRED)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET GLOBAL libelf)
tryst_layer(programs USES traces EXCLUDE "/programs/(launch|mpi)/")
target_link_libraries(tryst_programs PRIVATE PkgConfig::libelf)

# What is loaded into other people's programs shows them nothing but its interface, and brings no
# C++ runtime that could displace theirs. A sanitizer's would have to be loaded before all else.
function(tryst_make_guest target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
                      LINKER:--no-undefined,--gc-sections,--as-needed,-z,now
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

add_library(tryst-redirect MODULE launch/redirect.cpp)
add_library(tryst-start MODULE launch/supervisor.cpp launch/wall_clocks.cpp)
target_link_options(tryst-start PRIVATE LINKER:-z,initfirst)

# One implementation, which is compiled once and linked with each ABI's values.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS mpi/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/mpi/(abi/(mpich|openmpi)|calls)/")
file(GLOB call_sources CONFIGURE_DEPENDS mpi/calls/*.cpp)
add_library(tryst_mpi_core OBJECT ${core_sources})
add_library(tryst_mpi_calls OBJECT ${call_sources})
target_compile_options(tryst_mpi_core PRIVATE -fwrapv)
target_compile_options(tryst_mpi_calls PRIVATE -O1)
target_compile_definitions(tryst_mpi_calls PRIVATE TRYST_VERSION="${PROJECT_VERSION}")

add_library(tryst-mpi SHARED mpi/abi/mpich/mpich.cpp)
add_library(tryst-mpi-openmpi SHARED mpi/abi/openmpi/openmpi.cpp)
foreach(library tryst-mpi tryst-mpi-openmpi)
  target_link_libraries(${library} PRIVATE tryst_mpi_core tryst_mpi_calls tryst_call_stacks)
endforeach()

set(guests tryst-redirect tryst-start tryst-mpi tryst-mpi-openmpi)
foreach(target IN LISTS guests ITEMS tryst_mpi_core tryst_mpi_calls)
  tryst_make_guest(${target})
endforeach()
install(TARGETS ${guests} LIBRARY DESTINATION lib)

add_subdirectory(compiler)
add_custom_target(program_support DEPENDS ${guests})

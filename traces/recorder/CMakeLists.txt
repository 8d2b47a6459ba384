include(${PROJECT_SOURCE_DIR}/cmake/MpiLibraries.cmake)

# A library's MPI_VERSION does not tell which functions it has, so its header is asked. The result
# has two macros for each, which wrap.hpp uses.
function(tryst_list_mpi_functions mpi header)
  get_target_property(folders ${mpi} INTERFACE_INCLUDE_DIRECTORIES)
  list(FILTER folders EXCLUDE REGEX NOTFOUND)
  list(TRANSFORM folders PREPEND -I)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -E -P -w -x c ${folders}
                          ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mpi_interface.hpp
                  OUTPUT_VARIABLE interface COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "int[ \t\n]+MPIX?_[A-Za-z0-9_]+[ \t\n]*\\([^();]*\\)" functions "${interface}")
  set(macros "#pragma once\n")
  foreach(declaration IN LISTS functions)
    string(REGEX MATCH "MPIX?_[A-Za-z0-9_]+" name "${declaration}")
    string(REGEX MATCHALL "[(,]" parameters "${declaration}")
    list(LENGTH parameters arity)
    if(declaration MATCHES "\\( *void *\\)")
      set(arity 0)
    endif()
    string(APPEND macros "#define TRYST_DECLARES_${name} ~,\n#define TRYST_ARITY_${name} ${arity}\n")
  endforeach()
  file(CONFIGURE OUTPUT ${header} CONTENT "${macros}")
endfunction()

# A recorder is loaded into other people's programs, so it takes only the encoder and the call
# stacks from the rest of Tryst, and shows them only MPI's functions.
function(tryst_add_recorder recorder mpi folder)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${recorder}-include)
  find_package(Boost REQUIRED)
  tryst_list_mpi_functions(${mpi} ${generated}/mpi_functions.hpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${here}/*.cpp)
  add_library(${recorder} MODULE ${sources} ${here}/../format/encoder.cpp)
  target_include_directories(${recorder} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${recorder} SYSTEM PRIVATE ${generated})
  target_link_libraries(${recorder} PRIVATE ${mpi} tryst_call_stacks PkgConfig::zstd Boost::headers)
  target_link_options(${recorder} PRIVATE LINKER:--no-undefined
                      LINKER:--version-script=${here}/exports.map)
  # A sanitizer's runtime would have to be loaded before the program's own libraries.
  target_compile_options(${recorder} PRIVATE -fno-sanitize=all -fno-semantic-interposition)
  target_link_options(${recorder} PRIVATE -fno-sanitize=all)
  set_target_properties(${recorder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                        VISIBILITY_INLINES_HIDDEN ON
                        LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()

add_custom_target(recorders)
foreach(mpi IN LISTS TRYST_MPI_LIBRARIES)
  tryst_add_recorder(tryst-recorder-${mpi} TrystMpi::${mpi} ${PROJECT_BINARY_DIR}/lib)
  add_dependencies(recorders tryst-recorder-${mpi})
endforeach()

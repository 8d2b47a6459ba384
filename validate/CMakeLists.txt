add_subdirectory(runner)
add_subdirectory(simgrid)

tryst_layer(validate USES study runner EXCLUDE "/validate/(simgrid/)?runner/")
add_dependencies(tryst_validate runners recorders)
tryst_embed(tryst_validate probes calibration/probes/*.lua)

set(libraries "")
foreach(mpi IN LISTS TRYST_MPI_LIBRARIES)
  string(APPEND libraries "MpiLibrary{\"${mpi}\", \"${TRYST_MPIRUN_${mpi}}\"}, ")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/mpi_libraries.hpp
     CONTENT "#pragma once\n#define TRYST_MPI_LIBRARIES ${libraries}\n")

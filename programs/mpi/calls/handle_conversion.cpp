// Handles and statuses, between C and Fortran.

#include <cstring>

#include "programs/mpi/binding/entry.hpp"

namespace tryst::mpi {

#define TRYST_CONVERSIONS(Name, kind)                                                       \
  extern "C" TRYST_PUBLIC int PMPI_##Name##_c2f(Word handle) { return abi::id_of(handle); } \
  extern "C" TRYST_PUBLIC Word PMPI_##Name##_f2c(int id) {                                  \
    return abi::c_handle_of(HandleClass::kind, id);                                         \
  }                                                                                         \
  TRYST_ALIAS(MPI_##Name##_c2f, PMPI_##Name##_c2f)                                          \
  TRYST_ALIAS(MPI_##Name##_f2c, PMPI_##Name##_f2c)

TRYST_CONVERSIONS(Comm, comm)
TRYST_CONVERSIONS(Errhandler, errhandler)
TRYST_CONVERSIONS(File, file)
TRYST_CONVERSIONS(Group, group)
TRYST_CONVERSIONS(Info, info)
TRYST_CONVERSIONS(Message, message)
TRYST_CONVERSIONS(Op, op)
TRYST_CONVERSIONS(Request, request)
TRYST_CONVERSIONS(Type, datatype)
TRYST_CONVERSIONS(Win, win)

TRYST_C(Status_c2f, [](const void* from, void* to) { std::memcpy(to, from, abi::status_size); })
TRYST_C(Status_f2c, c_Status_c2f)
TRYST_C(Status_c2f08, c_Status_c2f)
TRYST_C(Status_f082c, c_Status_c2f)
TRYST_C(Status_f2f08, c_Status_c2f)
TRYST_C(Status_f082f, c_Status_c2f)

}  // namespace tryst::mpi

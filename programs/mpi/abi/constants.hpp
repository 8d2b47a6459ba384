#pragma once

#include <cstdint>

// MPI's constants, under their own names in lower case. Each library links one ABI's values.
namespace tryst::mpi {

enum class HandleClass : std::uint8_t {
  comm,
  group,
  datatype,
  op,
  request,
  message,
  info,
  errhandler,
  win,
  file,
};

// A handle is named here by its value in Fortran.
#define NUMBER(name, ...) extern const int name;
#define ERROR NUMBER
#define KEY NUMBER
#define HANDLE(kind, name, ...) NUMBER(name, )
#include "programs/mpi/abi/constants.def"
#undef NUMBER
#undef ERROR
#undef KEY
#undef HANDLE

}  // namespace tryst::mpi

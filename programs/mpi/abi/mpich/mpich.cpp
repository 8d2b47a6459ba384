// The ABI of MPICH, which Intel MPI, Cray MPICH, MVAPICH and Tryst's own mpi.h share.

#include <array>

#include "programs/mpi/abi/abi.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
// Fortran's common blocks.
TRYST_PUBLIC std::array<int, 7> mpipriv1_;
TRYST_PUBLIC std::array<int, 6> mpipriv2_;
TRYST_PUBLIC std::array<char, 2> mpiprivc_;
TRYST_PUBLIC int mpifcmb5_;
TRYST_PUBLIC int mpifcmb9_;

TRYST_PUBLIC int* MPI_UNWEIGHTED = &mpifcmb5_;
TRYST_PUBLIC int* MPI_WEIGHTS_EMPTY = &mpifcmb9_;
TRYST_PUBLIC int* MPI_F_STATUS_IGNORE = &mpipriv1_[2];
TRYST_PUBLIC int* MPI_F_STATUSES_IGNORE = mpipriv2_.data();
TRYST_PUBLIC int* MPI_F08_STATUS_IGNORE = &mpipriv1_[2];
TRYST_PUBLIC int* MPI_F08_STATUSES_IGNORE = mpipriv2_.data();

TRYST_PUBLIC int MPIR_Dup_fn(int /*object*/, int /*key*/, void* /*state*/, void* value, void** copy,
                             int* is_copied) {
  *copy = value;
  *is_copied = 1;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)

namespace tryst::mpi {

#define NUMBER(name, value, ...) const int name = value;
#define ERROR NUMBER
#define KEY NUMBER
#define HANDLE(kind, name, value, ...) NUMBER(name, value, )
#include "programs/mpi/abi/constants.def"

namespace abi {
namespace {

struct Status {
  std::uint32_t low_bytes;
  /// Its lowest bit tells of a cancellation.
  std::uint32_t high_bytes;
  int source;
  int tag;
  int error;
};

}  // namespace

const char* const name = "MPICH";
const bool gives_all_a_point = false;
const int fortran_key_shift = 1;
const std::size_t status_size = sizeof(Status);

int id_of(Word c_handle) { return static_cast<int>(c_handle); }

Word c_handle_of(HandleClass /*kind*/, int id) { return static_cast<std::uint32_t>(id); }

std::size_t c_handle_size(HandleClass kind) {
  return kind == HandleClass::file ? sizeof(void*) : sizeof(int);
}

MessageStatus read_status(const void* status) {
  const auto& fields = *static_cast<const Status*>(status);
  return {fields.source, fields.tag, std::int64_t{fields.high_bytes >> 1} << 32 | fields.low_bytes,
          (fields.high_bytes & 1) != 0};
}

void write_status(void* status, const MessageStatus& fields) {
  auto& out = *static_cast<Status*>(status);
  out = {static_cast<std::uint32_t>(fields.bytes),
         static_cast<std::uint32_t>(fields.bytes >> 32) << 1 | (fields.is_cancelled ? 1U : 0U),
         fields.source, fields.tag, out.error};
}

int& error_in(void* status) { return static_cast<Status*>(status)->error; }

const Sentinels& sentinels(Language language) {
  static const Sentinels in_c{nullptr, pointer_in<void>(~Word()), pointer_in<void>(1),
                              pointer_in<void>(1), MPI_UNWEIGHTED};
  static const Sentinels in_fortran{mpipriv1_.data(), &mpipriv1_[1], &mpipriv1_[2],
                                    mpipriv2_.data(), &mpifcmb5_};
  return language == Language::fortran ? in_fortran : in_c;
}

}  // namespace abi
}  // namespace tryst::mpi

// The ABI of Open MPI 4 and 5. A predefined handle is the address of an object, which here holds
// just its id. Any other is twice its id and one, which no such address is.

#include <array>

#include "programs/mpi/abi/abi.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
#define NUMBER(...)
#define ERROR NUMBER
#define KEY NUMBER
#define HANDLE(kind, name, in_mpich, object, id) TRYST_PUBLIC int object = id;
#include "programs/mpi/abi/constants.def"
#undef HANDLE

// Programs and the C++ bindings are linked with these too. No function takes them.
TRYST_PUBLIC int ompi_mpi_instance_null = -1, ompi_mpi_errors_throw_exceptions = -1,
                 ompi_mpi_ldblcplex = -1, ompi_mpi_c_complex = 69, ompi_mpi_short_float = -1,
                 ompi_mpi_c_short_float_complex = -1, ompi_mpi_cxx_sfltcplex = -1,
                 ompi_mpi_real2 = -1, ompi_mpi_complex4 = -1, ompi_mpi_integer16 = -1,
                 ompi_errcode_intern_lastused, ompi_errcodes_intern, ompi_registered_datareps;

// Fortran's common blocks.
TRYST_PUBLIC int mpi_fortran_bottom_, mpi_fortran_in_place_, mpi_fortran_unweighted_,
    mpi_fortran_weights_empty_, mpi_fortran_errcodes_ignore_;
TRYST_PUBLIC std::array<int, 6> mpi_fortran_status_ignore_, mpi_fortran_statuses_ignore_;
TRYST_PUBLIC char mpi_fortran_argv_null_, mpi_fortran_argvs_null_;

TRYST_PUBLIC int* MPI_F_STATUS_IGNORE = mpi_fortran_status_ignore_.data();
TRYST_PUBLIC int* MPI_F_STATUSES_IGNORE = mpi_fortran_statuses_ignore_.data();
TRYST_PUBLIC int* MPI_F08_STATUS_IGNORE = mpi_fortran_status_ignore_.data();
TRYST_PUBLIC int* MPI_F08_STATUSES_IGNORE = mpi_fortran_statuses_ignore_.data();

#define TRYST_ATTRIBUTE_CALLBACKS(prefix)                                                        \
  TRYST_PUBLIC int prefix##DUP_FN(void*, int, void*, void* value, void** copy, int* is_copied) { \
    *copy = value;                                                                               \
    *is_copied = 1;                                                                              \
    return 0;                                                                                    \
  }                                                                                              \
  TRYST_PUBLIC int prefix##NULL_COPY_FN(void*, int, void*, void*, void**, int* is_copied) {      \
    *is_copied = 0;                                                                              \
    return 0;                                                                                    \
  }                                                                                              \
  TRYST_PUBLIC int prefix##NULL_DELETE_FN() { return 0; }

TRYST_ATTRIBUTE_CALLBACKS(OMPI_C_MPI_)
TRYST_ATTRIBUTE_CALLBACKS(OMPI_C_MPI_COMM_)
TRYST_ATTRIBUTE_CALLBACKS(OMPI_C_MPI_TYPE_)
TRYST_ATTRIBUTE_CALLBACKS(OMPI_C_MPI_WIN_)
}
// NOLINTEND(readability-identifier-naming)

namespace tryst::mpi {
namespace {

struct Predefined {
  HandleClass kind;
  const int* object;
};

const std::initializer_list<Predefined> predefined{
#define HANDLE(kind, name, in_mpich, object, id) {HandleClass::kind, &(object)},
#include "programs/mpi/abi/constants.def"
#undef NUMBER
#undef HANDLE
};

constexpr int most_predefined = 100;

struct Status {
  int source;
  int tag;
  int error;
  int is_cancelled;
  /// In Fortran it is not aligned.
  std::array<std::byte, sizeof(std::int64_t)> bytes;
};

}  // namespace

#define NUMBER(name, in_mpich, value) const int name = value;
#define HANDLE(kind, name, in_mpich, object, id) NUMBER(name, , id)
#include "programs/mpi/abi/constants.def"

namespace abi {

const char* const name = "Open MPI";
const bool gives_all_a_point = true;
const int fortran_key_shift = 0;
const std::size_t status_size = sizeof(Status);

int id_of(Word c_handle) {
  if (c_handle == 0) return -1;
  return c_handle % 2 == 1 ? static_cast<int>(c_handle / 2) : *pointer_in<int>(c_handle);
}

Word c_handle_of(HandleClass kind, int id) {
  if (id > most_predefined) return 2 * static_cast<Word>(id) + 1;
  for (const Predefined& handle : predefined) {
    if (handle.kind == kind && *handle.object == id) return word_of(handle.object);
  }
  return 0;
}

std::size_t c_handle_size(HandleClass /*kind*/) { return sizeof(void*); }

MessageStatus read_status(const void* status) {
  const auto& fields = *static_cast<const Status*>(status);
  return {fields.source, fields.tag, std::bit_cast<std::int64_t>(fields.bytes),
          fields.is_cancelled != 0};
}

void write_status(void* status, const MessageStatus& fields) {
  auto& out = *static_cast<Status*>(status);
  out = {fields.source, fields.tag, out.error, fields.is_cancelled ? 1 : 0,
         std::bit_cast<decltype(out.bytes)>(fields.bytes)};
}

int& error_in(void* status) { return static_cast<Status*>(status)->error; }

const Sentinels& sentinels(Language language) {
  static const Sentinels in_c{nullptr, pointer_in<void>(1), nullptr, nullptr, pointer_in<void>(2)};
  static const Sentinels in_fortran{&mpi_fortran_bottom_, &mpi_fortran_in_place_,
                                    &mpi_fortran_status_ignore_, &mpi_fortran_statuses_ignore_,
                                    &mpi_fortran_unweighted_};
  return language == Language::fortran ? in_fortran : in_c;
}

}  // namespace abi
}  // namespace tryst::mpi

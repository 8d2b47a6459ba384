#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "programs/mpi/abi/constants.hpp"

namespace tryst::mpi {

/// Any argument of an MPI function: each is an integer or a pointer.
using Word = std::uintptr_t;

template <class T>
T* pointer_in(Word word) {
  return std::bit_cast<T*>(word);
}

inline Word word_of(const void* pointer) { return std::bit_cast<Word>(pointer); }

enum class Language : std::uint8_t {
  c,
  /// MPI 4's functions that end in _c, whose counts have 64 bits.
  c_large,
  fortran,
};

/// The fields of an MPI_Status, but for its error.
struct MessageStatus {
  int source = mpi_any_source;
  int tag = mpi_any_tag;
  std::int64_t bytes = 0;
  bool is_cancelled = false;
};

/// What differs between the ABIs, beside their constants. One of mpich/ and openmpi/ defines it.
namespace abi {

/// An object's id is its handle in Fortran.
int id_of(Word c_handle);
Word c_handle_of(HandleClass kind, int id);
std::size_t c_handle_size(HandleClass kind);

/// A status is laid out alike in C and in Fortran.
extern const std::size_t status_size;
MessageStatus read_status(const void* status);
void write_status(void* status, const MessageStatus& fields);
int& error_in(void* status);

/// MPI_BOTTOM and its like, which are told by their addresses.
struct Sentinels {
  const void* bottom = nullptr;
  const void* in_place = nullptr;
  const void* status_ignore = nullptr;
  const void* statuses_ignore = nullptr;
  const void* unweighted = nullptr;
};

const Sentinels& sentinels(Language language);

/// What to add to the key of a predefined attribute in Fortran.
extern const int fortran_key_shift;
/// Whether MPI_Cart_sub with no dimension gives each rank a communicator, or only the first.
extern const bool gives_all_a_point;
extern const char* const name;

}  // namespace abi
}  // namespace tryst::mpi

#define TRYST_PUBLIC [[gnu::visibility("default")]]

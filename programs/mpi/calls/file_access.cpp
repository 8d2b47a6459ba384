// Reading and writing. Every form does all its work when it is called.

#include <numeric>
#include <utility>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/engine/file.hpp"

namespace tryst::mpi {
namespace {

using Direction = File::Direction;

std::int64_t etypes_in(const File& file, std::int64_t bytes) {
  return bytes / file.view.etype->size;
}

// Each of these gives the bytes that it has moved.

template <Direction Way>
std::int64_t at_offset(File& file, Offset offset, const Elements& data) {
  return file.transfer(Way, offset, data);
}

template <Direction Way>
std::int64_t at_own_pointer(File& file, const Elements& data) {
  const std::int64_t bytes = file.transfer(Way, file.position, data);
  file.position += etypes_in(file, bytes);
  return bytes;
}

template <Direction Way>
std::int64_t at_shared_pointer(File& file, const Elements& data) {
  return file.transfer(Way, file.shared_position().fetch_add(etypes_in(file, data.bytes())), data);
}

template <Direction Way>
std::int64_t in_rank_order(File& file, const Elements& data) {
  Comm& comm = *file.comm;
  const auto counts = intra::allgather_value(etypes_in(file, data.bytes()), comm);
  const auto sum_of_first = [&](int ranks) {
    return std::accumulate(counts.begin(), counts.begin() + ranks, std::int64_t{0});
  };
  const std::int64_t start =
      comm.rank == 0 ? file.shared_position().fetch_add(sum_of_first(comm.size())) : 0;
  return file.transfer(Way, intra::bcast_value(start, 0, comm) + sum_of_first(comm.rank), data);
}

template <auto Move>
struct FileForms;

template <class... Parameters, std::int64_t (*Move)(File&, Parameters...)>
struct FileForms<Move> {
  static void independent(File& file, Parameters... parameters, Statuses status) {
    status.set({.bytes = Move(file, parameters...)});
  }

  static void collective(File& file, Parameters... parameters, Statuses status) {
    independent(file, parameters..., status);
    file.synchronise();
  }

  static void nonblocking(File& file, Parameters... parameters, Handles<Request> handle) {
    const auto request = std::make_shared<Request>();
    request->status.bytes = Move(file, parameters...);
    handle.set(request);
  }

  static void begin(File& file, Parameters... parameters) {
    require(!file.split_status, mpi_err_io, "a split collective has been begun already");
    file.split_status = {.bytes = Move(file, parameters...)};
  }
};

void end_split(File& file, void* /*buffer*/, Statuses status) {
  require(file.split_status.has_value(), mpi_err_io, "no split collective has been begun");
  status.set(*std::exchange(file.split_status, {}));
  file.synchronise();
}

}  // namespace

#define TRYST_FILE(name, ...) TRYST_COUNTED(File_##name, file_##name, __VA_ARGS__)

#define TRYST_FILE_ALONE(name, move)             \
  TRYST_FILE(name, FileForms<move>::independent) \
  TRYST_FILE(i##name, FileForms<move>::nonblocking)

#define TRYST_FILE_TOGETHER(name, move)            \
  TRYST_FILE(name, FileForms<move>::collective)    \
  TRYST_FILE(name##_begin, FileForms<move>::begin) \
  TRYST_FILE(name##_end, end_split)

#define TRYST_FILE_ACCESS(way)                                                     \
  TRYST_FILE_ALONE(way, at_own_pointer<Direction::way>)                            \
  TRYST_FILE_ALONE(way##_at, at_offset<Direction::way>)                            \
  TRYST_FILE_ALONE(way##_shared, at_shared_pointer<Direction::way>)                \
  TRYST_FILE_TOGETHER(way##_all, at_own_pointer<Direction::way>)                   \
  TRYST_FILE_TOGETHER(way##_at_all, at_offset<Direction::way>)                     \
  TRYST_FILE_TOGETHER(way##_ordered, in_rank_order<Direction::way>)                \
  TRYST_FILE(i##way##_all, FileForms<at_own_pointer<Direction::way>>::nonblocking) \
  TRYST_FILE(i##way##_at_all, FileForms<at_offset<Direction::way>>::nonblocking)

TRYST_FILE_ACCESS(read)
TRYST_FILE_ACCESS(write)

}  // namespace tryst::mpi

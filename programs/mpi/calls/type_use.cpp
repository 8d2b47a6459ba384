// What is asked of a datatype, and packing.

#include <algorithm>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/engine/comm.hpp"

namespace tryst::mpi {
namespace {

void free_type(Handles<Datatype> handle) {
  Datatype& type = handle.at();
  require(!type.is_predefined, mpi_err_type, "a predefined datatype cannot be freed");
  if (Registry<Datatype>::is_last_handle(type)) type.attributes.erase_all(type.id);
  handle.release();
}

void get_extent(Datatype& type, Aint& lb, Aint& extent) {
  lb = type.lb;
  extent = type.extent();
}

void get_true_extent(Datatype& type, Aint& lb, Aint& extent) {
  lb = type.true_lb;
  extent = type.true_ub - type.true_lb;
}

void get_envelope(Datatype& type, Counts integers, Counts addresses, Counts types, int& combiner) {
  integers.set(std::ssize(type.recipe.integers));
  addresses.set(std::ssize(type.recipe.addresses));
  types.set(std::ssize(type.recipe.types));
  combiner = type.recipe.combiner;
}

void get_contents(Datatype& type, Count most_integers, Count most_addresses, Count most_types,
                  int* integers, Aint* addresses, Handles<Datatype> types) {
  const Recipe& recipe = type.recipe;
  require(recipe.combiner != mpi_combiner_named, mpi_err_type,
          "a predefined datatype has no contents");
  require(most_integers >= std::ssize(recipe.integers) &&
              most_addresses >= std::ssize(recipe.addresses) &&
              most_types >= std::ssize(recipe.types),
          mpi_err_arg, "an array is shorter than MPI_Type_get_envelope says");
  std::ranges::transform(recipe.integers, integers,
                         [](auto number) { return static_cast<int>(number); });
  std::ranges::copy(recipe.addresses, addresses);
  for (std::int64_t i = 0; i < std::ssize(recipe.types); ++i) types.set(recipe.types[i], i);
}

/// The bytes of the packed buffer that the data takes next. It moves the position on.
std::span<std::byte> next_packed(const Data& data, std::byte* packed, std::int64_t size,
                                 std::int64_t& position) {
  require(position >= 0 && position + data.bytes() <= size, mpi_err_truncate,
          "the data goes beyond the end of the packed buffer");
  position += data.bytes();
  return {packed + position - data.bytes(), packed + position};
}

void check_external(const Text& representation) {
  require(representation == "external32", mpi_err_unsupported_datarep, "only external32 is known");
}

}  // namespace

TRYST_MPI(Type_commit, type_commit,
          [](Handles<Datatype> handle) { handle.at().is_committed = true; })
TRYST_MPI(Type_free, type_free, free_type)
TRYST_COUNTED(Type_size, type_size, [](Datatype& type, Counts size) { size.set(type.size); })
TRYST_MPI(Type_size_x, type_size_x, [](Datatype& type, std::int64_t& size) { size = type.size; })
TRYST_COUNTED(Type_get_extent, type_get_extent, get_extent)
TRYST_MPI(Type_get_extent_x, type_get_extent_x, get_extent)
TRYST_COUNTED(Type_get_true_extent, type_get_true_extent, get_true_extent)
TRYST_MPI(Type_get_true_extent_x, type_get_true_extent_x, get_true_extent)
TRYST_MPI(Type_extent, type_extent,
          [](Datatype& type, OldAints extent) { extent.set(type.extent()); })
TRYST_MPI(Type_lb, type_lb, [](Datatype& type, OldAints lb) { lb.set(type.lb); })
TRYST_MPI(Type_ub, type_ub, [](Datatype& type, OldAints ub) { ub.set(type.ub); })
TRYST_MPI(Get_address, get_address,
          [](Buffer buffer, Aint& address) { address = static_cast<Aint>(buffer.address); })
TRYST_MPI(Address, address, [](Buffer buffer, OldAints address) {
  address.set_wrapped(static_cast<Aint>(buffer.address));
})

TRYST_MPI(Type_get_envelope, type_get_envelope, get_envelope)
TRYST_MPI(Type_get_contents, type_get_contents, get_contents)
// Counts are told among the integers, however the type was made.
TRYST_LARGE(Type_get_envelope, [](Datatype& type, Counts integers, Counts addresses, Counts large,
                                  Counts types, int& combiner) {
  large.set(0);
  get_envelope(type, integers, addresses, types, combiner);
})
TRYST_LARGE(Type_get_contents, [](Datatype& type, Count most_integers, Count most_addresses,
                                  Count /*most_large*/, Count most_types, int* integers,
                                  Aint* addresses, void* /*large*/, Handles<Datatype> types) {
  get_contents(type, most_integers, most_addresses, most_types, integers, addresses, types);
})

TRYST_COUNTED(Pack, pack,
              [](const Elements& data, std::byte* packed, Count size, Counts place,
                 Comm& /*comm*/) {
                std::int64_t position = place[0];
                data.pack(next_packed(data, packed, size, position).data());
                place.set(position);
              })
TRYST_COUNTED(Unpack, unpack,
              [](std::byte* packed, Count size, Counts place, const Elements& data,
                 Comm& /*comm*/) {
                std::int64_t position = place[0];
                data.unpack(next_packed(data, packed, size, position));
                place.set(position);
              })
TRYST_COUNTED(Pack_size, pack_size, [](Count count, Datatype& type, Comm& /*comm*/, Counts size) {
  size.set(count * type.size);
})

TRYST_COUNTED(Pack_external, pack_external,
              [](const Text& representation, const Elements& data, std::byte* packed, Aint size,
                 Aint& position) {
                check_external(representation);
                std::byte* place = next_packed(data, packed, size, position).data();
                data.pack(place);
                swap_byte_order(*data.type, data.count, place);
              })
TRYST_COUNTED(Unpack_external, unpack_external,
              [](const Text& representation, std::byte* packed, Aint size, Aint& position,
                 const Elements& data) {
                check_external(representation);
                const Scratch copy(data.bytes());
                std::ranges::copy(next_packed(data, packed, size, position), copy.data());
                swap_byte_order(*data.type, data.count, copy.data());
                data.unpack(copy.span());
              })
TRYST_COUNTED(Pack_external_size, pack_external_size,
              [](const Text& representation, Count count, Datatype& type, Aint& size) {
                check_external(representation);
                size = count * type.size;
              })

}  // namespace tryst::mpi

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/datatypes/array_types.hpp"
#include "programs/mpi/objects/topology.hpp"

namespace tryst::mpi {
namespace {

using Numbers = std::vector<std::int64_t>;
using NewType = Handles<Datatype>;

Numbers joined(std::initializer_list<Numbers> lists) {
  Numbers all;
  for (const Numbers& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

void define(NewType handle, TypeMap map, Recipe recipe) {
  handle.set(std::make_shared<Datatype>(std::move(map), std::move(recipe)));
}

TypeMap one_of(Datatype& type, std::int64_t length = 1) {
  return type_map_of({{type.share(), 0, length}});
}

TypeMap indexed(const Numbers& lengths, const Numbers& displacements, std::int64_t unit,
                Datatype& type) {
  std::vector<Block> blocks(lengths.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    blocks[i] = {type.share(), displacements[i] * unit, lengths[i]};
  }
  return type_map_of(std::move(blocks));
}

void duplicate_type(Datatype& type, NewType handle) {
  const auto copy =
      std::make_shared<Datatype>(one_of(type), Recipe{mpi_combiner_dup, {}, {}, {type.share()}});
  copy->is_committed = type.is_committed;
  copy->attributes = type.attributes.copies(type.id);
  handle.set(copy);
}

void create_contiguous(Count count, Datatype& type, NewType handle) {
  define(handle, one_of(type, count), {mpi_combiner_contiguous, {count}, {}, {type.share()}});
}

void create_vector(Count count, Count length, Count stride, Datatype& type, NewType handle) {
  define(handle, type_map_of({{type.share(), 0, length, count, stride * type.extent()}}),
         {mpi_combiner_vector, {count, length, stride}, {}, {type.share()}});
}

template <class Stride>
void create_hvector(Count count, Count length, Stride stride, Datatype& type, NewType handle) {
  define(handle, type_map_of({{type.share(), 0, length, count, stride}}),
         {mpi_combiner_hvector, {count, length}, {stride}, {type.share()}});
}

void create_indexed(Count count, Counts length_array, Counts offset_array, Datatype& type,
                    NewType handle) {
  const Numbers lengths = list_of(length_array, count);
  const Numbers offsets = list_of(offset_array, count);
  define(handle, indexed(lengths, offsets, type.extent(), type),
         {mpi_combiner_indexed, joined({{count}, lengths, offsets}), {}, {type.share()}});
}

template <class Offsets>
void create_hindexed(Count count, Counts length_array, Offsets offset_array, Datatype& type,
                     NewType handle) {
  const Numbers lengths = list_of(length_array, count);
  const Numbers offsets = list_of(offset_array, count);
  define(handle, indexed(lengths, offsets, 1, type),
         {mpi_combiner_hindexed, joined({{count}, lengths}), offsets, {type.share()}});
}

void create_indexed_block(Count count, Count length, Counts offset_array, Datatype& type,
                          NewType handle) {
  const Numbers offsets = list_of(offset_array, count);
  define(handle, indexed(Numbers(offsets.size(), length), offsets, type.extent(), type),
         {mpi_combiner_indexed_block, joined({{count, length}, offsets}), {}, {type.share()}});
}

void create_hindexed_block(Count count, Count length, const Aint* offset_array, Datatype& type,
                           NewType handle) {
  const Numbers offsets = list_of(offset_array, count);
  define(handle, indexed(Numbers(offsets.size(), length), offsets, 1, type),
         {mpi_combiner_hindexed_block, {count, length}, offsets, {type.share()}});
}

template <class Offsets>
void create_struct(Count count, Counts length_array, Offsets offset_array, Handles<Datatype> types,
                   NewType handle) {
  Recipe recipe{mpi_combiner_struct, joined({{count}, list_of(length_array, count)}),
                list_of(offset_array, count)};
  std::vector<Block> blocks;
  blocks.reserve(count);
  for (std::int64_t i = 0; i < count; ++i) {
    blocks.push_back(
        {recipe.types.emplace_back(types.at(i).share()), offset_array[i], length_array[i]});
  }
  define(handle, padded(type_map_of(std::move(blocks))), std::move(recipe));
}

void create_resized(Datatype& type, Aint lb, Aint extent, NewType handle) {
  define(handle, resized(one_of(type), lb, extent),
         {mpi_combiner_resized, {}, {lb, extent}, {type.share()}});
}

void create_subarray(int rank, Counts extents, Counts lengths, Counts starts, int order,
                     Datatype& type, NewType handle) {
  const Numbers arguments = joined(
      {{rank}, list_of(extents, rank), list_of(lengths, rank), list_of(starts, rank), {order}});
  std::vector<AxisPart> axes;
  for (int i = 0; i < rank; ++i) {
    require(starts[i] >= 0 && lengths[i] >= 0 && starts[i] + lengths[i] <= extents[i], mpi_err_arg,
            "the subarray is not within the array");
    axes.push_back({extents[i], starts[i], lengths[i]});
  }
  define(handle, array_part(axes, order, type.share()),
         {mpi_combiner_subarray, arguments, {}, {type.share()}});
}

void create_darray(int size, int process, int rank, Counts extents, const int* distributions,
                   const int* blocks, const int* grid, int order, Datatype& type, NewType handle) {
  checked_index(process, std::max(size, 0), mpi_err_rank, "rank");
  const Cartesian processes{ints_of(grid, rank)};
  require(std::ranges::all_of(processes.extents, [](int extent) { return extent > 0; }),
          mpi_err_arg, "the grid of processes is empty");
  const std::vector<int> coordinates = processes.coordinates_of(process);
  std::vector<AxisPart> axes(rank);
  for (int i = 0; i < rank; ++i) {
    axes[i] = distributed_axis(extents[i], distributions[i], blocks[i], grid[i], coordinates[i]);
  }
  const Numbers arguments = joined({{size, process, rank},
                                    list_of(extents, rank),
                                    list_of(distributions, rank),
                                    list_of(blocks, rank),
                                    list_of(grid, rank),
                                    {order}});
  define(handle, array_part(axes, order, type.share()),
         {mpi_combiner_darray, arguments, {}, {type.share()}});
}

/// One of Fortran's kinds: its datatype, and its decimal digits and range.
struct NumberKind {
  int type;
  int digits;
  int range;
};

/// The same request always gives the same type, which the program does not free.
void select_kind(int combiner, const Numbers& request, std::initializer_list<NumberKind> kinds,
                 NewType handle) {
  static auto& made = *new std::map<std::pair<int, Numbers>, SharedType>;
  const auto* kind = std::ranges::find_if(kinds, [&](const NumberKind& each) {
    return request.front() <= each.digits && request.back() <= each.range;
  });
  require(kind != kinds.end(), mpi_err_arg, "no type has that precision and range");
  SharedType& type = made[{combiner, request}];
  if (!type)
    type =
        std::make_shared<Datatype>(one_of(Datatype::named(kind->type)), Recipe{combiner, request});
  type->is_committed = true;
  handle.set(type);
}

void match_size(int type_class, int size, NewType handle) {
  const std::map<int, std::vector<int>> classes{
      {mpi_typeclass_integer, {mpi_integer1, mpi_integer2, mpi_integer4, mpi_integer8}},
      {mpi_typeclass_real, {mpi_real4, mpi_real8, mpi_real16}},
      {mpi_typeclass_complex, {mpi_complex8, mpi_complex16, mpi_complex32}}};
  require(classes.contains(type_class), mpi_err_arg, "there is no such class of types");
  for (const int id : classes.at(type_class)) {
    if (Datatype::named(id).size == size) return handle.set(Datatype::named(id).share());
  }
  throw Error{mpi_err_arg, "no type of that class has that size"};
}

}  // namespace

TRYST_MPI(Type_dup, type_dup, duplicate_type)
TRYST_COUNTED(Type_contiguous, type_contiguous, create_contiguous)
TRYST_COUNTED(Type_vector, type_vector, create_vector)
TRYST_COUNTED(Type_create_hvector, type_create_hvector, create_hvector<Aint>)
TRYST_COUNTED(Type_indexed, type_indexed, create_indexed)
TRYST_COUNTED(Type_create_hindexed, type_create_hindexed, create_hindexed<const Aint*>)
TRYST_COUNTED(Type_create_indexed_block, type_create_indexed_block, create_indexed_block)
TRYST_COUNTED(Type_create_hindexed_block, type_create_hindexed_block, create_hindexed_block)
TRYST_COUNTED(Type_create_struct, type_create_struct, create_struct<const Aint*>)
TRYST_COUNTED(Type_create_resized, type_create_resized, create_resized)
TRYST_COUNTED(Type_create_subarray, type_create_subarray, create_subarray)
TRYST_COUNTED(Type_create_darray, type_create_darray, create_darray)
TRYST_MPI(Type_hvector, type_hvector, create_hvector<OldAint>)
TRYST_MPI(Type_hindexed, type_hindexed, create_hindexed<OldAints>)
TRYST_MPI(Type_struct, type_struct, create_struct<OldAints>)

TRYST_MPI(Type_match_size, type_match_size, match_size)
TRYST_MPI(Type_create_f90_real, type_create_f90_real, [](int digits, int range, NewType handle) {
  select_kind(mpi_combiner_f90_real, {digits, range},
              {{mpi_real4, 6, 37},
               {mpi_real8, 15, 307},
               {mpi_long_double, 18, 4931},
               {mpi_real16, 33, 4931}},
              handle);
})
TRYST_MPI(Type_create_f90_complex, type_create_f90_complex,
          [](int digits, int range, NewType handle) {
            select_kind(mpi_combiner_f90_complex, {digits, range},
                        {{mpi_complex8, 6, 37},
                         {mpi_complex16, 15, 307},
                         {mpi_c_long_double_complex, 18, 4931},
                         {mpi_complex32, 33, 4931}},
                        handle);
          })
TRYST_MPI(Type_create_f90_integer, type_create_f90_integer, [](int range, NewType handle) {
  select_kind(
      mpi_combiner_f90_integer, {range},
      {{mpi_integer1, 2, 2}, {mpi_integer2, 4, 4}, {mpi_integer4, 9, 9}, {mpi_integer8, 18, 18}},
      handle);
})

}  // namespace tryst::mpi

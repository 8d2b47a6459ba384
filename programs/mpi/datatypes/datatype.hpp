#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "programs/mpi/objects/attributes.hpp"

namespace tryst::mpi {

enum class Reduction : std::uint8_t {
  user,
  max,
  min,
  sum,
  prod,
  land,
  band,
  lor,
  bor,
  lxor,
  bxor,
  maxloc,
  minloc,
  replace,
  no_op,
};

/// Does `inout = in op inout` on elements of one predefined type. False if that has no such op.
using Kernel = bool (*)(Reduction op, const void* in, void* inout, std::int64_t count);

struct Datatype;
using SharedType = std::shared_ptr<Datatype>;

/// `length` elements of `type`, and then the same again every `stride` bytes.
struct Block {
  SharedType type;
  std::int64_t displacement = 0;
  std::int64_t length = 1;
  std::int64_t repeats = 1;
  std::int64_t stride = 0;
};

/// How a type was made, as MPI_Type_get_contents tells it.
struct Recipe {
  int combiner = mpi_combiner_named;
  std::vector<std::int64_t> integers;
  std::vector<std::int64_t> addresses;
  std::vector<SharedType> types;
};

/// The type map of a datatype. It is a tree, so its size does not depend on the counts.
struct TypeMap {
  /// None in a primitive type.
  std::vector<Block> blocks;
  std::int64_t size = 0;
  std::int64_t primitives = 0;
  std::int64_t alignment = 1;
  std::int64_t lb = 0;
  std::int64_t ub = 0;
  std::int64_t true_lb = 0;
  std::int64_t true_ub = 0;
  /// The bound was given, and so holds in the types that are made from this.
  bool has_lb = false;
  bool has_ub = false;
  /// Its data lies in order from `true_lb`, with no gap.
  bool is_dense = true;
  /// The predefined type that all its data consists of, if there is one.
  Datatype* basic = nullptr;

  std::int64_t extent() const { return ub - lb; }
  bool is_dense_for(std::int64_t count) const {
    return is_dense && (count <= 1 || size == 0 || extent() == size);
  }

  /// The primitives in the first `bytes` of packed elements, unless those end within one.
  std::optional<std::int64_t> primitives_in(std::int64_t bytes) const;
  std::int64_t bytes_of_primitives(std::int64_t count) const;
};

TypeMap type_map_of(std::vector<Block> blocks);
/// As a compiler lays out a struct.
TypeMap padded(TypeMap map);
TypeMap resized(TypeMap map, std::int64_t lb, std::int64_t extent);

struct Datatype : Object<Datatype>, TypeMap {
  static constexpr HandleTraits handles{HandleClass::datatype, mpi_datatype_null, mpi_err_type,
                                        "datatype"};

  explicit Datatype(TypeMap map, Recipe how = {})
      : TypeMap(std::move(map)), recipe(std::move(how)) {}

  static Datatype& named(int id) { return Registry<Datatype>::at(id); }

  Recipe recipe;
  bool is_committed = false;
  /// Of a predefined type.
  Kernel kernel = nullptr;
  /// In a primitive: the bytes of each number in it, as the two of a complex one.
  std::int64_t number_size = 0;
  std::string name;
  Attributes attributes;
};

/// Calls `visit(offset, bytes)` for each stretch of the elements' data, in order, until one says
/// false.
bool for_each_run(const TypeMap& type, std::int64_t count, std::int64_t offset, auto& visit) {
  if (type.size == 0 || count == 0) return true;
  if (type.is_dense_for(count)) return visit(offset + type.true_lb, count * type.size);
  for (std::int64_t i = 0; i < count; ++i, offset += type.extent()) {
    if (type.is_dense) {
      if (!visit(offset + type.true_lb, type.size)) return false;
      continue;
    }
    for (const Block& block : type.blocks) {
      const TypeMap& inner = *block.type;
      const bool is_one_run = inner.is_dense_for(block.length);
      std::int64_t start = offset + block.displacement;
      for (std::int64_t repeat = 0; repeat < block.repeats; ++repeat, start += block.stride) {
        const bool goes_on = is_one_run ? visit(start + inner.true_lb, block.length * inner.size)
                                        : for_each_run(inner, block.length, start, visit);
        if (!goes_on) return false;
      }
    }
  }
  return true;
}

}  // namespace tryst::mpi

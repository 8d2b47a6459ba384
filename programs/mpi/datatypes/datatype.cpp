#include "programs/mpi/datatypes/datatype.hpp"

#include <algorithm>
#include <utility>

namespace tryst::mpi {
namespace {

/// The least or greatest of some offsets, of which those that were given as bounds outrank the
/// rest.
class Extreme {
 public:
  explicit Extreme(int sign) : sign_(sign) {}

  void add(std::int64_t offset, bool is_given = false) {
    best_ = std::max(best_, std::optional(std::pair(is_given, sign_ * offset)));
  }
  std::int64_t offset() const { return best_ ? sign_ * best_->second : 0; }
  bool is_given() const { return best_ && best_->first; }

 private:
  int sign_;
  std::optional<std::pair<bool, std::int64_t>> best_;
};

std::int64_t elements_in(const Block& block) { return block.length * block.repeats; }

bool is_dense(const Block& block) {
  return block.type->is_dense_for(block.length) &&
         (block.repeats == 1 || block.stride == block.length * block.type->size);
}

}  // namespace

TypeMap type_map_of(std::vector<Block> blocks) {
  TypeMap map;
  Extreme lb(-1);
  Extreme ub(1);
  Extreme true_lb(-1);
  Extreme true_ub(1);
  for (Block& block : blocks) {
    require(block.length >= 0 && block.repeats >= 0, mpi_err_count, "a count is negative");
    const Datatype& type = *block.type;
    if (elements_in(block) == 0) continue;
    const std::int64_t along = (block.length - 1) * type.extent();
    const std::int64_t across = (block.repeats - 1) * block.stride;
    const std::int64_t low =
        block.displacement + std::min<std::int64_t>(along, 0) + std::min<std::int64_t>(across, 0);
    const std::int64_t high = low + std::abs(along) + std::abs(across);
    if (type.size > 0 || type.has_lb || type.has_ub) {
      lb.add(low + type.lb, type.has_lb);
      ub.add(high + type.ub, type.has_ub);
    }
    if (type.size == 0) continue;

    const bool follows = map.size == 0 || block.displacement + type.true_lb == true_ub.offset();
    map.is_dense = map.is_dense && follows && is_dense(block);
    map.basic = map.size == 0 || map.basic == type.basic ? type.basic : nullptr;
    true_lb.add(low + type.true_lb);
    true_ub.add(high + type.true_ub);
    map.size += elements_in(block) * type.size;
    map.primitives += elements_in(block) * type.primitives;
    map.alignment = std::max(map.alignment, type.alignment);
    map.blocks.push_back(std::move(block));
  }
  map.lb = lb.offset();
  map.ub = ub.offset();
  map.has_lb = lb.is_given();
  map.has_ub = ub.is_given();
  map.true_lb = true_lb.offset();
  map.true_ub = true_ub.offset();
  return map;
}

TypeMap padded(TypeMap map) {
  const std::int64_t excess = map.extent() % map.alignment;
  if (!map.has_ub && excess > 0) map.ub += map.alignment - excess;
  return map;
}

TypeMap resized(TypeMap map, std::int64_t lb, std::int64_t extent) {
  map.lb = lb;
  map.ub = lb + extent;
  map.has_lb = map.has_ub = true;
  return map;
}

std::optional<std::int64_t> TypeMap::primitives_in(std::int64_t bytes) const {
  if (size == 0) return 0;
  std::int64_t count = bytes / size * primitives;
  bytes %= size;
  for (const Block& block : blocks) {
    const std::int64_t taken = std::min(bytes, elements_in(block) * block.type->size);
    const std::optional<std::int64_t> within = block.type->primitives_in(taken);
    if (!within) return std::nullopt;
    count += *within;
    bytes -= taken;
  }
  return bytes == 0 ? std::optional(count) : std::nullopt;
}

std::int64_t TypeMap::bytes_of_primitives(std::int64_t count) const {
  if (primitives == 0) return 0;
  std::int64_t bytes = count / primitives * size;
  count %= primitives;
  for (const Block& block : blocks) {
    const std::int64_t taken = std::min(count, elements_in(block) * block.type->primitives);
    bytes += block.type->bytes_of_primitives(taken);
    count -= taken;
  }
  return bytes;
}

}  // namespace tryst::mpi

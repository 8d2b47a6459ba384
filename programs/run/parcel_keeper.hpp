#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "programs/channel/shared_file.hpp"

namespace tryst::live {

/// A parcel, or a part of one, that its owner must not use again yet.
struct HeldParcel : Parcel {
  std::shared_ptr<const void> hold;

  HeldParcel held_part(std::int64_t from, std::int64_t count) const {
    return {part(from, count), hold};
  }
};

/// Tells each rank when the last hold on one of its parcels has gone. It outlives them all.
class ParcelKeeper {
 public:
  explicit ParcelKeeper(Rank ranks) : layout_{ranks}, released_(ranks) {}

  HeldParcel hold(Parcel parcel) {
    if (parcel.bytes == 0) return {};
    std::vector<std::int64_t>& list = released_.at(layout_.owner_of(parcel));
    return {parcel,
            {&list, [&list, parcel](const void* /*list*/) { list.push_back(parcel.offset); }}};
  }

  std::vector<std::int64_t> take_released(Rank rank) { return std::exchange(released_[rank], {}); }

 private:
  FileLayout layout_;
  std::vector<std::vector<std::int64_t>> released_;
};

}  // namespace tryst::live

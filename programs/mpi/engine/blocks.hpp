#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "programs/mpi/datatypes/data.hpp"
#include "sim/units.hpp"

namespace tryst::mpi {

/// A collective's buffer with a block for each peer.
class Blocks {
 public:
  /// One after another, all like the first.
  Blocks(Data first, int peers) : each_{std::move(first)}, peers_(peers), is_even_(true) {}
  explicit Blocks(std::vector<Data> each)
      : each_(std::move(each)), peers_(static_cast<int>(each_.size())) {}

  int size() const { return peers_; }

  Data operator[](int peer) const {
    return is_even_ ? each_[0].elements(peer * each_[0].count, each_[0].count) : each_[peer];
  }

  /// All of them, in as few pieces as is easy.
  std::vector<Data> pieces() const {
    return is_even_ ? std::vector{each_[0].elements(0, each_[0].count * peers_)} : each_;
  }

  /// As CollectiveCall has them: one of the two is zero, or empty.
  Bytes even_size() const { return Bytes(is_even_ ? each_[0].bytes() : 0); }
  std::vector<Bytes> uneven_sizes() const {
    std::vector<Bytes> sizes(is_even_ ? 0 : peers_);
    for (std::size_t peer = 0; peer < sizes.size(); ++peer)
      sizes[peer] = Bytes(each_[peer].bytes());
    return sizes;
  }

 private:
  std::vector<Data> each_;
  int peers_;
  bool is_even_ = false;
};

}  // namespace tryst::mpi

#pragma once

#include <optional>
#include <vector>

#include "programs/mpi/binding/parameters.hpp"
#include "programs/mpi/engine/blocks.hpp"

// The ways in which a collective is given a block for each peer. Each is read only if it is asked
// for.
namespace tryst::mpi {

/// A buffer, a count and a datatype: one block, or the first of several.
class EvenBlocks : public Later<Elements> {
 public:
  using Later::Later;

  Blocks for_peers(int peers) const { return {**this, peers}; }
  std::optional<Data> unless_in_place() const {
    return is_in_place() ? std::nullopt : std::optional<Data>(**this);
  }
};

/// A buffer, and arrays of counts and of displacements in elements, and a datatype.
struct VectorArguments {
  static constexpr int words = 4;

  explicit VectorArguments(Arguments& arguments)
      : buffer(arguments),
        counts(arguments),
        displacements(arguments),
        type(&arguments.take<Datatype&>()) {}

  Data block(int peer) const {
    return buffer.holding(counts[peer], *type).elements(displacements[peer], counts[peer]);
  }

  Buffer buffer;
  Counts counts;
  Counts displacements;
  Datatype* type;
};

/// The same, with displacements in bytes and an array of datatypes.
template <class Displacements>
struct MixedArguments {
  static constexpr int words = 4;

  explicit MixedArguments(Arguments& arguments)
      : buffer(arguments),
        counts(arguments),
        displacements(arguments.take<Displacements>()),
        types(arguments) {}

  Data block(int peer) const {
    if (counts[peer] == 0) return Data::of_bytes(nullptr, 0);
    Buffer moved = buffer;
    moved.address += displacements[peer];
    return moved.holding(counts[peer], types.at(peer));
  }

  Buffer buffer;
  Counts counts;
  Displacements displacements;
  Handles<Datatype> types;
};

template <class Listed>
class ListedBlocks : public Later<Listed> {
 public:
  using Later<Listed>::Later;

  Blocks for_peers(int peers) const {
    const Listed arguments = **this;
    std::vector<Data> each(peers);
    for (int peer = 0; peer < peers; ++peer) each[peer] = arguments.block(peer);
    return Blocks(std::move(each));
  }
};

using VectorBlocks = ListedBlocks<VectorArguments>;
using MixedBlocks = ListedBlocks<MixedArguments<Counts>>;
using NeighbourMixedBlocks = ListedBlocks<MixedArguments<const Aint*>>;

}  // namespace tryst::mpi

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "workload/rank.hpp"

namespace tryst::skeleton {

using ShapeId = std::int32_t;

/// A loop in which a rank goes through the others on a line, as in a transpose or a butterfly.
struct Sweep {
  /// The values of the loop's variable i, on a line of n ranks.
  enum class Range : std::uint8_t {
    from_zero,  ///< 0 to n - 1
    from_one,   ///< 1 to n - 1
    doubling,   ///< the powers of two below n
    halving,    ///< the same, downwards
  };

  /// The peer's index on the line, given i and the rank's own.
  enum class Partner : std::uint8_t {
    none,
    each,        ///< i
    each_other,  ///< the ith of the others
    ahead,
    behind,
    exclusive_or,
  };

  struct Part {
    ShapeId shape = 0;
    Partner to = Partner::none;
    Partner from = Partner::none;

    friend auto operator<=>(const Part&, const Part&) = default;
  };

  Range range = Range::from_zero;
  /// The calls of one pass.
  std::vector<Part> parts;
  /// Sizes go with i to this power: 1 in recursive doubling, and -1 in recursive halving.
  int growth = 0;

  friend auto operator<=>(const Sweep&, const Sweep&) = default;
};

/// What a call is, apart from its peers and its size. It is the same in every trace.
struct Shape {
  enum class Kind : std::uint8_t {
    pause,  ///< no call, but a place where all ranks compute before they branch
    send,
    receive,
    sendrecv,
    block,  ///< of an alltoallv that mostly sends nothing, which its wait stands for
    wait,
    collective,
    create,
    access,
    synchronise,
    sweep,
    pcontrol,  ///< its `options` has the level
    end,
  };

  Kind kind = Kind::pause;
  /// Its name in a pattern, such as "isend".
  std::string verb;
  /// Where the program calls it, or else MPI's name for it.
  std::string site;
  /// As they are written in a pattern's table of options.
  std::string options;
  bool posts_request = false;
  /// Counted from 1 in order of creation.
  int window = 0;
  Sweep sweep;

  bool sends() const { return kind == Kind::send || kind == Kind::sendrecv; }
  bool has_target() const { return sends() || kind == Kind::block || kind == Kind::access; }
  bool receives() const { return kind == Kind::receive || kind == Kind::sendrecv; }

  friend auto operator<=>(const Shape&, const Shape&) = default;
};

/// Numbers the shapes of all the traces.
class Shapes {
 public:
  static constexpr ShapeId pause = 0;

  Shapes() { id_of({}); }

  ShapeId id_of(const Shape& shape) {
    const auto [entry, is_new] = ids_.try_emplace(shape, size());
    if (is_new) shapes_.push_back(shape);
    return entry->second;
  }
  const Shape& operator[](ShapeId id) const { return shapes_[id]; }
  ShapeId size() const { return static_cast<ShapeId>(shapes_.size()); }

 private:
  std::map<Shape, ShapeId> ids_;
  std::deque<Shape> shapes_;
};

}  // namespace tryst::skeleton

#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "collectives/planner.hpp"
#include "traces/replay/rank_replay.hpp"

namespace tryst::trace {

/// Takes one rank's calls for a format that has no communicators: peers are world ranks, and tags
/// keep the communicators apart. A call with a slot is nonblocking.
class FlatRank {
 public:
  virtual ~FlatRank() = default;

  virtual void step(const Step& step, std::optional<RequestSlot> slot) = 0;
  /// Its copies and reductions have become computations that take no time.
  virtual void schedule(std::vector<Stage> stages, std::optional<RequestSlot> slot) = 0;
  virtual void wait(std::span<const RequestSlot> slots) = 0;
  /// A blocking collective of the world. Unless it is taken, it comes again as a schedule.
  virtual bool collective(const CollectiveCall& /*call*/) { return false; }
};

class Flattener {
 public:
  /// The trace is complete.
  Flattener(const Trace& trace, Planner& planner) : replay_(trace, {}), planner_(planner) {}

  void flatten(Rank rank, FlatRank& out);

  /// What has been left out, as sentences about the format of that name.
  std::vector<std::string> losses(std::string_view format) const;

 private:
  class Visitor;

  /// `context` is 0 for a program's own messages, and otherwise tells collectives apart.
  Tag tag_for(CommId comm, int context, Tag tag);

  Replay replay_;
  Planner& planner_;
  std::map<std::tuple<CommId, int, Tag>, Tag> tags_;
  std::int64_t accesses_ = 0;
};

}  // namespace tryst::trace

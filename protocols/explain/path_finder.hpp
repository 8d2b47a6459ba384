#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "protocols/explain/path_parts.hpp"
#include "protocols/state/observer.hpp"

namespace tryst {

/// Finds the critical path without keeping a history. Every processor and message carries a summary
/// of the longest chain that leads to it; where two meet, the one that came later goes on.
class PathFinder final : public Observer {
 public:
  /// With a region, the path is that to the last exit from it, without its parts outside.
  PathFinder(Rank ranks, bool by_line, bool has_region)
      : by_line_(by_line), marks_(ranks, has_region ? outside_region : 0), main_paths_(ranks) {}

  /// Its parts are in no order.
  CriticalPath critical_path() const;

  void spent(const Processor& processor, Reason reason, Time duration) override;
  void follows(const Processor& later, const Processor& earlier) override;
  void passed_on(const Processor& processor, const Message& message, Bytes carried) override;
  void left_network(const Message& message, Time now, Time contention) override;
  void picked_up(const Processor& processor, const Message& message) override;
  void returned(const Processor& thread, const Operation& call) override;
  void finished(const Processor& rank) override;

 private:
  struct Path {
    static constexpr std::size_t ranks_kept = 8;

    /// Gives the time from the path's end until `time`, if any, to that line and reason.
    void extend(Time time, std::uint32_t line, Reason reason) {
      if (time > end) add_part(time, line, reason);
    }
    void add_part(Time time, std::uint32_t line, Reason reason);
    void visit(Rank rank);

    Time end;
    PathParts parts;
    std::int64_t visits = 0;
    std::array<Rank, ranks_kept> last_ranks{};
  };

  std::uint32_t line_of(const Message& message) const {
    return by_line_ ? message.line : message.line & outside_region;
  }
  std::uint32_t line_of(const Processor& processor) const {
    return (by_line_ ? processor.line & ~outside_region : 0) | marks_[processor.rank];
  }
  void visit(Path& path, Rank rank) const {
    if (is_measured(marks_[rank])) path.visit(rank);
  }
  Path& path_of(const Processor& processor);
  Path& path_of(const Message& message);

  bool by_line_;
  /// For each rank: `outside_region` while it is so.
  std::vector<std::uint32_t> marks_;
  std::vector<Path> main_paths_;
  std::map<std::tuple<Rank, Processor::Kind, std::uint16_t>, Path> other_paths_;
  Path nic_path_;
  std::vector<Path> message_paths_;
  Path longest_;
  Time last_finish_;
};

}  // namespace tryst

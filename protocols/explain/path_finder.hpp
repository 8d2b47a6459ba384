#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "protocols/core/observer.hpp"

namespace tryst {

/// Finds the critical path without keeping a history. Every agent and message carries a summary of
/// the longest chain that leads to it; where two meet, the one that came later goes on.
class PathFinder final : public Observer {
 public:
  PathFinder(Rank ranks, bool by_line) : by_line_(by_line), main_paths_(ranks) {}

  CriticalPath critical_path() const;

  void spent(const Agent& agent, Reason reason, Time duration) override;
  void follows(const Agent& later, const Agent& earlier) override;
  void passed_on(const Agent& agent, const Message& message) override;
  void left_network(const Message& message, Time now, Time contention) override;
  void picked_up(const Agent& agent, const Message& message) override;
  void finished(const Agent& rank) override;

 private:
  struct Path {
    static constexpr std::size_t ranks_kept = 8;

    /// Gives the time from the path's end until `time`, if any, to that line and reason.
    void extend(Time time, std::uint32_t line, Reason reason);
    void visit(Rank rank);

    Time end;
    std::vector<CriticalPath::Part> parts;
    std::int64_t visits = 0;
    std::array<Rank, ranks_kept> last_ranks{};
  };

  std::uint32_t line_of(const auto& step) const { return by_line_ ? step.line : 0; }
  Path& path_of(const Agent& agent);
  Path& path_of(const Message& message);

  bool by_line_;
  std::vector<Path> main_paths_;
  std::unordered_map<const Agent*, Path> other_paths_;
  Path nic_path_;
  std::vector<Path> message_paths_;
  Path longest_;
  Time last_finish_;
};

}  // namespace tryst

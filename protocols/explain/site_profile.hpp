#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "protocols/state/observer.hpp"
#include "sim/containers/flat_map.hpp"

namespace tryst {

/// Sums the ranks' time in MPI by call site.
class SiteProfile final : public Observer {
 public:
  SiteProfile(Rank ranks, bool by_line) : by_line_(by_line), ranks_(ranks) {}

  /// Those that waited most first. `path` gives each its share.
  std::vector<SiteUse> sites(const SourceMap& source, const CriticalPath& path) const;

  void follows(const Processor& later, const Processor& earlier) override;
  void sends(Rank source, Rank destination, Bytes bytes) override;
  void picked_up(const Processor& processor, const Message& message) override;
  void matched(const Request& receive, const Message& message) override;
  void returned(const Processor& thread, const Operation& operation) override;

 private:
  /// Since the rank's last call returned.
  struct RankState {
    /// Its main thread's totals then.
    TimeByReason before;
    Bytes sent;
    /// The peer's line, for the last packet that it has read.
    std::uint32_t awaited = 0;
  };

  /// One kind of call on one line.
  struct Row {
    std::uint32_t line = 0;
    std::string call;
    SiteUse use;
    /// Seconds, by the line that it waited for.
    std::map<std::uint32_t, double> awaited;
  };

  Row& row_of(const Operation& operation);
  TimeByReason& totals_before(const Processor& thread);
  std::vector<Row> whole_calls() const;

  bool by_line_;
  std::vector<RankState> ranks_;
  /// As `RankState::before`, by rank and the number of a thread of a Fork.
  std::map<std::pair<Rank, std::uint16_t>, TimeByReason> threads_;
  /// By a send's request: the line of the receive that took its message.
  std::vector<std::uint32_t> receivers_;
  std::vector<Row> rows_;
  /// Positions in `rows_`, from 1.
  FlatMap<std::size_t> positions_;
};

}  // namespace tryst

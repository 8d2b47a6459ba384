#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "traces/format/rank_writer.hpp"
#include "traces/model/trace.hpp"

namespace tryst::trace {

/// Makes a trace in memory, where an event takes a few bytes, from those of another format.
/// Threads may add to different ranks at once.
class TraceBuilder {
 public:
  /// `header` is that of every rank, but for its number. `describe` is for events with sites.
  TraceBuilder(std::string name, Header header, DescribeSite describe = {});

  /// Adds to the compute before the rank's next event.
  void compute(Rank rank, Time time) { ranks_[rank].compute += time; }
  RequestNumber new_request(Rank rank) { return ++ranks_[rank].requests; }
  void add(Rank rank, Event event);

  /// Throws InputError.
  Trace finish() &&;

 private:
  struct Stream {
    std::shared_ptr<std::string> bytes = std::make_shared<std::string>();
    std::unique_ptr<RankWriter> writer;
    Time compute;
    RequestNumber requests = 0;
  };

  RankWriter& writer_of(Rank rank);

  std::string name_;
  Header header_;
  DescribeSite describe_;
  std::vector<Stream> ranks_;
};

/// For writing events whose sites are numbers in the table, which may be null if none has one.
DescribeSite described_by(std::shared_ptr<const SiteTable> sites);

/// One header that can stand for those of all the trace's ranks.
Header common_header(const Trace& trace);

/// A copy in memory, in which `change` has been applied to each event.
Trace rewritten(const Trace& trace, const std::function<void(Event&)>& change);

}  // namespace tryst::trace

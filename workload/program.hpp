#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "workload/communicator.hpp"
#include "workload/operation.hpp"
#include "workload/site.hpp"

namespace tryst {

/// As much of one rank's operations as are known without hearing from the run.
struct Batch {
  std::vector<Operation> operations;
  std::vector<RequestSlot> requests;
  /// No batch follows, so nobody will read the answers.
  bool is_last = false;
  /// The program will not look at `statuses`, so the executor may leave them out.
  bool ignores_statuses = false;
  /// It holds one call, and the program is to be told if that fails. Otherwise the job is aborted.
  bool returns_failures = false;

  /// The executor's answers, in the order of the operations.
  std::vector<Status> statuses;
  CommId created = CommId::none;
  /// If set, there are no other answers, and `requests` lists those that have been given up.
  Failure failure;

  std::span<const RequestSlot> slots(RequestList list) const {
    return std::span(requests).subspan(list.first, list.count);
  }
};

/// The operation streams of one run. The simulator draws every rank's; a real process, its own.
class Program {
 public:
  virtual ~Program() = default;

  /// Reads the answers in `batch`, which has been executed or is new, and replaces all its
  /// contents with the rank's next operations. Not called after the last batch. Throws InputError.
  /// Calls for ranks of different shards may come at the same time, from different threads.
  virtual void next(Rank rank, Batch& batch) = 0;

  /// A hash of all that the rank's next operations depend on, but for the answers to its batch, if
  /// the program can tell. A loop that comes back to the same hash cannot end by itself.
  virtual std::optional<std::uint64_t> fingerprint(Rank /*rank*/) { return std::nullopt; }

  /// The rank has died, and will ask for no more.
  virtual void drop(Rank /*rank*/) {}

  /// After the run: what looked like a mistake, each a full sentence with its file and line.
  virtual std::vector<std::string> warnings() const { return {}; }
};

/// Past one of these, a run is refused.
struct Limits {
  std::int64_t ranks = std::int64_t{1} << 24;
  /// About Lua's instructions, between two operations of a rank.
  std::int64_t script_steps = 300'000'000;
  /// Of all the ranks of a process together, beyond the first million of each.
  std::int64_t script_operations = 100'000'000;
  /// For all the ranks of a process together.
  Bytes script_memory = 8_GiB;
  /// Failed tests and probes in a row, by all ranks together, while no message is on its way.
  std::int64_t idle_polls = 10'000'000;
};

/// Throws an InputError, with no location, unless there is a rank and `limits` allows so many.
void check_rank_count(std::int64_t ranks, const Limits& limits);

struct RunContext {
  /// Outlives the program.
  const Communicators* communicators = nullptr;
  std::uint64_t seed = 0;
  Limits limits;
  /// Switch-to-switch links between two world ranks. A real run has none.
  std::function<int(Rank, Rank)> hops;
  /// The ranks are dealt into shards, of which each is drawn by one thread at a time.
  int shards = 1;
  std::function<int(Rank)> shard_of = [](Rank /*rank*/) { return 0; };
};

/// Something to run, any number of times and from any thread.
struct Workload {
  /// The file that operations' lines refer to, such as "halo.lua".
  std::string file;
  /// A trace fixes its rank count; a pattern does not.
  std::optional<Rank> ranks;
  std::function<std::unique_ptr<Program>(const RunContext&)> start;
  /// What its reader could not honour: each a full sentence with its file and line.
  std::vector<std::string> warnings;
  /// False if each operation has a line of its own, so that totals by line would tell nothing.
  bool lines_repeat = true;
  /// It may write as it runs, which only one thread does in a fixed order.
  bool may_print = false;
  /// If set, the operations' lines are numbers in it. A program may add to it as it runs.
  std::shared_ptr<const SiteTable> sites;
  /// It is a trace, whose operations do not depend on their answers. Without `sites`, its lines
  /// number its events.
  bool is_replay = false;

  SourceMap source() const { return {file, sites, is_replay ? "event" : "line"}; }
};

}  // namespace tryst

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "study/message_ways.hpp"
#include "study/scenario.hpp"

// How far to trust an answer, by the checks in its machine's file.
namespace tryst {

struct Trust {
  /// Nothing if the work is unchecked. Several checks are one here, with the worst of their errors.
  std::optional<Check> check;
  /// Clauses: why it is unchecked, and what else a reader must know.
  std::vector<std::string> caveats;

  /// One line, with no full stop.
  std::string note() const;

  friend bool operator==(const Trust&, const Trust&) = default;
};

/// What a run did, as far as the choice of checks goes.
struct Work {
  /// As `work_name` gives it, on the path of its heaviest kind of call.
  std::string name;
  /// As `CallMix::main_kinds` gives them.
  std::vector<std::string> kinds;
  std::int64_t nodes = 1;
  std::int64_t ranks_per_node = 1;
  MessageWays ways;
};

/// What `Check::work` calls a workload: a built-in pattern by its name, and a file as "./NAME".
std::string work_name(const std::string& workload);

Work work_of(const Scenario& scenario, std::vector<std::string> kinds, MessageWays ways);

Trust trust_in(const Machine& machine, const Work& work);
Trust trust_in(const Scenario& scenario, const RunResult& result);
/// In one collective, on the scenario's ranks.
Trust trust_in_collective(const Scenario& scenario, CollectiveKind kind, DataPath path);

/// For an answer that is made of several, each of which is a `noun` such as "run".
Trust least_trust(std::span<const Trust> parts, std::string_view noun);

}  // namespace tryst

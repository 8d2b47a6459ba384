#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocols/calls/collective_log.hpp"
#include "workload/site.hpp"

namespace tryst {

/// Between windows: checks that the ranks of the whole job agree on each collective call.
class CollectiveCheck {
 public:
  CollectiveCheck(const SourceMap& source, const Communicators& communicators)
      : source_(source), communicators_(communicators) {}

  void add(CollectiveLog& log);
  /// Once all shards' logs are added: the first disagreement that they have brought, if any.
  std::optional<EventError> verdict();

  /// At the end of a job: a warning for each communicator with a call that some rank never made.
  /// `calls_made` takes a world rank.
  std::vector<std::string> describe_unfinished(
      const std::function<std::uint32_t(Rank, CommId)>& calls_made) const;

 private:
  std::optional<EventError> check_own_sizes(Callers& callers) const;
  EventError disagreement(const Caller& first, const Caller& second, const Caller& when,
                          const std::string& detail = "") const;
  std::string describe(const Caller& caller) const;

  const SourceMap& source_;
  const Communicators& communicators_;
  std::unordered_map<std::uint64_t, Callers> open_;
  std::vector<std::uint64_t> changed_;
};

}  // namespace tryst

#pragma once

#include <map>
#include <string>
#include <vector>

#include "protocols/calls/interpreter.hpp"

namespace tryst {

/// Tells, between windows, what keeps the ranks from going on.
class DeadlockReport {
 public:
  DeadlockReport(const SourceMap& source, const ProtocolConfig& config, const Directory& directory,
                 const Communicators& communicators)
      : source_(source),
        config_(config),
        directory_(directory),
        communicators_(communicators),
        blockages_(directory.ranks()) {}

  /// Takes in one shard.
  void add(Nodes& nodes, const Interpreter& interpreter, Matcher& matcher);

  /// The chain of ranks that wait for each other, with each one's call and what it waits for.
  std::string text() const;

 private:
  /// What keeps one rank from going on.
  struct Blockage {
    const Nodes* nodes = nullptr;
    const Thread* thread = nullptr;
    const Operation* operation = nullptr;
    const Request* request = nullptr;
    /// The rank that it waits for, if there is just one.
    Rank peer = no_peer;
  };

  void consider(const Nodes& nodes, const Request& request);
  Rank first_rank() const;
  std::string describe(Rank rank) const;
  std::string why_not_eager(Rank rank, const Request& send) const;

  const SourceMap& source_;
  const ProtocolConfig& config_;
  const Directory& directory_;
  const Communicators& communicators_;
  std::vector<Blockage> blockages_;
  /// The ranks whose NICs have run out of something, and of what.
  std::map<Rank, std::string> exhausted_;
};

}  // namespace tryst

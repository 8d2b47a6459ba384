// Tryst's public interface. It needs only the standard library, and later releases only add to it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace tryst::api {

/// A network of switches, numbered from 0. Node n is on switch n / nodes_per_switch().
class Topology {
 public:
  virtual ~Topology() = default;

  virtual int switches() const = 0;
  virtual int nodes_per_switch() const { return 1; }
  /// The switches to which `at` has a link.
  virtual std::vector<int> neighbours(int at) const = 0;
  /// The neighbour to which `at` forwards traffic for another switch.
  virtual int next_hop(int at, int destination) const = 0;
};

/// One rank's part in one call of a collective, which an algorithm writes down step by step.
class Steps {
 public:
  virtual ~Steps() = default;

  /// Within the call's communicator.
  virtual int rank() const = 0;
  virtual int ranks() const = 0;
  virtual int root() const = 0;
  /// The vector for bcast and the reductions, and otherwise the block for each peer.
  virtual std::int64_t bytes() const = 0;

  virtual void isend(int peer, std::int64_t bytes) = 0;
  virtual void irecv(int peer, std::int64_t bytes) = 0;
  virtual void reduce(std::int64_t bytes) = 0;
  /// Later steps start when all so far have finished. One is implied at the end.
  virtual void wait_all() = 0;
};

/// A call uses it by giving its name as `algorithm`.
struct Algorithm {
  /// Such as "allreduce".
  std::string collective;
  std::string name;
  std::function<void(Steps&)> write;
};

/// What `tryst run` takes on its command line, with the same defaults.
struct Run {
  /// A built-in pattern's name, or a file.
  std::string workload;
  /// As -p.
  std::map<std::string, std::string> parameters{};
  /// A preset's name, or a file.
  std::string machine = "loggp";
  /// As --set and --limit.
  std::map<std::string, std::string> settings{};
  std::map<std::string, std::string> limits{};
  std::optional<std::int64_t> ranks{};
  int ranks_per_node = 1;
  std::string mapping = "block";
  std::uint64_t seed = 0;

  /// In place of the machine's. The machine still gives the rates and latencies.
  std::shared_ptr<const Topology> topology{};
  /// Beside the built-in ones, and before them if a name is the same.
  std::vector<Algorithm> algorithms{};
};

/// The fields of `tryst run --json` with the same names.
struct Result {
  double time_s = 0;
  std::int64_t messages = 0;
  std::int64_t bytes = 0;
  std::int64_t hop_bytes = 0;
  std::vector<double> finish_s;
  /// What the mean rank's time went on, in seconds: "compute", "late_sender", "contention"...
  std::map<std::string, double> reasons;
  std::vector<std::string> warnings;
};

/// These two have the messages of the exit statuses 2 and 3.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Deadlock : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Several threads may call it at once.
Result simulate(const Run& run);

}  // namespace tryst::api

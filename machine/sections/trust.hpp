#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tryst {

/// How a machine file did on measurements of one kind, which it was not fitted to.
struct Check {
  /// A built-in pattern, such as "allreduce" or "pingpong".
  std::string work;
  std::int64_t cases = 0;
  /// Of the largest case.
  std::int64_t nodes = 1;
  std::int64_t ranks_per_node = 1;
  /// As fractions.
  double median_error = 0;
  double max_error = 0;
  /// As from `binding_kind`.
  std::string bind = "cores";

  friend bool operator==(const Check&, const Check&) = default;
};

/// A measurement that the machine was not fitted to, beside its prediction.
struct HeldOutCase {
  /// A built-in pattern, with or without ".lua".
  std::string work;
  std::int64_t nodes = 1;
  std::int64_t ranks_per_node = 1;
  /// As a fraction, of either sign.
  double error = 0;
  /// As `node.bind`.
  std::string bind;
};

/// "numa" or "sockets" for those values of `node.bind`, and "cores" for the default or a list.
std::string binding_kind(const std::string& bind, std::int64_t ranks_per_node);

/// A check for each pattern, binding and shape of job: one node, nodes with a rank each, or fuller
/// nodes.
std::vector<Check> checks_from(std::span<const HeldOutCase> cases);

/// Whether they are of one pattern, one binding and one shape of job.
bool are_alike(const Check& a, const Check& b);

/// What a machine file remembers of its calibration. A calibration replaces the whole of its
/// base's, as in `machine.trust = {checks_from(cases), unexplained}`.
struct TrustRecord {
  std::vector<Check> checks;
  /// Measurements that the fit stayed far from, each as "PATTERN: what, and how far".
  std::vector<std::string> unexplained;

  /// The values that the checks hold for, by key, as `machine/trust_record.hpp` notes them. Null
  /// stands for whatever values the machine has.
  std::shared_ptr<const std::map<std::string, std::string>> checked_values;
  /// The file's own values were edited after the checks. Which ones is not known.
  bool is_edited = false;

  bool is_empty() const { return checks.empty() && unexplained.empty(); }
};

}  // namespace tryst

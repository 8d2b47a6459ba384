#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "workload/program.hpp"

namespace tryst {

/// The kinds of call other than the blocking collectives, each of which is a kind of its own.
namespace call_kind {
inline constexpr std::string_view point_to_point = "point-to-point calls";
inline constexpr std::string_view threaded = "calls from threads";
inline constexpr std::string_view one_sided = "one-sided calls";
inline constexpr std::string_view nonblocking_collective = "nonblocking collectives";
inline constexpr std::array others{point_to_point, threaded, one_sided, nonblocking_collective};
}  // namespace call_kind

/// A kind of call, or a pattern, on that path: "allreduce", "allreduce/gpu" or "allreduce/nccl".
std::string on_path(std::string_view name, DataPath path);
/// Takes such a name apart.
std::pair<std::string_view, DataPath> without_path(std::string_view name);

/// How much of a run's communication each kind of call makes up, by a rough estimate of its cost.
struct CallMix {
  static constexpr std::size_t kinds = collective_names.size() + call_kind::others.size();

  /// For each DataPath, those of `collective_names` and then of `call_kind::others`. They are whole
  /// numbers, so that a sum does not depend on its order.
  std::array<double, 3 * kinds> weights{};

  /// Those with a twentieth of the weight or more, heaviest first.
  std::vector<std::string> main_kinds() const;
  bool uses(DataPath path) const;
};

/// Weighs the calls of one run as they are drawn. Unlike an observer, it leaves a run its threads.
class CallScales {
 public:
  /// The same workload, which refers to this object.
  Workload weighing(Workload workload);
  CallMix total() const;

 private:
  std::vector<CallMix> by_shard_;
};

}  // namespace tryst

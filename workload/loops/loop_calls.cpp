#include "workload/loops/loop_calls.hpp"

#include <utility>
#include <variant>

#include "sim/random.hpp"

namespace tryst {

bool is_loop_call(const Operation& operation) {
  if (const auto* wait = std::get_if<op::Wait>(&operation.call)) return wait->blocking;
  if (const auto* probe = std::get_if<op::Probe>(&operation.call)) return probe->blocking;
  return enters_library(operation) || std::holds_alternative<op::Fork>(operation.call);
}

bool LoopCalls::add(const Operation& operation) {
  if (const auto* compute = std::get_if<op::Compute>(&operation.call))
    compute_ += compute->duration;
  if (const auto* job = std::get_if<op::DeviceCompute>(&operation.call)) launched_ += job->duration;
  if (!is_loop_call(operation)) return false;
  std::uint64_t place = mix_bits(lines_repeat_ ? operation.line : 0) + operation.call.index();
  Rank peer = 0;
  if (const auto* send = std::get_if<op::Send>(&operation.call)) peer = send->peer;
  if (const auto* receive = std::get_if<op::Recv>(&operation.call)) {
    peer = receive->posted_any_source ? any_source : receive->peer;
  }
  if (const auto* collective = std::get_if<op::Collective>(&operation.call)) {
    place = mix_bits(place) + static_cast<std::uint64_t>(collective->call->kind);
    // With no site, the size must tell two reductions apart.
    if (!lines_repeat_) peer = static_cast<Rank>(collective->call->size.count());
  }
  computes_.push_back(std::exchange(compute_, {}));
  calls_.push_back({static_cast<std::uint32_t>(mix_bits(place)), peer,
                    computes_.back() + std::exchange(launched_, {})});
  return true;
}

}  // namespace tryst

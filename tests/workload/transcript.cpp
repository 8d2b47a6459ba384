#include "tests/workload/transcript.hpp"

#include <type_traits>
#include <variant>

#include <fmt/format.h>

namespace tryst {

std::string Transcript::of(const Batch& batch) {
  std::string text = fmt::format("batch {} {}\n", batch.ignores_statuses, batch.returns_failures);
  for (const Operation& operation : batch.operations) {
    text += fmt::format("{}: {} {}\n", operation.line, operation.call.index(),
                        describe(operation, batch));
  }
  return text;
}

std::string Transcript::describe(const Operation& operation, const Batch& batch) {
  std::string text;
  const auto add = [&](const auto&... values) { ((text += fmt::format("{} ", values)), ...); };
  std::visit(
      [&](const auto& call) {
        if constexpr (requires { call.bytes; }) add(call.bytes.count());
        if constexpr (requires { call.peer; }) add(call.peer, call.tag);
        if constexpr (requires { call.target; }) add(call.target, static_cast<int>(call.kind));
        if constexpr (requires { call.duration; }) add(call.duration.seconds());
        if constexpr (requires { call.comm; }) add(name(call.comm));
        if constexpr (requires { call.call; })
          add(name_of(call.call->kind), call.call->size.count());
        if constexpr (requires { call.requests; }) {
          for (const RequestSlot slot : batch.slots(call.requests)) add(requests_.at(slot));
        } else if constexpr (requires { call.form; }) {
          add(post(call.request, call.form));
        } else if constexpr (std::is_same_v<decltype(call), const op::DeviceCompute&>) {
          add(post(call.request, Form::nonblocking));
        } else if constexpr (requires { call.request; }) {
          add(requests_.at(call.request));
        }
      },
      operation.call);
  return text;
}

std::size_t Transcript::post(RequestSlot slot, Form form) {
  return form == Form::blocking ? 0 : requests_[slot] = ++posted_;
}

std::size_t Transcript::name(CommId comm) {
  return comms_.emplace(comm, comms_.size()).first->second;
}

}  // namespace tryst

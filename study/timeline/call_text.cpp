#include "study/timeline/call_text.hpp"

#include <array>
#include <optional>
#include <variant>

#include <fmt/format.h>

#include "protocols/calls/call_names.hpp"

namespace tryst {
namespace {

using CallText = std::optional<std::string>;

std::string formed_name(std::string_view name, Form form) {
  return fmt::format("{}{}{}", form == Form::nonblocking ? "i" : "", name,
                     form == Form::persistent ? "_init" : "");
}

std::string peer_and_tag(const op::PointToPoint& call) {
  const std::string peer = call.peer == any_source ? "any"
                           : call.peer == no_peer  ? "nobody"
                                                   : std::to_string(call.peer);
  if (call.tag == any_tag) return peer + ", any tag";
  return call.tag == 0 ? peer : fmt::format("{}, tag {}", peer, call.tag);
}

CallText own_text(const op::Send& call) {
  constexpr std::array names{"send", "ssend", "bsend", "rsend"};
  return fmt::format("{}(to {}, {})", formed_name(names[static_cast<int>(call.mode)], call.form),
                     peer_and_tag(call), to_string(call.bytes));
}

CallText own_text(const op::Recv& call) {
  return fmt::format("{}(from {})", formed_name("recv", call.form), peer_and_tag(call));
}

CallText own_text(const op::Access& call) {
  constexpr std::array names{"put", "get", "accumulate"};
  return fmt::format("{}(at {}, {})", names[static_cast<int>(call.kind)], call.target,
                     to_string(call.bytes));
}

CallText own_text(const op::Compute& call) { return "compute(" + to_string(call.duration) + ")"; }
CallText own_text(const op::DeviceCompute& call) {
  return "compute(" + to_string(call.duration) + " on the GPU)";
}
CallText own_text(const op::Start& /*call*/) { return "start"; }
CallText own_text(const op::Cancel& /*call*/) { return "cancel"; }
CallText own_text(const op::FreeRequest& /*call*/) { return "request_free"; }
CallText own_text(const op::RunStage& /*call*/) { return "schedule"; }
CallText own_text(const op::Region& call) {
  return fmt::format("{} {}", call.opens ? "enter" : "leave", *call.name);
}
CallText own_text(const op::Fork& call) { return fmt::format("threads({})", call.threads); }
CallText own_text(const op::CreateCommunicator& call) {
  return call.is_window ? "win_create" : "new communicator";
}
/// The deadlock report's text serves for the others.
CallText own_text(const auto& /*call*/) { return std::nullopt; }

}  // namespace

std::string short_text_of(const Operation& operation) {
  const CallText text = std::visit([](const auto& call) { return own_text(call); }, operation.call);
  return text ? *text : describe_call(operation);
}

}  // namespace tryst

#include "protocols/calls/call_names.hpp"

#include <array>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "sim/text.hpp"

namespace tryst {
namespace {

std::string in_bytes(Bytes bytes) { return with_commas(bytes.count()) + " B"; }

std::string text_of(const op::Send& call) {
  constexpr std::array names{"send", "ssend", "bsend", "rsend"};
  return fmt::format("{}(to {}, tag {}, {})", names[static_cast<int>(call.mode)], call.peer,
                     call.tag, in_bytes(call.bytes));
}

std::string text_of(const op::Recv& call) {
  return fmt::format("recv({}, {})", describe_source(call.peer, call.tag), in_bytes(call.bytes));
}

std::string text_of(const op::Probe& call) {
  return fmt::format("{}probe({})", call.blocking ? "" : "i", describe_source(call.peer, call.tag));
}

std::string text_of(const op::Wait& call) {
  if (call.until == op::Wait::Until::sendrecv) return "sendrecv";
  constexpr std::array endings{"", "all", "any", "some"};
  return fmt::format("{}{}", call.blocking ? "wait" : "test",
                     endings[static_cast<int>(call.until)]);
}

std::string text_of(const op::Synchronise& call) { return std::string(name_of_call(call)); }
std::string text_of(const op::CreateCommunicator& call) { return std::string(name_of_call(call)); }
std::string text_of(const op::Collective& call) {
  return describe_collective(*call.call, call.form);
}
std::string text_of(const op::Recovery& call) { return std::string(name_of(call.kind)); }
std::string text_of(const op::PollUntil& /*call*/) { return "poll_until"; }
std::string text_of(const op::RunStage& /*call*/) { return "its schedule"; }
std::string text_of(const op::Access& /*call*/) { return "an RMA access"; }
std::string text_of(const auto& /*call*/) { return "a polling loop"; }

}  // namespace

std::string_view name_of_call(const op::CreateCommunicator& call) {
  return call.is_window ? "win_create" : "the creation of a communicator";
}

std::string_view name_of_call(const op::Synchronise& call) {
  constexpr std::array names{"fence", "lock", "lock", "unlock", "flush", "win_free"};
  return names[static_cast<int>(call.kind)];
}

std::string describe_collective(const CollectiveCall& call, Form form) {
  constexpr std::size_t most_sizes = 16;
  std::vector<std::string> arguments;
  if (!call.sizes.empty()) {
    std::vector<std::int64_t> sizes;
    for (const Bytes size : call.sizes) {
      if (sizes.size() < most_sizes) sizes.push_back(size.count());
    }
    arguments.push_back(fmt::format("{{{}{}}} B", fmt::join(sizes, ", "),
                                    call.sizes.size() > most_sizes ? ", ..." : ""));
  } else if (call.kind != CollectiveKind::barrier) {
    arguments.push_back(in_bytes(call.size));
  }
  if (has_root(call.kind)) arguments.push_back(fmt::format("root {}", call.root));
  if (call.path != DataPath::host)
    arguments.emplace_back(call.path == DataPath::gpu ? "gpu" : "nccl");
  if (!call.algorithm.empty()) arguments.push_back(call.algorithm);
  if (call.radix != 0) arguments.push_back(fmt::format("k = {}", call.radix));
  if (call.segment != Bytes()) arguments.push_back("segments of " + in_bytes(call.segment));
  if (call.element_size != CollectiveCall().element_size) {
    arguments.push_back("elements of " + in_bytes(call.element_size));
  }
  return fmt::format("{}{}{}({})", form == Form::nonblocking ? "i" : "", name_of(call.kind),
                     form == Form::persistent ? "_init" : "", fmt::join(arguments, ", "));
}

std::string describe_call(const Operation& operation) {
  return std::visit([](const auto& call) { return text_of(call); }, operation.call);
}

std::string describe_source(Rank source, Tag tag) {
  return fmt::format("from {}, {}", source == any_source ? "any source" : std::to_string(source),
                     tag == any_tag ? "any tag" : fmt::format("tag {}", tag));
}

}  // namespace tryst

#include "protocols/calls/call_names.hpp"

#include <array>
#include <cctype>
#include <variant>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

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

/// An MPI function, in parts that cost nothing to make.
struct MpiFunction {
  /// In lower case, and with a lifetime of the program's.
  std::string_view verb;
  Form form = Form::blocking;
  /// Differs if the verb does, within one type of operation.
  std::uint32_t number = 0;
};

MpiFunction one_of(std::initializer_list<const char*> verbs, auto choice, Form form = {}) {
  const auto number = static_cast<std::uint32_t>(choice);
  return {std::data(verbs)[number], form, number};
}

MpiFunction function_for(const op::Send& call) {
  return one_of({"send", "ssend", "bsend", "rsend"}, call.mode, call.form);
}
MpiFunction function_for(const op::Recv& call) { return {"recv", call.form}; }
MpiFunction function_for(const op::Probe& call) {
  return one_of({"iprobe", "probe"}, call.blocking);
}
MpiFunction function_for(const op::Wait& call) {
  return one_of({"test", "wait", "testall", "waitall", "testany", "waitany", "testsome", "waitsome",
                 "sendrecv", "sendrecv"},
                2 * static_cast<int>(call.until) + (call.blocking ? 1 : 0));
}
MpiFunction function_for(const op::Collective& call) {
  return {name_of(call.call->kind), call.form, static_cast<std::uint32_t>(call.call->kind)};
}
MpiFunction function_for(const op::CreateCommunicator& call) {
  if (call.is_window) return {"win_create", {}, 3};
  if (call.form != Form::blocking) return {"comm_idup", {}, 2};
  return one_of({"comm_create", "comm_split"}, call.gathers_keys);
}
MpiFunction function_for(const op::Access& call) {
  return one_of({"put", "get", "accumulate"}, call.kind);
}
MpiFunction function_for(const op::Synchronise& call) {
  return one_of({"win_fence", "win_lock", "win_lock", "win_unlock", "win_flush", "win_free"},
                call.kind);
}
MpiFunction function_for(const op::Recovery& call) {
  return one_of({"comm_revoke", "comm_is_revoked", "comm_agree", "comm_shrink", "comm_get_failed",
                 "comm_ack_failed", "abort"},
                call.kind);
}
MpiFunction function_for(const op::PollUntil& /*call*/) { return {"testall"}; }
MpiFunction function_for(const op::Start& /*call*/) { return {"startall"}; }
MpiFunction function_for(const op::Cancel& /*call*/) { return {"cancel"}; }
MpiFunction function_for(const op::FreeRequest& /*call*/) { return {"request_free"}; }
MpiFunction function_for(const auto& /*call*/) { return {}; }

MpiFunction function_in(const Operation& operation) {
  return std::visit([](const auto& call) { return function_for(call); }, operation.call);
}

}  // namespace

std::string function_of(const Operation& operation) {
  const auto [verb, form, number] = function_in(operation);
  if (verb.empty()) return "schedule";
  std::string name = fmt::format("MPI_{}{}{}", form == Form::nonblocking ? "i" : "", verb,
                                 form == Form::persistent ? "_init" : "");
  name[4] = static_cast<char>(std::toupper(name[4]));
  return name;
}

std::uint32_t function_number_of(const Operation& operation) {
  const auto [verb, form, number] = function_in(operation);
  return static_cast<std::uint32_t>(operation.call.index()) << 16 |
         static_cast<std::uint32_t>(form) << 8 | number;
}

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

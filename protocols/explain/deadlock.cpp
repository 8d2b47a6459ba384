#include "protocols/explain/deadlock.hpp"

#include <algorithm>
#include <optional>
#include <tuple>
#include <variant>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "protocols/calls/call_names.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

bool is_awaited(const Nodes& nodes, const Request& request) {
  if (request.run == no_id) return request.waiter != Request::no_waiter;
  const RequestId whole = nodes.runs[request.run].request;
  return whole == no_id || nodes.requests[whole].waiter != Request::no_waiter;
}

std::string describe_receive(const SourceMap& source, const Request& receive) {
  return fmt::format(
      "its receive of {} B ({}, {}) waits for a matching send", with_commas(receive.bytes.count()),
      describe_source(receive.peer(), receive.envelope.tag), source.mention(receive.line));
}

std::string describe_send(const SourceMap& source, const Request& send) {
  if (send.kind == Request::Kind::kernel) {
    return fmt::format("its NCCL kernel ({}) waits for rank {}'s", source.mention(send.line),
                       send.peer());
  }
  if (send.kind != Request::Kind::send) {
    return fmt::format("its {} on rank {} ({}) waits: {}", send.protocol().name, send.peer(),
                       source.mention(send.line), send.protocol().unmatched_state);
  }
  return fmt::format("its send of {} B (to {}, tag {}, {}) has no receive: {}",
                     with_commas(send.bytes.count()), send.peer(), send.envelope.tag,
                     source.mention(send.line), send.protocol().unmatched_state);
}

std::string near_miss(const SourceMap& source, const Nodes& nodes, const Request& receive) {
  for (const ArrivalId id : nodes.processes[receive.process].unexpected.ids(nodes.arrivals)) {
    const Message& message = nodes.arrivals[id];
    if (!receive.envelope.shares_source(message.envelope)) continue;
    if (message.envelope.is_collective() != receive.envelope.is_collective()) {
      return fmt::format(
          "a message from {} ({}) has arrived, but only one of the two is in a collective",
          message.envelope.source, source.mention(message.line));
    }
    return fmt::format("a message from {} ({}) has arrived, but {}", message.envelope.source,
                       source.mention(message.line),
                       message.envelope.context == receive.envelope.context
                           ? fmt::format("its tag is {}", message.envelope.tag)
                           : "for another communicator or collective");
  }
  return {};
}

}  // namespace

void DeadlockReport::add(Nodes& nodes, const Interpreter& interpreter, Matcher& matcher) {
  nodes.requests.for_each([&](const Request& request) { consider(nodes, request); });
  for (ProcessIndex process = 0; process < nodes.size(); ++process) {
    const Rank rank = nodes.processes[process].main.rank;
    Blockage& blockage = blockages_[rank];
    for (const Thread& thread : nodes.threads_of(process)) {
      if (thread.state == Thread::State::running) blockage.thread = &thread;
    }
    if (!blockage.thread) continue;
    blockage.nodes = &nodes;
    blockage.operation = interpreter.operation_of(*blockage.thread);
    if (std::string resource = matcher.exhausted_resource(process); !resource.empty()) {
      exhausted_[rank] = std::move(resource);
    }
    const auto* probe =
        blockage.operation ? std::get_if<op::Probe>(&blockage.operation->call) : nullptr;
    if (probe) {
      blockage.request = nullptr;
      if (probe->peer >= 0) blockage.peer = communicators_[probe->comm].to_world(probe->peer);
    } else if (blockage.request) {
      blockage.peer = blockage.request->peer();
    }
  }
}

/// Of a rank's open requests, the oldest that its call is waiting for tells most.
void DeadlockReport::consider(const Nodes& nodes, const Request& request) {
  if (request.kind == Request::Kind::unused || request.kind == Request::Kind::stillborn ||
      request.is_done || request.peer() == no_peer) {
    return;
  }
  const auto order = [&](const Request& r) {
    return std::tuple(!is_awaited(nodes, r), r.posted_at, r.line, r.kind != Request::Kind::receive,
                      r.peer(), r.envelope.tag, r.bytes, r.protocol().name);
  };
  const Request*& best = blockages_[nodes.processes[request.process].main.rank].request;
  if (best == nullptr || order(request) < order(*best)) best = &request;
}

std::string DeadlockReport::text() const {
  constexpr std::ptrdiff_t most_shown = 16;
  std::vector<Rank> chain;
  std::vector<bool> is_on_chain(blockages_.size());
  Rank rank = first_rank();
  for (; rank >= 0 && blockages_[rank].thread != nullptr && !is_on_chain[rank];
       rank = blockages_[rank].peer) {
    is_on_chain[rank] = true;
    chain.push_back(rank);
  }
  const bool is_cycle = rank >= 0 && is_on_chain[rank];
  if (is_cycle) chain.erase(chain.begin(), std::ranges::find(chain, rank));

  const std::ptrdiff_t length = std::ssize(chain);
  std::string text =
      is_cycle ? fmt::format("A cycle of {}, each waiting for the next:\n", counted(length, "rank"))
               : "";
  for (std::ptrdiff_t i = 0; i < length; ++i) {
    if (i + 1 < most_shown || i + 1 == length) {
      text += describe(chain[i]);
    } else if (i + 1 == most_shown) {
      text += fmt::format("  ... {} more ...\n", with_commas(length - most_shown));
    }
  }
  if (rank >= 0 && !is_cycle) text += fmt::format("  rank {} has finished\n", rank);
  std::vector<Rank> others;
  for (Rank other = 0; other < std::ssize(blockages_); ++other) {
    if (blockages_[other].thread != nullptr && !is_on_chain[other]) others.push_back(other);
  }
  text += describe_others(others);
  if (!is_cycle) chain.insert(chain.end(), others.begin(), others.end());
  return text + effect_of_eager_limit(chain);
}

std::string DeadlockReport::describe_others(std::span<const Rank> ranks) const {
  constexpr std::size_t most_places = 8;
  constexpr std::size_t most_named = 4;
  std::map<std::string, std::vector<Rank>> by_place;
  std::map<std::uint32_t, std::string> places;
  for (const Rank rank : ranks) {
    const auto [place, is_new] = places.try_emplace(line_of(rank));
    if (is_new) place->second = place_of(rank);
    if (by_place.size() < most_places || by_place.contains(place->second))
      by_place[place->second].push_back(rank);
  }
  std::string text = ranks.empty() ? "" : "Also stuck:\n";
  for (const auto& [place, there] : by_place) {
    const std::size_t named = std::min(there.size(), most_named);
    text += fmt::format("  rank{} {}{}, {}\n", there.size() > 1 ? "s" : "",
                        fmt::join(std::span(there).first(named), ", "),
                        there.size() > named
                            ? fmt::format(" and {} more", with_commas(std::ssize(there) - named))
                            : "",
                        place);
  }
  return text;
}

std::string DeadlockReport::effect_of_eager_limit(std::span<const Rank> ranks) const {
  std::optional<Bytes> longest;
  for (const Rank rank : ranks) {
    const Request* send = blockages_[rank].request;
    if (send != nullptr && is_too_long_to_return(rank, *send))
      longest = std::max(longest, std::optional(send->bytes));
  }
  if (!longest) return "A larger eager limit would not hide this deadlock.";
  return fmt::format(
      "An eager limit of {} B or more would let these sends return, and so hide this deadlock.",
      with_commas(longest->count()));
}

bool DeadlockReport::is_too_long_to_return(Rank rank, const Request& send) const {
  const Operation* operation = blockages_[rank].operation;
  const auto* call = operation ? std::get_if<op::Send>(&operation->call) : nullptr;
  const bool is_synchronous = (call != nullptr && call->mode == SendMode::synchronous) ||
                              source_.site(send.line).call == "MPI_Issend";
  return send.kind == Request::Kind::send && !send.protocol().buffers_unexpected &&
         !send.lacked_eager_buffer && !is_synchronous;
}

std::uint32_t DeadlockReport::line_of(Rank rank) const {
  const auto& [nodes, thread, operation, request, peer] = blockages_[rank];
  if (operation && operation->line != 0) return operation->line;
  return request ? request->line : thread->line;
}

/// A compiled program's own call may be another than the operation that it waits in.
std::string DeadlockReport::place_of(Rank rank) const {
  const CallSite site = source_.site(line_of(rank));
  return site.call.empty() ? to_string(site) : fmt::format("{} at {}", site.call, to_string(site));
}

/// A rank that has run out of something is the likeliest cause.
Rank DeadlockReport::first_rank() const {
  if (!exhausted_.empty()) return exhausted_.rbegin()->first;
  const auto is_stuck = [](const Blockage& blockage) { return blockage.thread != nullptr; };
  return static_cast<Rank>(std::ranges::find_if(blockages_, is_stuck) - blockages_.begin());
}

std::string DeadlockReport::describe(Rank rank) const {
  const auto& [nodes, thread, operation, request, peer] = blockages_[rank];
  std::string text = fmt::format("  rank {}, {}, in {}\n", rank, place_of(rank),
                                 operation ? describe_call(*operation) : "its script");
  const auto add = [&](const std::string& sentence) {
    if (!sentence.empty()) text += "    " + sentence + "\n";
  };
  if (request) {
    const bool is_receive = request->kind == Request::Kind::receive;
    add(is_receive ? describe_receive(source_, *request) : describe_send(source_, *request));
    add(is_receive ? near_miss(source_, *nodes, *request) : why_not_eager(rank, *request));
  }
  if (const auto resource = exhausted_.find(rank); resource != exhausted_.end()) {
    add(resource->second);
  }
  return text;
}

std::string DeadlockReport::why_not_eager(Rank rank, const Request& send) const {
  if (send.kind != Request::Kind::send || send.protocol().buffers_unexpected) return {};
  if (send.is_nccl)
    return "NCCL's buffer for that rank is full, and its stream runs calls in order";
  if (send.protocol().name.starts_with("gpu_")) {
    return fmt::format(
        "it must wait for the receive because it is too long to be eager ({1}); its protocol is "
        "{0}",
        send.protocol().name,
        directory_.share_node(rank, send.peer()) ? "gpu_mpi.ipc_threshold" : "gpu_mpi.eager_limit");
  }
  if (send.lacked_eager_buffer) {
    return fmt::format(
        "it must wait for the receive because rank {1}'s eager buffer is full (mpi.eager_buffer = "
        "{2}); its protocol is {0}",
        send.protocol().name, send.peer(), to_string(config_.mpi.eager_buffer));
  }
  const auto& own_limit = config_.shared_memory.eager_limit;
  const bool has_own_limit = own_limit && directory_.share_node(rank, send.peer());
  return fmt::format(
      "it must wait for the receive because it is above the eager limit ({1}.eager_limit = {2} B); "
      "its protocol is {0}",
      send.protocol().name, has_own_limit ? "shared_memory" : "mpi",
      with_commas((has_own_limit ? *own_limit : config_.mpi.eager_limit).count()));
}

}  // namespace tryst

#include "protocols/explain/deadlock.hpp"

#include <algorithm>
#include <span>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "protocols/core/engine.hpp"
#include "protocols/explain/call_names.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// What keeps one rank from going on.
struct Blockage {
  const Strand* strand = nullptr;
  const Operation* operation = nullptr;
  const Request* request = nullptr;
  /// The rank that it waits for, if there is just one.
  Rank peer = no_peer;
};

class DeadlockReport {
 public:
  DeadlockReport(Engine& engine, const std::function<const Operation*(const Strand&)>& operation_of)
      : engine_(engine), blockages_(engine.ranks()) {
    // A rank's threads come after its main strand, which only waits for them.
    for (StrandId id = 0; id < engine.strands.extent(); ++id) {
      const Strand& strand = engine.strands[id];
      if (strand.state == Strand::State::running) blockages_[strand.rank].strand = &strand;
    }
    for (RequestId id = 0; id < engine.requests.extent(); ++id) consider(engine.requests[id]);
    for (Blockage& blockage : blockages_) {
      if (!blockage.strand) continue;
      blockage.operation = operation_of(*blockage.strand);
      const auto* probe =
          blockage.operation ? std::get_if<op::Probe>(&blockage.operation->call) : nullptr;
      if (probe) {
        blockage.request = nullptr;
        if (probe->peer >= 0)
          blockage.peer = engine.communicators[probe->comm].to_world(probe->peer);
      } else if (blockage.request) {
        blockage.peer = blockage.request->peer;
      }
    }
  }

  std::string text() {
    std::vector<Rank> chain;
    std::vector<bool> is_on_chain(blockages_.size());
    Rank rank = first_rank();
    for (; rank >= 0 && blockages_[rank].strand != nullptr && !is_on_chain[rank];
         rank = blockages_[rank].peer) {
      is_on_chain[rank] = true;
      chain.push_back(rank);
    }
    const bool is_cycle = rank >= 0 && is_on_chain[rank];
    if (is_cycle) chain.erase(chain.begin(), std::ranges::find(chain, rank));

    std::string text = is_cycle ? fmt::format("A cycle of {}, each waiting for the next:\n",
                                              counted(std::ssize(chain), "rank"))
                                : "";
    for (std::size_t i = 0; i < chain.size(); ++i) {
      if (i + 1 < most_shown || i + 1 == chain.size()) {
        text += describe(chain[i]);
      } else if (i + 1 == most_shown) {
        text += fmt::format("  ... {} more ...\n", with_commas(std::ssize(chain) - most_shown));
      }
    }
    if (rank >= 0 && !is_cycle) text += fmt::format("  rank {} has finished\n", rank);
    text.pop_back();
    return text;
  }

 private:
  static constexpr std::size_t most_shown = 16;

  bool is_awaited(const Request& request) {
    return request.waiter != no_id ||
           (request.run != no_id &&
            engine_.requests[engine_.schedules.request_of(request.run)].waiter != no_id);
  }

  /// Of a rank's open requests, the oldest that its call is waiting for tells most.
  void consider(const Request& request) {
    if (request.kind == Request::Kind::unused || request.kind == Request::Kind::stillborn ||
        request.is_done || request.peer == no_peer) {
      return;
    }
    const Request*& best = blockages_[request.rank].request;
    const auto order = [&](const Request& r) { return std::pair(!is_awaited(r), r.posted_at); };
    if (best == nullptr || order(request) < order(*best)) best = &request;
  }

  /// A rank that has run out of something is the likeliest cause.
  Rank first_rank() const {
    Rank first = no_peer;
    for (Rank rank = engine_.ranks() - 1; rank >= 0; --rank) {
      if (!blockages_[rank].strand) continue;
      if (!engine_.matcher->exhausted_resource(rank).empty()) return rank;
      first = rank;
    }
    return first;
  }

  std::string describe(Rank rank) {
    const auto& [strand, operation, request, peer] = blockages_[rank];
    const std::uint32_t line = operation && operation->line != 0 ? operation->line
                               : request                         ? request->line
                                                                 : strand->line;
    std::string text = fmt::format("  rank {}, {}, in {}\n", rank, to_string(engine_.at(line)),
                                   operation ? describe_call(*operation) : "its script");
    const auto add = [&](const std::string& sentence) {
      if (!sentence.empty()) text += "    " + sentence + "\n";
    };
    if (request) {
      const bool is_receive = request->kind == Request::Kind::receive;
      add(is_receive ? describe_receive(*request) : describe_send(*request));
      add(is_receive ? near_miss(*request) : why_not_eager(*request));
    }
    add(engine_.matcher->exhausted_resource(rank));
    return text;
  }

  static std::string describe_receive(const Request& receive) {
    return fmt::format("its receive of {} B ({}, line {}) waits for a matching send",
                       with_commas(receive.bytes.count()),
                       describe_source(receive.peer, receive.envelope.tag), receive.line);
  }

  static std::string describe_send(const Request& send) {
    if (send.kind != Request::Kind::send) {
      return fmt::format("its {} on rank {} (line {}) waits: {}", send.protocol->name, send.peer,
                         send.line, send.protocol->unmatched_state);
    }
    return fmt::format("its send of {} B (to {}, tag {}, line {}) has no receive: {}",
                       with_commas(send.bytes.count()), send.peer, send.envelope.tag, send.line,
                       send.protocol->unmatched_state);
  }

  std::string why_not_eager(const Request& send) const {
    if (send.kind != Request::Kind::send || send.protocol->buffers_unexpected) return {};
    if (send.lacked_eager_buffer) {
      return fmt::format(
          "it goes by {} because rank {}'s eager buffer is full (mpi.eager_buffer = {})",
          send.protocol->name, send.peer, to_string(engine_.config.mpi.eager_buffer));
    }
    const auto& own_limit = engine_.config.shared_memory.eager_limit;
    const bool has_own_limit = own_limit && engine_.share_node(send.rank, send.peer);
    return fmt::format(
        "it goes by {} because it is above the eager limit ({}.eager_limit = {} B)",
        send.protocol->name, has_own_limit ? "shared_memory" : "mpi",
        with_commas((has_own_limit ? *own_limit : engine_.config.mpi.eager_limit).count()));
  }

  std::string near_miss(const Request& receive) const {
    for (const MessageId id : engine_.endpoints[receive.rank].unexpected.ids()) {
      const Message& message = engine_.messages[id];
      if (receive.peer != any_source && receive.peer != message.envelope.source) continue;
      if (message.envelope.is_collective() != receive.envelope.is_collective()) {
        return fmt::format(
            "a message from {} (line {}) has arrived, but only one of the two is in a collective",
            message.envelope.source, message.line);
      }
      return fmt::format("a message from {} (line {}) has arrived, but {}", message.envelope.source,
                         message.line,
                         message.envelope.context == receive.envelope.context
                             ? fmt::format("its tag is {}", message.envelope.tag)
                             : "for another communicator or collective");
    }
    return {};
  }

  Engine& engine_;
  std::vector<Blockage> blockages_;
};

}  // namespace

std::string describe_deadlock(Engine& engine,
                              const std::function<const Operation*(const Strand&)>& operation_of) {
  return DeadlockReport(engine, operation_of).text();
}

}  // namespace tryst

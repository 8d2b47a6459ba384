#pragma once

#include <string>

#include "protocols/host/cpus.hpp"
#include "protocols/host/wake_ups.hpp"
#include "protocols/state/nodes.hpp"
#include "protocols/wire/protocol_engine.hpp"

namespace tryst {

/// Pairs receives with messages, in software. A NIC that matches is a subclass: it decides who
/// looks at an envelope and when, and the protocols never know.
class Matcher {
 public:
  /// Where the workload's calls are, for errors and counts.
  struct Source {
    const SourceMap& map;
    bool lines_repeat = true;
  };

  Matcher(const ProtocolConfig& config, Source source, Nodes& nodes, const Cpus& cpus,
          WakeUps& wake_ups, ProtocolEngine& protocols, Tally& tally, const Observers& observers)
      : config_(config),
        source_(source),
        nodes_(nodes),
        cpus_(cpus),
        wake_ups_(wake_ups),
        protocols_(protocols),
        tally_(tally),
        observers_(observers) {}
  Matcher(const Matcher&) = default;
  virtual ~Matcher() = default;

  virtual void post(Processor& processor, Request& receive);
  /// An envelope for the process has come in from the network.
  virtual void arrive(ProcessIndex process, Arrival& message);
  /// Software reads an envelope from its inbox, or a notice of flow control.
  virtual void read(Processor& processor, Arrival& message);
  /// Withdraws a receive, unless it has matched.
  virtual bool cancel(Request& receive);
  /// The resource that keeps messages from the process, if any, for the deadlock report.
  virtual std::string exhausted_resource(ProcessIndex /*process*/) { return {}; }

  /// The oldest unexpected message that matches, or null.
  const Arrival* probe(Processor& processor, const Envelope& wanted);

 protected:
  const ProtocolConfig& config() const { return config_; }
  Location where(std::uint32_t line) const { return source_.map.where(line); }
  Nodes& nodes() const { return nodes_; }
  WakeUps& wake_ups() const { return wake_ups_; }
  Tally& tally() const { return tally_; }

  /// These remove and return the oldest entry that matches, or null, and charge the processor for
  /// those that it passes.
  Request* take_receive(Processor& processor, MatchQueue<Request>& queue, const Envelope& envelope);
  Arrival* take_unexpected(Processor& processor, const Request& receive);
  /// Tells whether the receive has found its message there, and gone on with it.
  [[gnu::noinline]] bool match_unexpected(Processor& processor, Request& receive);
  void keep_unexpected(ProcessIndex process, Arrival& message);

  /// Joins the two; the message's protocol goes on when somebody takes `next_step`.
  void bind(const Processor& processor, Request& receive, Arrival& message);
  /// The message is gone afterwards.
  void next_step(Processor& processor, const Request& receive, Arrival& message);

 private:
  template <class Item>
  void charge(Processor& processor, MatchQueue<Item>& queue, MatchPool<Item>& items,
              const Envelope& query, const MatchQueue<Item>::Found& found);
  [[noreturn, gnu::noinline]] void reject_sizes(const Request& receive,
                                                const Message& message) const;
  [[noreturn, gnu::noinline]] void reject_ready_send(const Message& message) const;

  const ProtocolConfig& config_;
  Source source_;
  Nodes& nodes_;
  const Cpus& cpus_;
  WakeUps& wake_ups_;
  ProtocolEngine& protocols_;
  Tally& tally_;
  const Observers& observers_;
};

}  // namespace tryst

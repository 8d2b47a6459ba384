#include "network/latency/latency_model.hpp"

#include <algorithm>
#include <utility>

#include "network/latency/pair_times.hpp"
#include "network/latency/send_queues.hpp"
#include "sim/containers/paged_array.hpp"
#include "sim/resource.hpp"

namespace tryst {
namespace {

/// Only NICs are contended: each sends whole transfers in the order of asking, and receives them
/// in the order in which their first bytes arrive. A NIC's state belongs to its node.
class LatencyModel final : public Network {
 public:
  explicit LatencyModel(IdleNetwork network)
      : Network(std::move(network)), nics_(idle().topology().nic_ids()) {}

  void attach(Port port) override { nics_[idle().nic(port)]; }

  [[gnu::flatten]] void send(Scheduler& node, const Transfer& transfer, const IdlePassage& passage,
                             const Parcel& parcel) override {
    const NicId from = idle().nic(transfer.source);
    Nic& nic = nics_[from];
    const Time admitted = nic.gate.reserve(node.now(), idle().config().gap);
    const auto [start, buffered] =
        transfer.lane == Lane::control
            ? SendQueues::Departure{admitted, admitted + passage.serialisation}
            : inject(nic, from, node.now(), admitted, transfer, passage);
    if (transfer.reports_sent) report_sent(node, buffered, parcel);

    // The receiver can keep an order only if it meets the transfers in that order.
    Time announced = start;
    if (transfer.is_ordered && start > admitted) {
      nic.backlog().starts.note(idle().pair_of(transfer), start, node.now());
    } else if (transfer.is_ordered && nic.rare) {
      announced = nic.rare->starts.no_sooner(idle().pair_of(transfer), start);
    }
    node.send_parts<FirstByte>(transfer.receiver, announced + passage.latency,
                               network_event::first_byte, parcel,
                               start + passage.latency + passage.serialisation);
  }

  [[gnu::flatten]] Time eject(Time now, const Transfer& transfer, Time last_byte) override {
    const NicId to = idle().nic(transfer.destination);
    Nic& nic = nics_[to];
    Time delivery = std::max(now, last_byte);
    if (transfer.lane == Lane::data) {
      if (transfer.is_reported) nic.received += transfer.bytes;
      const Time busy = transfer.bytes / idle().nic_bandwidth(idle().topology().ejection_link(to));
      delivery = std::max(delivery, nic.ejection.reserve(now, busy) + busy);
    }
    delivery += transfer.fetch_latency;
    return transfer.is_ordered ? nic.in_order(idle().pair_of(transfer), delivery, now) : delivery;
  }

  std::vector<LinkLoad> busiest_links(std::size_t count) const override {
    BusiestLinks busiest(idle(), count);
    nics_.for_each([&](std::size_t id, const Nic& nic) {
      busiest.add(idle().topology().injection_link(static_cast<NicId>(id)), nic.sent);
      busiest.add(idle().topology().ejection_link(static_cast<NicId>(id)), nic.received);
    });
    return std::move(busiest).take();
  }

 private:
  /// What a NIC needs only once transfers queue at it.
  struct Backlog {
    /// Of ordered transfers.
    PairTimes starts;
    PairTimes deliveries;
    std::unique_ptr<SendQueues> queues;
  };

  struct alignas(64) Nic {
    SerialResource gate;
    SerialResource injection;
    SerialResource ejection;
    Bytes sent;
    Bytes received;
    /// The latest ordered transfer to come in. Earlier ones may be in the backlog.
    std::uint64_t last_pair = 0;
    Time last_delivery;
    std::unique_ptr<Backlog> rare;

    Backlog& backlog() {
      if (!rare) add_backlog();
      return *rare;
    }
    [[gnu::noinline]] void add_backlog() { rare = std::make_unique<Backlog>(); }

    Time in_order(std::uint64_t pair, Time delivery, Time now) {
      if (last_delivery > now) backlog().deliveries.note(last_pair, last_delivery, now);
      last_pair = pair;
      return last_delivery = rare ? rare->deliveries.no_sooner(pair, delivery) : delivery;
    }
  };

  [[gnu::noinline]] static void report_sent(Scheduler& node, Time time, const Parcel& parcel) {
    node.schedule(time, network_event::sent, 0, parcel);
  }

  SendQueues::Departure inject(Nic& nic, NicId from, Time now, Time admitted,
                               const Transfer& transfer, const IdlePassage& passage) {
    if (transfer.is_reported) nic.sent += transfer.bytes;
    const Rate own = idle().nic_bandwidth(idle().topology().injection_link(from));
    const Time busy = own == passage.rate ? passage.serialisation : transfer.bytes / own;
    const Time start = nic.injection.reserve(admitted, std::max(idle().config().gap, busy));
    // The NIC's own order keeps a pair's, unless a narrower link holds the pair back.
    if (own == passage.rate && transfer.buffer == 0_B) return {start, start + busy};
    return queue_by_pair(nic, now, start, transfer, passage);
  }

  [[gnu::noinline]] SendQueues::Departure queue_by_pair(Nic& nic, Time now, Time start,
                                                        const Transfer& transfer,
                                                        const IdlePassage& passage) {
    std::unique_ptr<SendQueues>& queues = nic.backlog().queues;
    if (!queues) queues = std::make_unique<SendQueues>();
    return queues->add(idle().pair_of(transfer), now, start, transfer.bytes, passage.rate,
                       transfer.buffer);
  }

  PagedArray<Nic> nics_;
};

}  // namespace

std::unique_ptr<Network> make_latency_model(IdleNetwork idle) {
  return std::make_unique<LatencyModel>(std::move(idle));
}

}  // namespace tryst

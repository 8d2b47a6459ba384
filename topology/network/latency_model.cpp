#include <algorithm>

#include "sim/pool.hpp"
#include "sim/resource.hpp"
#include "topology/network/departures.hpp"
#include "topology/network/each_model.hpp"
#include "topology/network/paged_array.hpp"

namespace tryst {
namespace {

/// Only NICs are contended: each sends whole transfers in the order of asking, and receives them
/// in the order in which their first bytes arrive.
class LatencyModel final : public Network {
 public:
  LatencyModel(IdleNetwork idle, EventQueue& events)
      : idle_(std::move(idle)),
        events_(&events),
        on_first_byte_(events.add_handler<&LatencyModel::receive>(this)),
        nics_(idle_.topology().nic_ids()),
        departures_(events) {}

  [[gnu::flatten]] IdlePassage send(const Transfer& transfer) override {
    const NicId from = idle_.nic(transfer.source);
    const NicId to = idle_.nic(transfer.destination);
    const IdleNetwork::Way way = idle_.way(from, to);
    const IdlePassage passage = idle_.passage(way, transfer.bytes);

    const Departures::Turn turn = depart(transfer, from, way.rate, passage.serialisation);
    if (transfer.on_sent != EventQueue::Handler::none) {
      events_->schedule(turn.buffered, transfer.on_sent, transfer.token);
    }

    const Time first_byte = turn.start + passage.latency;
    const Time last_byte = first_byte + passage.serialisation;
    const Rate ejection = idle_.nic_bandwidth(idle_.topology().ejection_link(to));
    const Time busy = ejection == way.rate ? passage.serialisation : transfer.bytes / ejection;
    Nic& receiver = nics_[to];
    if (transfer.lane == Lane::data) receiver.received += transfer.bytes;
    if (transfer.lane == Lane::control || ejection.is_unlimited()) {
      events_->schedule(last_byte, transfer.on_delivered, transfer.token);
      return passage;
    }
    const Arrival arrival{&receiver, busy, last_byte, transfer.on_delivered, transfer.token};
    // Its turn is certain if none is undecided, and nothing sent later could arrive before it.
    if (receiver.undecided == 0 && first_byte == events_->now() + idle_.latency(0)) {
      eject(arrival, first_byte);
    } else {
      const auto index = arrivals_.acquire();
      arrivals_[index] = arrival;
      ++receiver.undecided;
      events_->schedule(first_byte, on_first_byte_, index);
    }
    return passage;
  }

  bool keeps_data_in_order() const override { return true; }

  std::vector<LinkLoad> busiest_links(std::size_t count) const override {
    std::vector<LinkBytes> carried;
    nics_.for_each([&](std::size_t id, const Nic& nic) {
      carried.push_back({idle_.topology().injection_link(static_cast<NicId>(id)), nic.sent});
      carried.push_back({idle_.topology().ejection_link(static_cast<NicId>(id)), nic.received});
    });
    return idle_.busiest(carried, count);
  }

 private:
  struct Nic {
    SerialResource gate;
    SerialResource injection;
    SerialResource ejection;
    Bytes sent;
    Bytes received;
    /// Transfers on their way here that have no turn at `ejection` yet.
    std::int32_t undecided = 0;
  };

  struct Arrival {
    Nic* receiver = nullptr;
    Time busy;
    Time last_byte;
    EventQueue::Handler on_delivered = EventQueue::Handler::none;
    std::uint32_t token = 0;
  };

  Departures::Turn depart(const Transfer& transfer, NicId from, Rate rate, Time serialisation) {
    Nic& nic = nics_[from];
    const Time gap = idle_.config().gap;
    const Time admitted = nic.gate.reserve(events_->now(), gap);
    if (transfer.lane == Lane::control) return {admitted, admitted + serialisation};

    nic.sent += transfer.bytes;
    const Rate injection = idle_.nic_bandwidth(idle_.topology().injection_link(from));
    const Time busy = injection == rate ? serialisation : transfer.bytes / injection;
    const Time start = nic.injection.reserve(admitted, std::max(gap, busy));
    // The NIC's own order keeps a pair's, unless a narrower link holds the pair back.
    uses_buffers_ |= transfer.buffer > 0_B;
    if (injection == rate && !uses_buffers_) return {start, start + serialisation};
    return departures_.add(idle_.pair_of(transfer), start, transfer.bytes, rate, transfer.buffer);
  }

  [[gnu::flatten]] void receive(std::uint32_t index) {
    const Arrival& arrival = arrivals_[index];
    --arrival.receiver->undecided;
    eject(arrival, events_->now());
    arrivals_.release(index);
  }

  void eject(const Arrival& arrival, Time first_byte) {
    const Time end = arrival.receiver->ejection.reserve(first_byte, arrival.busy) + arrival.busy;
    events_->schedule(std::max(end, arrival.last_byte), arrival.on_delivered, arrival.token);
  }

  IdleNetwork idle_;
  EventQueue* events_;
  EventQueue::Handler on_first_byte_;
  PagedArray<Nic> nics_;
  Pool<Arrival> arrivals_;
  Departures departures_;
  bool uses_buffers_ = false;
};

}  // namespace

std::unique_ptr<Network> make_latency_model(IdleNetwork idle, EventQueue& events) {
  return std::make_unique<LatencyModel>(std::move(idle), events);
}

}  // namespace tryst

#include "network/flow/flow_model.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "network/flow/channels.hpp"
#include "network/flow/flow_router.hpp"
#include "network/flow/max_min_sharing.hpp"
#include "network/flow/virtual_time_sharing.hpp"
#include "sim/resource.hpp"

namespace tryst {
namespace {

/// About so many of a switch's inputs feed a link that is flooded with packets.
constexpr std::int64_t busy_inputs = 8;
/// As a share of all the bytes sent.
constexpr double overflow_that_matters = 0.3;

/// The transfer at the front of each channel is a flow, which shares its links for as long as its
/// bytes are leaving, or else a packet, which queues for them. The latency is added afterwards.
class FlowModel final : public LinkModel {
 public:
  FlowModel(IdleNetwork idle, EventQueue& events, std::uint64_t seed)
      : idle_(std::move(idle)),
        events_(events),
        router_(idle_, links_, events, seed),
        has_queues_(idle_.config().flow_tolerance > 0) {
    const EventQueue::Handler on_goal = events.add_handler<&FlowModel::reach_goal>(this);
    if (has_queues_) {
      sharing_ = std::make_unique<VirtualTimeSharing>(idle_, links_, events, on_goal);
    } else {
      sharing_ = std::make_unique<MaxMinSharing>(idle_, links_, events, on_goal);
    }
  }

  void send(const TrackedTransfer& transfer) override {
    const NicId from = idle_.nic(transfer.source);
    const NicId to = idle_.nic(transfer.destination);
    const Time admitted = gates_[from].reserve(events_.now(), idle_.config().gap);
    if (transfer.lane == Lane::control) {
      send_control(transfer, idle_.fixed_route(from, to), admitted);
      return;
    }

    const Channels::Id channel = channels_.open(idle_.pair_of(transfer));
    const bool was_empty = channels_.is_empty(channel);
    channels_.push(channel, transfer, admitted);
    if (was_empty) {
      if (channel == senders_.size()) senders_.emplace_back();
      senders_[channel] = {.from = from, .to = to};
      if (admitted == events_.now()) {
        begin(channel);
      } else {
        events_.schedule(admitted, on_begin_, channel);
      }
    } else if (transfer.buffer > 0_B && senders_[channel].is_flowing) {
      aim_from(channel, senders_[channel].goal - sharing_->short_of_goal(channel));
    }
  }

  std::vector<LinkLoad> busiest_links(std::size_t count) const override {
    return links_.busiest(count);
  }

  std::vector<std::string> warnings() const override {
    if (links_.overflowed_share() < overflow_that_matters) return {};
    return {
        "Congestion may spread: many bytes met a link whose buffers would fill, and hold up other "
        "traffic. The flow model leaves that out; --set network.model=packet shows it."};
  }

 private:
  /// A channel's front transfer, on its way out. Bytes count from the transfer's first.
  struct Sender {
    NicId from = 0;
    NicId to = 0;
    Time began;
    /// Of its present routes.
    Time latency;
    /// Its last byte is not through the queues that it has met before this.
    Time through_queues;
    /// It is routed afresh from here.
    Bytes stage_end;
    Bytes goal;
    bool is_flowing = false;
    /// It waited for the one before it, so its bytes are in the backlogs already.
    bool is_successor = false;
  };

  void send_control(const TrackedTransfer& transfer, const Route& route, Time start) {
    Rate rate;
    Time wait;
    for (const LinkId id : route) {
      rate = std::min(rate, Rate(links_[id].fluid.capacity()));
      if (id != route.front()) wait = std::max(wait, wait_at(id));
    }
    const Time left = start + transfer.bytes / rate;
    if (transfer.on_sent != EventQueue::Handler::none) {
      events_.schedule(left, transfer.on_sent, transfer.token);
    }
    events_.schedule(left + wait + idle_.latency(route), transfer.on_delivered, transfer.token);
  }

  /// For a message that takes no room.
  Time wait_at(LinkId id) {
    FlowLink& link = links_[id];
    FluidLink& fluid = link.fluid;
    Time wait;
    if (has_packets(link)) {
      wait = std::min(fluid.packets_end() - events_.now(), longest_packet_queue(link));
    }
    if (!has_queues_ || fluid.flows() == 0) return wait;
    fluid.advance(events_.now());
    return std::max(wait, Time::rounded(backlog_at(id) * 1e12 / fluid.capacity()));
  }

  /// Congestion control holds the queue for a NIC at its threshold.
  double backlog_at(LinkId id) {
    const NetworkConfig& config = idle_.config();
    const double backlog = links_[id].fluid.backlog();
    if (!config.congestion_control || idle_.topology().joins_switches(id)) return backlog;
    return std::min(backlog, static_cast<double>(config.congestion_threshold.count()));
  }

  /// What is queued beyond this would really be held back at its senders.
  Time longest_packet_queue(const FlowLink& link) const {
    const Bytes buffer = idle_.config().buffer_size;
    return buffer == Bytes::max() ? Time::max()
                                  : buffer * busy_inputs / Rate(link.fluid.capacity());
  }

  void begin(std::uint32_t channel) {
    Sender& sender = senders_[channel];
    sender.began = events_.now();
    const Bytes bytes = channels_.front(channel).bytes;
    if (is_short(bytes) && is_busy(injection_link(sender))) {
      queue_at_nic(channel);
    } else {
      begin_stage(channel, 0_B);
    }
  }

  FlowLink& injection_link(const Sender& sender) {
    return links_[idle_.topology().injection_link(sender.from)];
  }
  bool is_short(Bytes bytes) const {
    return has_queues_ && bytes > 0_B && bytes <= idle_.config().packet_size;
  }
  bool has_packets(const FlowLink& link) const { return link.fluid.packets_end() > events_.now(); }
  bool is_busy(const FlowLink& link) const { return link.fluid.flows() > 0 || has_packets(link); }

  void queue_at_nic(Channels::Id channel) {
    const Time left = queue_packet(idle_.topology().injection_link(senders_[channel].from),
                                   events_.now(), channels_.front(channel));
    events_.schedule(left, on_packet_left_, channel);
  }

  /// The packet joins the queues of all its other links at once, as of its first byte.
  void cross_as_packet(std::uint32_t channel) {
    Sender& sender = senders_[channel];
    const Bytes bytes = channels_.front(channel).bytes;
    const Time first_byte = events_.now() - bytes / Rate(injection_link(sender).fluid.capacity());
    const Route& route = router_.route_packet(sender.from, sender.to);
    for (const LinkId id : std::span(route).subspan(1)) {
      sender.through_queues =
          std::max(sender.through_queues, queue_packet(id, first_byte, channels_.front(channel)));
    }
    if (sender.through_queues - events_.now() > longest_packet_queue(injection_link(sender))) {
      links_.note_overflow(static_cast<double>(bytes.count()));
    }
    sender.latency = idle_.latency(route);
    deliver(channel);
  }

  Time queue_packet(LinkId id, Time arrival, const Channels::Entry& transfer) {
    FlowLink& link = links_[id];
    FluidLink& fluid = link.fluid;
    if (transfer.is_reported) link.carried += static_cast<double>(transfer.bytes.count());
    fluid.advance(events_.now());
    const double ahead = fluid.flows() == 0
                             ? 0
                             : std::max(backlog_at(id), fluid.round_of(idle_.config().packet_size));
    return fluid.queue_packet(arrival, transfer.bytes, ahead);
  }

  void begin_stage(Channels::Id channel, Bytes start) {
    Sender& sender = senders_[channel];
    const Bytes bytes = channels_.front(channel).bytes;
    const FlowRouter::Stage stage =
        router_.route_stage(sender.from, sender.to, bytes, start, shares_);
    sender.stage_end = stage.end;
    sender.latency = stage.latency;
    if (is_short(bytes) && std::ranges::any_of(shares_, [&](const LinkShare& share) {
          return has_packets(links_[share.link]);
        })) {
      queue_at_nic(channel);
      return;
    }
    if (start == 0_B && !sender.is_successor) meet_queues(sender, bytes);

    const auto stage_bytes = static_cast<double>((sender.stage_end - start).count());
    std::erase_if(shares_, [&](const LinkShare& share) {
      FlowLink& link = links_[share.link];
      if (channels_.front(channel).is_reported) link.carried += stage_bytes * share.fraction;
      return link.is_unlimited();
    });
    if (shares_.empty() || bytes == 0_B) {
      end_stage(channel);
      return;
    }
    sender.goal = next_goal(channel);
    sender.is_flowing = true;
    sharing_->start(channel, shares_, sender.goal - start, channels_.queued(channel) - sender.goal);
  }

  /// However large its share, a transfer cannot pass what is queued already.
  void meet_queues(Sender& sender, Bytes bytes) {
    for (const LinkShare& share : std::span(shares_).subspan(1)) {
      const Time wait = wait_at(share.link);
      if (wait == Time()) continue;
      const Time own = bytes.scaled(share.fraction) / Rate(links_[share.link].fluid.capacity());
      sender.through_queues = std::max(sender.through_queues, events_.now() + wait + own);
    }
  }

  Bytes next_goal(Channels::Id channel) {
    return std::min(senders_[channel].stage_end, channels_.next_milestone(channel));
  }

  void aim_from(Channels::Id channel, Bytes progress) {
    channels_.set_progress(channel, progress);
    const Bytes goal = next_goal(channel);
    sharing_->move_goal(channel, goal - std::exchange(senders_[channel].goal, goal));
  }

  void reach_goal(std::uint32_t channel) {
    Sender& sender = senders_[channel];
    if (sender.goal < sender.stage_end) {
      aim_from(channel, sender.goal);
      return;
    }
    const Time late = sharing_->stop(channel);
    sender.through_queues = std::max(sender.through_queues, events_.now() + late);
    sender.is_flowing = false;
    end_stage(channel);
  }

  void end_stage(Channels::Id channel) {
    const Bytes end = senders_[channel].stage_end;
    if (end == channels_.front(channel).bytes) {
      deliver(channel);
    } else {
      channels_.set_progress(channel, end);
      begin_stage(channel, end);
    }
  }

  void deliver(Channels::Id channel) {
    Sender& sender = senders_[channel];
    const Channels::Entry transfer = channels_.front(channel);
    if (channels_.pop(channel, sender.began + idle_.config().gap)) {
      sender.is_successor = true;
      events_.schedule(std::max(events_.now(), channels_.front(channel).earliest), on_begin_,
                       channel);
    }
    events_.schedule(std::max(events_.now(), sender.through_queues) + sender.latency,
                     transfer.on_delivered, transfer.token);
  }

  IdleNetwork idle_;
  EventQueue& events_;
  EventQueue::Handler on_begin_ = events_.add_handler<&FlowModel::begin>(this);
  EventQueue::Handler on_packet_left_ = events_.add_handler<&FlowModel::cross_as_packet>(this);
  FlowLinks links_{idle_};
  FlowRouter router_;
  /// Exact max-min sharing has none.
  bool has_queues_;
  std::unique_ptr<Sharing> sharing_;
  Channels channels_{events_};
  PagedArray<SerialResource> gates_{static_cast<std::size_t>(idle_.topology().nic_ids())};
  std::vector<Sender> senders_;
  std::vector<LinkShare> shares_;
};

}  // namespace

std::unique_ptr<LinkModel> make_flow_model(IdleNetwork idle, EventQueue& events,
                                           std::uint64_t seed) {
  return std::make_unique<FlowModel>(std::move(idle), events, seed);
}

}  // namespace tryst

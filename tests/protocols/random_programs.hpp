#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include "sim/random.hpp"
#include "tests/protocols/rig.hpp"

namespace tryst {

template <class T>
T pick(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random.below(choices.size())];
}

inline Rig random_rig(Random& random) {
  const auto cost = [&] { return Time(random.below(2) * random.below<std::int64_t>(900'000)); };
  const auto rate = [&] { return pick(random, {Rate(), Rate(3e9)}); };
  Rig rig;
  rig.ranks = 2 + random.below(5);
  rig.ranks_per_node = 1 + random.below(2);
  rig.network.model =
      pick(random, {NetworkModel::latency, NetworkModel::flow, NetworkModel::packet});
  rig.network.gap = cost();
  MpiConfig& mpi = rig.mpi;
  for (Time* time : {&mpi.send_overhead, &mpi.recv_overhead, &mpi.match_cost, &mpi.poll_cost,
                     &mpi.wakeup_jitter, &mpi.registration_cost, &mpi.thread_wakeup, &mpi.lock_cost,
                     &mpi.request_check_cost, &rig.nic.match_cost, &rig.shared_memory.latency}) {
    *time = cost();
  }
  for (Rate* bandwidth : {&mpi.copy_bandwidth, &mpi.pack_bandwidth, &mpi.reduce_bandwidth,
                          &rig.shared_memory.copy_bandwidth, &rig.shared_memory.memory_bandwidth}) {
    *bandwidth = rate();
  }
  mpi.long_protocol = static_cast<LongProtocol>(random.below(4));
  mpi.control_channel = static_cast<ControlChannel>(random.below(2));
  mpi.progress = static_cast<Progress>(random.below(2));
  mpi.waitall = static_cast<WaitallMethod>(random.below(3));
  mpi.eager_buffer = pick(random, {Bytes::max(), 1500_B});
  mpi.socket_buffer = pick(random, {0_B, 5000_B});
  mpi.fragment_size = rig.shared_memory.fragment_size = 3000_B;
  rig.shared_memory.copy = static_cast<CopyMethod>(random.below(2));
  rig.nic.matching = static_cast<NicMatching>(random.below(3));
  rig.nic.match_mode = static_cast<MatchMode>(random.below(3));
  // In hardware mode, a full list or overflow buffer may stall a correct program.
  const bool may_stall =
      rig.nic.matching == NicMatching::full && rig.nic.match_mode == MatchMode::hardware;
  rig.nic.list_size =
      may_stall ? unlimited_count : pick<std::int64_t>(random, {3, unlimited_count});
  rig.nic.overflow_buffer = may_stall ? Bytes::max() : pick(random, {Bytes::max(), 1200_B});
  rig.nic.offload_threshold = pick(random, {0_B, 500_B});
  rig.nic.force_threshold = 5000_B;
  rig.options.seed = random.bits();
  return rig;
}

/// Rounds in which each rank posts its sends and receives in a random order, and completes them in
/// a random way. Within a round, sizes grow in the order of sending, so a receiver can check that
/// the messages from one source with one tag reach its receives in order.
class RandomProgram {
 public:
  RandomProgram(Random& random, Rank ranks) : random_(random), pieces_(ranks, "local r, is_recv ") {
    for (int round = 0; round < 3; ++round) add_round();
  }

  std::string script() const { return std::string(check_order) + by_rank(pieces_); }

  std::int64_t messages = 0;
  Bytes bytes;

 private:
  static constexpr std::string_view check_order = R"(
    local function check(statuses, receives)
      local last, seen = {}, 0
      for _, i in ipairs(receives) do
        local status = statuses[i]
        local key = status.source * 10 + status.tag
        assert(status.bytes % 100 > (last[key] or 0), "a message overtook another")
        last[key] = status.bytes % 100
        seen = seen + status.bytes
      end
      return seen
    end
  )";

  void add_round() {
    const auto ranks = static_cast<Rank>(pieces_.size());
    std::vector<std::int64_t> incoming(ranks);
    std::vector<int> wildcards(ranks);
    for (int& shape : wildcards) shape = random_.below(6);
    for (std::string& piece : pieces_) piece += "r, is_recv = {}, {} ";

    for (int serial = 1; serial <= 30; ++serial) {
      const Rank source = random_.below(ranks);
      const Rank destination = random_.below(ranks);
      const int tag = random_.below(2);
      const int size = pick(random_, {0, 600, 1000, 9000}) + serial;
      pieces_[source] += fmt::format("{} r[#r + 1] = {}({}, {}, {}) ", pause(),
                                     pick(random_, {"isend", "isend", "issend", "ibsend"}),
                                     destination, size, tag);
      pieces_[destination] += fmt::format(
          "{} r[#r + 1] = irecv({}, {}, {}, {{ stride = {} }}) is_recv[#is_recv + 1] = #r ",
          pause(), wildcards[destination] % 3 == 1 ? "ANY_SOURCE" : std::to_string(source),
          wildcards[destination] == 0 ? pick(random_, {9100, 20000}) : 9100,
          wildcards[destination] / 2 == 2 ? "ANY_TAG" : std::to_string(tag),
          pick(random_, {1, 1, 1, 3}));
      incoming[destination] += size;
      ++messages;
      bytes += Bytes(size);
    }
    for (Rank rank = 0; rank < ranks; ++rank) {
      pieces_[rank] += fmt::format(
          "{} assert(check({}, is_recv) == {}) barrier({{ algorithm = 'linear' }}) ", pause(),
          pick(random_, {"waitall(r)", "poll_until(r, '7us')"}), incoming[rank]);
    }
    messages += 2 * (std::int64_t{ranks} - 1);
  }

  std::string pause() {
    return pick(random_,
                {"", "", "", "", "compute('3us')", "compute('20us', { poll_every = '3us' })",
                 "compute('9us', { helper_among = 2 })", "iprobe(ANY_SOURCE, ANY_TAG)",
                 "wait(compute('5us', { gpu = true }))"});
  }

  Random& random_;
  std::vector<std::string> pieces_;
};

}  // namespace tryst

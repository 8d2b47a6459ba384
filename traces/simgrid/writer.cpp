#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "traces/convert/flatten.hpp"
#include "traces/convert/linearise.hpp"
#include "traces/convert/losses.hpp"
#include "traces/files/output.hpp"
#include "traces/simgrid/collectives.hpp"
#include "traces/simgrid/simgrid.hpp"

namespace tryst::trace {
namespace {

class SimGridRank final : public FlatRank {
 public:
  SimGridRank(OutputFile& file, Rank rank, Rank ranks) : file_(file), rank_(rank), ranks_(ranks) {}

  void action(std::string_view text) { file_.write(fmt::format("{} {}\n", rank_, text)); }

  void step(const Step& step, std::optional<RequestSlot> slot) override {
    start(step, !slot);
    if (slot) messages_[*slot] = step;
  }

  /// The replay has no nonblocking collectives, so such a one runs where it is waited for.
  void schedule(std::vector<Stage> stages, std::optional<RequestSlot> slot) override {
    if (!slot) return run(stages);
    schedules_[*slot] = std::move(stages);
  }

  void wait(std::span<const RequestSlot> slots) override {
    std::vector<Step> messages;
    for (const RequestSlot slot : slots) {
      if (const auto stages = schedules_.extract(slot)) run(stages.mapped());
      if (const auto message = messages_.extract(slot)) messages.push_back(message.mapped());
    }
    await(messages);
  }

  /// A collective that names its algorithm, radix or segment keeps it by being written as its
  /// messages.
  bool collective(const CollectiveCall& call) override {
    if (!call.algorithm.empty() && call.algorithm != library_algorithm) return false;
    if (call.radix != 0 || call.segment != 0_B) return false;
    action(simgrid::format_collective(call, rank_, ranks_));
    return true;
  }

 private:
  static Rank peer_code(const Step& step) {
    return step.peer == any_source ? simgrid::any_source_code : step.peer;
  }
  static Tag tag_code(const Step& step) {
    return step.tag == any_tag ? simgrid::any_tag_code : step.tag;
  }

  void start(const Step& step, bool is_blocking) {
    if (!is_message(step)) {
      if (const std::int64_t flops = whole_nanoseconds(step.duration); flops > 0) {
        action(fmt::format("compute {}", flops));
      }
      return;
    }
    // SimGrid blocks in a receive of no bytes, to learn its size.
    const bool is_send = step.kind == Step::Kind::send;
    action(fmt::format("{}{} {} {} {}", is_blocking ? "" : "i", is_send ? "send" : "recv",
                       peer_code(step), tag_code(step),
                       std::max(step.bytes, is_send ? 0_B : 1_B).count()));
    if (!is_blocking) ++active_;
  }

  void await(const std::vector<Step>& messages) {
    active_ -= messages.size();
    if (active_ == 0 && messages.size() > 1)
      return action(fmt::format("waitall {}", messages.size()));
    for (const Step& step : messages) {
      const bool is_send = step.kind == Step::Kind::send;
      action(fmt::format("wait {} {} {}", is_send ? rank_ : peer_code(step),
                         is_send ? step.peer : rank_, tag_code(step)));
    }
  }

  void run(const std::vector<Stage>& stages) {
    for (const Stage& stage : stages) {
      linearise(
          stage, [&](std::uint32_t index) { start(stage.steps[index], false); },
          [&](std::span<const std::uint32_t> indexes) {
            std::vector<Step> messages;
            for (const std::uint32_t index : indexes) messages.push_back(stage.steps[index]);
            await(messages);
          });
    }
  }

  OutputFile& file_;
  Rank rank_;
  Rank ranks_;
  std::map<RequestSlot, Step> messages_;
  std::map<RequestSlot, std::vector<Stage>> schedules_;
  std::size_t active_ = 0;
};

}  // namespace

std::vector<std::string> write_simgrid(const Trace& trace, const std::filesystem::path& folder,
                                       const CollectiveModel& model) {
  Flattener flattener(trace, model);
  OutputFile index(folder / "index.txt");
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    const std::string name = fmt::format("rank{}.txt", rank);
    index.write(name + "\n");
    OutputFile file(folder / name);
    SimGridRank actions(file, rank, trace.size());
    actions.action("init");
    flattener.flatten(rank, actions);
    actions.action("finalize");
    file.close();
  }
  index.close();
  using enum Feature;
  return losses(trace, "SimGrid's replay",
                std::array{derived_type, synchronous_send, buffered_send, probe, polls, wildcard,
                           access, lock, nonblocking_collective});
}

}  // namespace tryst::trace

#include "traces/goal/writer.hpp"

#include <array>
#include <utility>

#include <fmt/format.h>

#include "traces/convert/flatten.hpp"
#include "traces/convert/linearise.hpp"
#include "traces/convert/losses.hpp"
#include "traces/files/output.hpp"

namespace tryst::trace {
namespace {

class GoalRank final : public FlatRank {
 public:
  explicit GoalRank(OutputFile& file) : file_(file) {}

  void step(const Step& step, std::optional<RequestSlot> slot) override {
    const Label label = add(step, before_next_);
    before_next_ = {{label, slot.has_value()}};
    if (slot) requests_[*slot] = {{label}};
  }

  void schedule(std::vector<Stage> stages, std::optional<RequestSlot> slot) override {
    Prerequisites last = before_next_ = joined(before_next_);
    for (const Stage& stage : stages) last = add_stage(stage, joined(last));
    (slot ? requests_[*slot] : before_next_) = std::move(last);
  }

  void wait(std::span<const RequestSlot> slots) override {
    for (const RequestSlot slot : slots) {
      const Prerequisites& steps = requests_[slot];
      before_next_.insert(before_next_.end(), steps.begin(), steps.end());
    }
  }

  /// LogGOPSim's converter cannot take a rank with no step.
  void finish() {
    if (last_label_ == 0) add({}, {});
  }

 private:
  using Label = std::uint64_t;

  struct Prerequisite {
    Label label = 0;
    bool on_start = false;
  };
  using Prerequisites = std::vector<Prerequisite>;

  Label add(const Step& step, const Prerequisites& prerequisites) {
    const Label label = ++last_label_;
    if (is_message(step)) {
      const bool is_send = step.kind == Step::Kind::send;
      file_.write(fmt::format("l{}: {} {}b {} {} tag {}\n", label, is_send ? "send" : "recv",
                              step.bytes.count(), is_send ? "to" : "from", step.peer, step.tag));
    } else {
      file_.write(fmt::format("l{}: calc {}\n", label, whole_nanoseconds(step.duration)));
    }
    for (const Prerequisite& before : prerequisites) require(label, before);
    return label;
  }

  void require(Label after, Prerequisite before) {
    file_.write(
        fmt::format("l{} {}requires l{}\n", after, before.on_start ? "i" : "", before.label));
  }

  /// One step in place of many, so that the dependencies between two stages are not all pairs.
  Prerequisites joined(const Prerequisites& steps) {
    return steps.size() > 1 ? Prerequisites{{add({}, steps)}} : steps;
  }

  /// GOAL gives no order to steps that are free together, so each starts after the one before.
  Prerequisites add_stage(const Stage& stage, Prerequisites before) {
    std::vector<bool> is_dependent(stage.steps.size());
    for (const Dependency& dependency : stage.dependencies) is_dependent[dependency.after] = true;
    Prerequisites all;
    for (std::size_t i = 0; i < stage.steps.size(); ++i) {
      all.push_back({add(stage.steps[i], is_dependent[i] ? Prerequisites() : before)});
      if (!is_dependent[i]) before = {{all.back().label, true}};
    }
    for (const Dependency& dependency : stage.dependencies) {
      require(all[dependency.after].label, {all[dependency.before].label, dependency.on_start});
    }
    return all;
  }

  OutputFile& file_;
  Label last_label_ = 0;
  Prerequisites before_next_;
  std::map<RequestSlot, Prerequisites> requests_;
};

}  // namespace

std::vector<std::string> write_goal(const Trace& trace, const std::filesystem::path& file,
                                    const CollectiveModel& model) {
  OutputFile output(file);
  Flattener flattener(trace, model);
  output.write(fmt::format("num_ranks {}\n", trace.size()));
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    output.write(fmt::format("\nrank {} {{\n", rank));
    GoalRank steps(output);
    flattener.flatten(rank, steps);
    steps.finish();
    output.write("}\n");
  }
  output.close();
  using enum Feature;
  return losses(trace, "GOAL",
                std::array{derived_type, synchronous_send, buffered_send, probe, polls, wildcard,
                           access, lock});
}

}  // namespace tryst::trace

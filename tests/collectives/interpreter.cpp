#include "tests/collectives/interpreter.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <span>
#include <stdexcept>
#include <tuple>

#include "sim/random.hpp"

namespace tryst {
namespace {

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

using Lanes = std::vector<std::vector<Schedule>>;

class Interpreter {
 public:
  /// `lanes` has the schedules that each rank runs side by side.
  Interpreter(const TestWorld& world, Lanes lanes, std::vector<RankState>& states,
              bool buffers_sends)
      : states_(states), buffers_sends_(buffers_sends) {
    for (Rank rank = 0; rank < world.comm.size(); ++rank) {
      for (Schedule& schedule : lanes[rank]) {
        runnable_.push_back(runs_.size());
        runs_.push_back({rank, std::move(schedule)});
      }
      nodes_.insert(world.localities[rank].node);
      states_[rank].heard_from = std::uint64_t{1} << rank;
    }
  }

  void run(std::uint64_t seed) {
    Random random(seed);
    while (!runnable_.empty()) {
      std::swap(runnable_[random.below(runnable_.size())], runnable_.back());
      const std::size_t lane = runnable_.back();
      runnable_.pop_back();
      advance(lane);
    }
    require(std::ranges::none_of(runs_, &Run::stage), "deadlock");
    for (const auto& [key, channel] : channels_) require(channel.sends.empty(), "a stray send");
  }

 private:
  enum class Progress : std::uint8_t { waiting, started, finished };

  struct Run {
    Rank rank = 0;
    Schedule schedule;
    const Stage* stage = nullptr;
    std::vector<Progress> steps;
    std::size_t unfinished = 0;
  };

  struct Posted {
    std::size_t lane = 0;
    std::size_t step = 0;
    std::uint64_t heard_from = 0;
    Symbols data;
  };

  struct Channel {
    std::deque<Posted> sends;
    std::deque<Posted> receives;
  };

  /// In the switches.
  struct Sum {
    std::vector<std::pair<std::size_t, std::size_t>> steps;
    std::uint64_t heard_from = 0;
    Symbols data;
  };

  void advance(std::size_t lane) {
    Run& run = runs_[lane];
    if (run.unfinished == 0) {
      run.stage = run.schedule.next();
      if (!run.stage) return;
      run.unfinished = run.stage->steps.size();
      run.steps.assign(run.unfinished, Progress::waiting);
    }
    for (std::size_t i = 0; i < run.steps.size(); ++i) {
      const auto blocks = [&](const Dependency& dependency) {
        return dependency.after == i && run.steps[dependency.before] != Progress::finished;
      };
      if (run.steps[i] == Progress::waiting &&
          std::ranges::none_of(run.stage->dependencies, blocks)) {
        start(lane, i);
      }
    }
  }

  void start(std::size_t lane, std::size_t index) {
    const Rank rank = runs_[lane].rank;
    runs_[lane].steps[index] = Progress::started;
    const Step& step = runs_[lane].stage->steps[index];
    if (step.kind == Step::Kind::copy || step.kind == Step::Kind::reduce) {
      combine(rank, step);
      finish(lane, index);
      return;
    }
    if (step.kind == Step::Kind::aggregate) {
      aggregate(lane, index);
      return;
    }
    require(step.peer >= 0 && step.peer < std::ssize(states_) && step.peer != rank, "a wrong peer");
    if (step.kind == Step::Kind::send) {
      const std::span<const Symbol> data = read(rank, step);
      channels_[{rank, step.peer, step.tag}].sends.push_back(
          {lane, index, states_[rank].heard_from, {data.begin(), data.end()}});
      if (buffers_sends_) finish(lane, index);
      match(rank, step.peer, step.tag);
    } else {
      std::ranges::fill(writable(rank, step), Symbol{});
      channels_[{step.peer, rank, step.tag}].receives.push_back({lane, index});
      match(step.peer, rank, step.tag);
    }
  }

  void combine(Rank rank, const Step& step) {
    const std::span<const Symbol> from = read(rank, step);
    const std::span<Symbol> to = writable(rank, step);
    require(step.from.buffer != step.to.buffer ||
                std::abs(step.from.offset - step.to.offset) >= step.bytes.count(),
            "overlapping operands");
    for (std::size_t i = 0; i < to.size(); ++i) {
      if (step.kind == Step::Kind::copy) {
        to[i] = from[i];
        continue;
      }
      require(to[i].ranks != 0 && to[i].name == from[i].name, "a sum of different elements");
      require((to[i].ranks & from[i].ranks) == 0, "a rank counted twice");
      to[i].ranks |= from[i].ranks;
    }
  }

  void aggregate(std::size_t lane, std::size_t index) {
    const Rank rank = runs_[lane].rank;
    const Step& step = runs_[lane].stage->steps[index];
    Sum& sum = sums_[step.tag];
    const std::span<const Symbol> data = read(rank, step);
    if (sum.steps.empty()) sum.data.resize(data.size());
    require(sum.data.size() == data.size(), "operands of different sizes");
    for (std::size_t i = 0; i < data.size(); ++i) {
      require(sum.steps.empty() || sum.data[i].name == data[i].name, "a sum of different elements");
      require((sum.data[i].ranks & data[i].ranks) == 0, "a rank counted twice");
      sum.data[i] = {sum.data[i].ranks | data[i].ranks, data[i].name};
    }
    sum.heard_from |= states_[rank].heard_from;
    sum.steps.emplace_back(lane, index);
    if (sum.steps.size() < nodes_.size()) return;
    for (const auto& [member, its_step] : sum.steps) {
      const Run& run = runs_[member];
      std::ranges::copy(sum.data, writable(run.rank, run.stage->steps[its_step]).begin());
      states_[run.rank].heard_from |= sum.heard_from;
      finish(member, its_step);
    }
  }

  void match(Rank source, Rank destination, Tag tag) {
    auto& [sends, receives] = channels_[{source, destination, tag}];
    if (sends.empty() || receives.empty()) return;
    const Posted& send = sends.front();
    const Posted& receive = receives.front();
    const std::span<Symbol> to =
        writable(destination, runs_[receive.lane].stage->steps[receive.step]);
    require(to.size() == send.data.size(), "a receive of another size than its send");
    require(
        buffers_sends_ ||
            std::ranges::equal(send.data, read(source, runs_[send.lane].stage->steps[send.step])),
        "a buffer changed during its send");
    require(std::ranges::none_of(to, &Symbol::ranks), "a buffer written during its receive");
    std::ranges::copy(send.data, to.begin());
    states_[destination].heard_from |= send.heard_from;
    if (!buffers_sends_) finish(send.lane, send.step);
    finish(receive.lane, receive.step);
    sends.pop_front();
    receives.pop_front();
  }

  void finish(std::size_t lane, std::size_t index) {
    Run& run = runs_[lane];
    run.steps[index] = Progress::finished;
    if (--run.unfinished == 0 || !run.stage->dependencies.empty()) runnable_.push_back(lane);
  }

  std::span<Symbol> at(Rank rank, Place place, Bytes bytes) {
    RankState& state = states_[rank];
    Symbols& buffer = place.buffer == Buffer::input    ? state.input
                      : place.buffer == Buffer::output ? state.output
                                                       : state.scratch;
    // A kernel's scratch is the buffers of its connections, and no call sizes it.
    if (buffers_sends_ && place.buffer == Buffer::scratch) {
      Symbols& slot = state.slots[place.offset];
      slot.resize(std::max<std::size_t>(slot.size(), bytes.count()));
      return std::span(slot).first(bytes.count());
    }
    require(bytes >= 0_B && place.offset + bytes.count() <= std::ssize(buffer), "outside a buffer");
    return std::span(buffer).subspan(place.offset, bytes.count());
  }

  std::span<const Symbol> read(Rank rank, const Step& step) {
    const std::span<const Symbol> data = at(rank, step.from, step.bytes);
    require(std::ranges::all_of(data, &Symbol::ranks), "bytes read before they were written");
    return data;
  }

  std::span<Symbol> writable(Rank rank, const Step& step) {
    require(step.to.buffer != Buffer::input, "a write to the input");
    return at(rank, step.to, step.bytes);
  }

  std::vector<RankState>& states_;
  bool buffers_sends_;
  std::vector<Run> runs_;
  std::vector<std::size_t> runnable_;
  std::map<std::tuple<Rank, Rank, Tag>, Channel> channels_;
  std::set<std::int32_t> nodes_;
  std::map<Tag, Sum> sums_;
};

}  // namespace

void interpret(TestWorld& world, const Calls& calls, std::vector<RankState>& states,
               std::uint64_t seed) {
  Lanes lanes(states.size());
  for (Rank rank = 0; rank < world.comm.size(); ++rank) {
    const BufferSizes sizes = world.planner.buffer_sizes(calls[rank], world.comm, rank);
    require(std::ssize(states[rank].input) == sizes.input.count(), "a wrong size of input");
    require(std::ssize(states[rank].output) <= sizes.output.count(), "a wrong size of output");
    states[rank].output.resize(sizes.output.count());
    states[rank].scratch.resize(sizes.scratch.count());
    lanes[rank].push_back(world.planner.plan(calls[rank], world.comm, rank));
  }
  Interpreter(world, std::move(lanes), states, false).run(seed);
}

void interpret_kernels(const TestWorld& world, nccl::KernelPlanner& planner, const Calls& calls,
                       std::vector<RankState>& states, std::uint64_t seed) {
  Lanes lanes;
  for (Rank rank = 0; rank < world.comm.size(); ++rank) {
    states[rank].output.resize(user_buffer_sizes(calls[rank], world.comm, rank).output.count());
    lanes.push_back(planner.plan(calls[rank], world.comm, rank).lanes);
  }
  Interpreter(world, std::move(lanes), states, true).run(seed);
}

}  // namespace tryst

#include "collectives/planner.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "collectives/selection/selection.hpp"
#include "collectives/selection/selector.hpp"
#include "collectives/shapes/graph.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

using Starts = std::shared_ptr<const std::vector<Bytes>>;

bool takes_sizes(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == gatherv || kind == scatterv || kind == allgatherv || kind == alltoallv ||
         kind == reduce_scatter;
}

void check_list(const CollectiveCall& call, const std::vector<Bytes>& sizes, Rank ranks) {
  if (std::ssize(sizes) != ranks) {
    throw InputError(fmt::format("{} has {} for {}", name_of(call.kind),
                                 counted(std::ssize(sizes), "size"), counted(ranks, "rank")));
  }
}

void check_call(const CollectiveCall& call, Rank ranks, Rank rank) {
  const std::string_view name = name_of(call.kind);
  if (has_root(call.kind) && (call.root < 0 || call.root >= ranks)) {
    throw InputError(fmt::format("the root of {} is {}, but there are {}", name, call.root,
                                 counted(ranks, "rank")));
  }
  if (call.element_size <= 0_B) throw InputError("element_size must be at least 1 B");
  if (call.radix < 0) throw InputError(fmt::format("k is {}, and must be positive", call.radix));
  if (call.sizes.empty() || !takes_sizes(call.kind)) return;
  check_list(call, call.sizes, ranks);
  if (call.kind != CollectiveKind::alltoallv) return;
  check_list(call, call.receive_sizes, ranks);
  if (call.sizes[rank] != call.receive_sizes[rank]) {
    throw InputError(fmt::format("alltoallv sends {} to its own rank, but expects {}",
                                 to_exact_string(call.sizes[rank]),
                                 to_exact_string(call.receive_sizes[rank])));
  }
}

void append_starts(std::vector<Bytes>& starts, const std::vector<Bytes>& sizes) {
  starts.emplace_back();
  for (const Bytes size : sizes) starts.push_back(starts.back() + size);
}

Schedule keeping_alive(Starts starts, Schedule schedule) {
  const Starts kept = std::move(starts);
  co_yield std::move(schedule);
}

}  // namespace

struct Planner::State {
  State(const CollectiveConfig& config, std::span<const Locality> where, coll::Selection selection)
      : localities(where),
        own(config.own),
        switches(config.switches),
        selector(std::move(selection.table)) {
    if (selection.nonblocking) nonblocking_selector.emplace(std::move(*selection.nonblocking));
    if (config.gpu_selection) {
      gpu_selector.emplace(located({"gpu_mpi.selection"}, [&] {
        return coll::load_selection(
                   {.selection = *config.gpu_selection, .variables = config.variables})
            .table;
      }));
    }
  }

  coll::Selector& selector_of(Form form, DataPath path) {
    if (path == DataPath::gpu && gpu_selector) return *gpu_selector;
    return nonblocking_selector && form != Form::blocking ? *nonblocking_selector : selector;
  }

  coll::Context& context_of(const Communicator& comm, coll::Selector& chooser) {
    return contexts.try_emplace({comm.id(), &comm, &chooser}, chooser, comm, localities, switches)
        .first->second;
  }

  const coll::Algorithm* named_in(const CollectiveCall& call) {
    if (call.algorithm.empty() || call.algorithm == library_algorithm) return nullptr;
    const coll::Algorithm*& last = last_named[static_cast<std::size_t>(call.kind)];
    if (!last || last->name != call.algorithm)
      last = &coll::find_algorithm(call.kind, call.algorithm);
    return last;
  }

  /// Ranks that give the same sizes share one list.
  const Starts& starts_of(const CollectiveCall& call) {
    std::vector<Bytes> starts;
    starts.reserve(call.sizes.size() + call.receive_sizes.size() + 2);
    append_starts(starts, call.sizes);
    append_starts(starts, call.receive_sizes);
    if (!last_starts || *last_starts != starts) {
      last_starts = std::make_shared<const std::vector<Bytes>>(std::move(starts));
    }
    return last_starts;
  }

  std::span<const Locality> localities;
  std::vector<OwnAlgorithm> own;
  SwitchReductionConfig switches;
  coll::Selector selector;
  std::optional<coll::Selector> nonblocking_selector;
  std::optional<coll::Selector> gpu_selector;
  std::map<std::tuple<CommId, const Communicator*, const coll::Selector*>, coll::Context> contexts;
  std::array<const coll::Algorithm*, collective_names.size()> last_named{};
  Starts last_starts;
};

Planner::Planner(const CollectiveConfig& config, std::span<const Locality> localities)
    : state_(std::make_unique<State>(config, localities, coll::load_selection(config))) {}

Planner::~Planner() = default;

Schedule Planner::plan(const CollectiveCall& call, const Communicator& comm, Rank rank, Form form) {
  check_call(call, comm.size(), rank);
  for (const OwnAlgorithm& own : state_->own) {
    if (own.kind == call.kind && own.name == call.algorithm)
      return own.generate(call, rank, comm.size());
  }
  const coll::Algorithm* named = state_->named_in(call);
  coll::Selector& selector = state_->selector_of(form, call.path);
  coll::Task task{.context = &state_->context_of(comm, selector),
                  .rank = rank,
                  .ranks = comm.size(),
                  .root = has_root(call.kind) ? call.root : 0,
                  .radix = call.radix,
                  .size = call.kind == CollectiveKind::barrier ? 0_B : call.size,
                  .element = call.element_size,
                  .segment = call.segment};
  if (call.sizes.empty() || !takes_sizes(call.kind)) {
    return selector.plan(call.kind, named, task);
  }
  const Starts& starts = state_->starts_of(call);
  task.starts = starts->data();
  return keeping_alive(starts, selector.plan(call.kind, named, task));
}

BufferSizes Planner::buffer_sizes(const CollectiveCall& call, const Communicator& comm, Rank rank) {
  Schedule schedule = plan(call, comm, rank);
  BufferSizes sizes = user_buffer_sizes(call, comm, rank);
  const auto cover = [&](Place place, Bytes bytes) {
    if (place.buffer != Buffer::scratch) return;
    sizes.scratch = std::max(sizes.scratch, Bytes(place.offset) + bytes);
  };
  while (const Stage* stage = schedule.next()) {
    for (const Step& step : stage->steps) {
      if (step.kind != Step::Kind::recv) cover(step.from, step.bytes);
      if (step.kind != Step::Kind::send) cover(step.to, step.bytes);
    }
  }
  return sizes;
}

bool Planner::uses_switches(const CollectiveCall& call, const Communicator& comm, Form form) {
  if (!state_->switches.is_on()) return false;
  Schedule schedule = plan(call, comm, has_root(call.kind) ? call.root : 0, form);
  while (const Stage* stage = schedule.next()) {
    if (std::ranges::count(stage->steps, Step::Kind::aggregate, &Step::kind) > 0) return true;
  }
  return false;
}

std::vector<AlgorithmChoice> Planner::choices() const {
  std::vector<AlgorithmChoice> choices = state_->selector.choices();
  if (state_->nonblocking_selector)
    std::ranges::move(state_->nonblocking_selector->choices(), std::back_inserter(choices));
  if (state_->gpu_selector)
    std::ranges::move(state_->gpu_selector->choices(), std::back_inserter(choices));
  return choices;
}

}  // namespace tryst

#include "study/call_mix.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <span>
#include <utility>

namespace tryst {
namespace {

constexpr std::size_t index_of_kind(std::string_view kind) {
  return collective_names.size() +
         (std::ranges::find(call_kind::others, kind) - call_kind::others.begin());
}

constexpr std::array<std::string_view, 3> path_suffixes{"", "/gpu", "/nccl"};

constexpr std::size_t index_on(DataPath path, std::size_t kind) {
  return static_cast<std::size_t>(path) * CallMix::kinds + kind;
}

struct WeighedCall {
  std::size_t kind = 0;
  double weight = 0;
};

/// In latencies, of which one is worth about 8 KiB on most networks.
double weight_of(double steps, double bytes) { return steps + std::floor(bytes / 8192); }

double weight_of(Bytes message) { return weight_of(1, static_cast<double>(message.count())); }

double weight_of(const CollectiveCall& call, Rank ranks) {
  using enum CollectiveKind;
  if (ranks == 1) return 0;
  const bool has_one_vector = call.kind == bcast || call.kind == reduce || call.kind == allreduce ||
                              call.kind == scan || call.kind == exscan ||
                              call.kind == neighbor_alltoallv;
  double bytes = static_cast<double>(call.size.count()) * (has_one_vector ? 1 : ranks);
  for (const Bytes block : call.sizes) bytes += static_cast<double>(block.count());
  return weight_of(std::bit_width(static_cast<std::uint32_t>(ranks - 1)), bytes);
}

class WeighingProgram final : public Program {
 public:
  WeighingProgram(std::unique_ptr<Program> program, RunContext context, std::string region,
                  std::vector<CallMix>& by_shard)
      : program_(std::move(program)),
        context_(std::move(context)),
        region_(std::move(region)),
        is_inside_(region_.empty() ? 0 : (*context_.communicators)[CommId::world].size()),
        by_shard_(by_shard),
        persistent_(context_.shards) {
    by_shard_.assign(context_.shards, {});
  }

  void next(Rank rank, Batch& batch) override {
    program_->next(rank, batch);
    weigh(rank, batch);
  }
  std::optional<std::uint64_t> fingerprint(Rank rank) override {
    return program_->fingerprint(rank);
  }
  void drop(Rank rank) override { program_->drop(rank); }
  std::vector<std::string> warnings() const override { return program_->warnings(); }

 private:
  void weigh(Rank rank, const Batch& batch) {
    constexpr std::size_t point_to_point = index_of_kind(call_kind::point_to_point);
    constexpr std::size_t threaded = index_of_kind(call_kind::threaded);
    constexpr std::size_t one_sided = index_of_kind(call_kind::one_sided);
    const int shard = context_.shard_of(rank);
    const auto count = [&](WeighedCall call) { add_if_inside(rank, shard, call); };
    const auto add = [&](const auto& call, WeighedCall weight) {
      if (call.form == Form::persistent) {
        persistent_[shard][{rank, call.request}] = weight;
      } else {
        count(weight);
      }
    };

    std::int32_t threads = 0;
    for (const Operation& operation : batch.operations) {
      const auto* any = &operation.call;
      if (const auto* send = std::get_if<op::Send>(any)) {
        add(*send, {index_on(send->path, threads > 0 ? threaded : point_to_point),
                    send->peer == no_peer ? 0 : weight_of(send->bytes)});
      } else if (const auto* collective = std::get_if<op::Collective>(any)) {
        add(*collective, weighed(*collective));
      } else if (const auto* access = std::get_if<op::Access>(any)) {
        count({index_on(path_of(operation), one_sided), weight_of(access->bytes)});
      } else if (const auto* run = std::get_if<op::RunStage>(any)) {
        count({point_to_point, weight_of_sends(*run->stage)});
      } else if (const auto* start = std::get_if<op::Start>(any)) {
        weigh_started(rank, shard, batch.slots(start->requests));
      } else if (const auto* freed = std::get_if<op::FreeRequest>(any)) {
        persistent_[shard].erase({rank, freed->request});
      } else if (const auto* fork = std::get_if<op::Fork>(any)) {
        threads = fork->threads;
      } else if (std::holds_alternative<op::EndThread>(*any)) {
        --threads;
      } else if (const auto* region = std::get_if<op::Region>(any);
                 region && *region->name == region_) {
        is_inside_[rank] = region->opens ? 1 : 0;
      }
    }
  }

  WeighedCall weighed(const op::Collective& collective) const {
    constexpr std::size_t nonblocking = index_of_kind(call_kind::nonblocking_collective);
    const CollectiveCall& call = *collective.call;
    // NCCL runs the same kernel whether or not the rank waits for it.
    const bool is_plain = collective.form == Form::blocking || call.path == DataPath::nccl;
    return {index_on(call.path, is_plain ? static_cast<std::size_t>(call.kind) : nonblocking),
            weight_of(call, (*context_.communicators)[collective.comm].size())};
  }

  void add_if_inside(Rank rank, int shard, WeighedCall call) {
    if (region_.empty() || is_inside_[rank] != 0)
      by_shard_[shard].weights[call.kind] += call.weight;
  }

  static double weight_of_sends(const Stage& stage) {
    double weight = 0;
    for (const Step& step : stage.steps) {
      if (step.kind == Step::Kind::send) weight += weight_of(step.bytes);
    }
    return weight;
  }

  void weigh_started(Rank rank, int shard, std::span<const RequestSlot> slots) {
    for (const RequestSlot slot : slots) {
      const auto found = persistent_[shard].find({rank, slot});
      // A receive weighs nothing.
      if (found == persistent_[shard].end()) continue;
      add_if_inside(rank, shard, found->second);
    }
  }

  std::unique_ptr<Program> program_;
  RunContext context_;
  std::string region_;
  /// A byte for each rank, since threads may set neighbours at once.
  std::vector<std::uint8_t> is_inside_;
  std::vector<CallMix>& by_shard_;
  std::vector<std::map<std::pair<Rank, RequestSlot>, WeighedCall>> persistent_;
};

}  // namespace

std::string on_path(std::string_view name, DataPath path) {
  return std::string(name).append(path_suffixes[static_cast<std::size_t>(path)]);
}

std::pair<std::string_view, DataPath> without_path(std::string_view name) {
  for (const DataPath path : {DataPath::gpu, DataPath::nccl}) {
    const std::string_view suffix = path_suffixes[static_cast<std::size_t>(path)];
    const std::string_view rest =
        name.substr(0, name.size() - std::min(name.size(), suffix.size()));
    // A script that is named so is "./gpu".
    if (name.ends_with(suffix) && rest != ".") return {rest, path};
  }
  return {name, DataPath::host};
}

std::vector<std::string> CallMix::main_kinds() const {
  const double all = std::reduce(weights.begin(), weights.end());
  std::multimap<double, std::string, std::greater<>> heavy;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0 || 20 * weights[i] < all) continue;
    const std::size_t kind = i % kinds;
    heavy.emplace(weights[i], on_path(kind < collective_names.size()
                                          ? collective_names[kind]
                                          : call_kind::others[kind - collective_names.size()],
                                      static_cast<DataPath>(i / kinds)));
  }
  std::vector<std::string> names;
  names.reserve(heavy.size());
  for (const auto& [weight, name] : heavy) names.push_back(name);
  return names;
}

bool CallMix::uses(DataPath path) const {
  return std::ranges::any_of(std::span(weights).subspan(index_on(path, 0), kinds),
                             [](double weight) { return weight > 0; });
}

Workload CallScales::weighing(Workload workload) {
  workload.start = [start = workload.start, region = workload.region,
                    this](const RunContext& context) {
    return std::make_unique<WeighingProgram>(start(context), context, region, by_shard_);
  };
  return workload;
}

CallMix CallScales::total() const {
  CallMix sum;
  for (const CallMix& part : by_shard_)
    std::ranges::transform(sum.weights, part.weights, sum.weights.begin(), std::plus());
  return sum;
}

}  // namespace tryst

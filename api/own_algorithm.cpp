#include "api/own_algorithm.hpp"

#include <utility>

#include <fmt/format.h>

#include "collectives/registry/registry.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

class StageWriter final : public api::Steps {
 public:
  StageWriter(const CollectiveCall& call, Rank rank, Rank ranks)
      : call_(call), rank_(rank), ranks_(ranks) {}

  int rank() const override { return rank_; }
  int ranks() const override { return ranks_; }
  int root() const override { return call_.root; }
  std::int64_t bytes() const override { return call_.size.count(); }

  void isend(int peer, std::int64_t bytes) override {
    stages_.back().send(member(peer), {}, size(bytes));
  }
  void irecv(int peer, std::int64_t bytes) override {
    stages_.back().recv(member(peer), {}, size(bytes));
  }
  void reduce(std::int64_t bytes) override { stages_.back().reduce({}, {}, size(bytes)); }
  void wait_all() override { stages_.emplace_back(); }

  std::vector<Stage> take_stages() { return std::move(stages_); }

 private:
  Rank member(int peer) const {
    if (peer >= 0 && peer < ranks_) return peer;
    throw InputError(fmt::format("{} gives rank {} the peer {}, but there are {}", call_.algorithm,
                                 rank_, peer, counted(ranks_, "rank")));
  }

  Bytes size(std::int64_t bytes) const {
    if (bytes >= 0) return Bytes(bytes);
    throw InputError(fmt::format("{} gives rank {} a step of {} B", call_.algorithm, rank_, bytes));
  }

  const CollectiveCall& call_;
  Rank rank_;
  Rank ranks_;
  std::vector<Stage> stages_ = std::vector<Stage>(1);
};

Schedule in_turn(std::vector<Stage> stages) {
  for (const Stage& stage : stages) co_yield stage;
}

}  // namespace

OwnAlgorithm make_own_algorithm(const api::Algorithm& algorithm) {
  return {coll::find_collective(algorithm.collective), algorithm.name,
          [write = algorithm.write](const CollectiveCall& call, Rank rank, Rank ranks) {
            if (!call.sizes.empty()) {
              throw InputError(fmt::format("{} takes one size, not a list", call.algorithm));
            }
            StageWriter steps(call, rank, ranks);
            write(steps);
            return in_turn(steps.take_stages());
          }};
}

}  // namespace tryst

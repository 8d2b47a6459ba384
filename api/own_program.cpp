#include "api/own_program.hpp"

#include <utility>

#include <fmt/format.h>

#include "collectives/registry/registry.hpp"
#include "sim/error.hpp"

namespace tryst {
namespace {

/// A call's line is its number among its rank's.
class BatchWriter final : public api::Calls {
 public:
  BatchWriter(Rank rank, Rank ranks, Batch& batch) : rank_(rank), ranks_(ranks), batch_(batch) {}

  int rank() const override { return rank_; }
  int ranks() const override { return ranks_; }

  void compute(double seconds) override {
    require(seconds >= 0, "the time", seconds);
    add(op::Compute{Time::from_seconds(seconds)});
  }
  void isend(int peer, std::int64_t bytes, int tag) override {
    add(op::Send{message(peer, bytes, tag, 0)});
  }
  void irecv(int peer, std::int64_t bytes, int tag) override {
    add(op::Recv{message(peer, bytes, tag, any_source)});
  }

  void wait_all() override {
    if (open_ == 0) return;
    add(op::Wait{{static_cast<std::uint32_t>(batch_.requests.size()), open_}});
    for (RequestSlot slot = 0; slot < open_; ++slot) batch_.requests.push_back(slot);
    open_ = 0;
  }

  void collective(const std::string& name, std::int64_t bytes, int root) override {
    require(bytes >= 0, "the size", bytes);
    const CollectiveKind kind = coll::find_collective(name);
    require(!name_of(kind).ends_with('v'), "the collective", name);
    add(op::Collective{std::make_shared<CollectiveCall>(CollectiveCall{kind, root, Bytes(bytes)})});
  }

 private:
  op::PointToPoint message(int peer, std::int64_t bytes, int tag, int least) {
    require(peer >= least && peer < ranks_, "the peer", peer);
    require(tag >= least, "the tag", tag);
    require(bytes >= 0, "the size", bytes);
    op::PointToPoint call;
    call.bytes = Bytes(bytes);
    call.peer = peer;
    call.tag = tag;
    call.request = open_++;
    call.form = Form::nonblocking;
    return call;
  }

  void require(bool is_valid, std::string_view what, const auto& value) const {
    if (!is_valid) throw InputError(fmt::format("rank {} cannot have {} {}", rank_, what, value));
  }

  void add(auto call) {
    batch_.operations.push_back(
        {std::move(call), static_cast<std::uint32_t>(batch_.operations.size() + 1)});
  }

  Rank rank_;
  Rank ranks_;
  Batch& batch_;
  std::uint32_t open_ = 0;
};

class OwnProgram final : public Program {
 public:
  OwnProgram(std::string name, api::Program write, Rank ranks)
      : name_(std::move(name)), write_(std::move(write)), ranks_(ranks) {}

  void next(Rank rank, Batch& batch) override {
    batch = {.is_last = true};
    BatchWriter calls(rank, ranks_, batch);
    located({name_}, [&] { write_(calls); });
    calls.wait_all();
  }

 private:
  std::string name_;
  api::Program write_;
  Rank ranks_;
};

}  // namespace

Workload make_own_workload(const std::string& name, const api::Program& program) {
  const std::string file = name.empty() ? "program" : name;
  return {.file = file,
          .start =
              [file, program](const RunContext& context) {
                return std::make_unique<OwnProgram>(file, program,
                                                    (*context.communicators)[CommId::world].size());
              },
          .lines_repeat = false};
}

}  // namespace tryst

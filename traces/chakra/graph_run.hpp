#pragma once

#include <deque>
#include <map>
#include <set>

#include "traces/chakra/groups.hpp"
#include "workload/program.hpp"

namespace tryst::chakra {

/// A trace that is ready to run.
struct Execution {
  std::vector<Graph> graphs;
  Groups groups{graphs};
  DataPath path = DataPath::nccl;
  double compute_scale = 1;
};

/// One rank's way through its graph. The CPU takes its nodes one at a time, and between them starts
/// all other nodes that have become free.
class GraphRun {
 public:
  GraphRun(const Execution& execution, const Communicators& communicators, Rank rank);

  /// As Program::next.
  void next(Batch& batch);

 private:
  struct Started {
    std::uint32_t node = 0;
    RequestSlot slot = 0;
  };

  void create_next_group(Batch& batch);
  /// Tells whether any node has finished.
  bool read_answers(const Batch& batch);
  void start_free_nodes(Batch& batch);
  Operation operation_for(const Node& node, RequestSlot slot) const;
  CommId communicator_of(const std::string& group) const;
  void ask_for_completions(Batch& batch, bool blocks);
  void mark_free(std::uint32_t node);
  void release(std::uint32_t node, bool at_start);

  const Execution& execution_;
  const Communicators& communicators_;
  Rank rank_;
  std::size_t graph_;
  const std::vector<Node>& nodes_;
  std::size_t rounds_done_ = 0;
  std::map<std::string, CommId> groups_;
  std::vector<std::uint32_t> unmet_;
  /// Free nodes that will keep the CPU busy, and the others.
  std::set<std::uint32_t> for_cpu_;
  std::set<std::uint32_t> to_start_;
  /// Under way: the GPU's kernels in the order in which they will end, and the calls.
  std::deque<Started> kernels_;
  std::vector<Started> calls_;
  std::vector<RequestSlot> spare_slots_;
  RequestSlot slots_made_ = 0;
};

}  // namespace tryst::chakra

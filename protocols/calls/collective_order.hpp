#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "protocols/core/agent.hpp"
#include "protocols/core/envelope.hpp"
#include "protocols/core/ids.hpp"
#include "sim/flat_map.hpp"
#include "workload/operation.hpp"

namespace tryst {

/// Pairs up the ranks' collective calls, the nth on a communicator with the nth, and checks that
/// they agree.
class CollectiveOrder {
 public:
  explicit CollectiveOrder(Engine& engine) : engine_(engine) {}

  /// The context of the call's messages. `purpose` names a call that only uses a collective, such
  /// as a fence.
  Context join(const Agent& agent, const op::Collective& call, std::string_view purpose = {});

  /// At the end of a job: a warning for each communicator with a call that some rank never made.
  std::vector<std::string> describe_unfinished();

 private:
  struct Caller {
    std::shared_ptr<const CollectiveCall> call;
    Form form = Form::blocking;
    std::string_view purpose;
    Rank rank = 0;
    std::uint32_t line = 0;
  };

  struct Instance {
    Caller first;
    Context context{};
    Rank absent = 0;
    /// By member, where each rank gives sizes of its own.
    std::vector<Caller> callers;
  };

  void check_own_sizes(const std::vector<Caller>& callers) const;
  std::string describe(const Caller& caller) const;
  [[noreturn]] void reject(const Caller& first, const Caller& second,
                           const std::string& detail = "") const;

  Engine& engine_;
  /// By communicator and member.
  std::vector<std::vector<std::uint32_t>> calls_made_;
  FlatMap<Instance> open_;
  std::uint32_t instances_ = 0;
};

}  // namespace tryst

#pragma once

#include <vector>

#include "protocols/core/ids.hpp"
#include "protocols/core/strand.hpp"
#include "workload/program.hpp"

namespace tryst {

/// A rank as its program sees it.
struct Process {
  Batch batch;
  /// The request in each slot; no_id if it is complete and has nothing to tell.
  std::vector<RequestId> slots;

  void bind(RequestSlot slot, RequestId request) {
    if (slot >= slots.size())
      slots.resize(std::max<std::size_t>(slot + 1, 2 * slots.size() + 4), no_id);
    slots[slot] = request;
  }

  bool wants_answers(const Strand& strand) const {
    return !batch.is_last && !batch.ignores_statuses && strand.thread == 0;
  }

  void answer(const Strand& strand, const Status& status) {
    if (wants_answers(strand)) batch.statuses.push_back(status);
  }
};

}  // namespace tryst

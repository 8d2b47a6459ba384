#include "study/sweep/workload_cache.hpp"

namespace tryst {

Workload WorkloadCache::load(const ScenarioRequest& request) { return find_or_add(request).get(); }

std::shared_future<Workload> WorkloadCache::find_or_add(const ScenarioRequest& request) {
  constexpr std::size_t most_kept = 4;
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : entries_) {
    if (entry.name == request.workload && entry.parameters == request.parameters) {
      return entry.workload;
    }
  }
  if (entries_.size() == most_kept) entries_.pop_front();
  // Deferred, so that the first thread to need it reads it, outside the lock.
  entries_.push_back(
      {request.workload, request.parameters,
       std::async(std::launch::deferred, [request] { return load_workload(request); })});
  return entries_.back().workload;
}

}  // namespace tryst

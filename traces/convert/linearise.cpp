#include "traces/convert/linearise.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <vector>

namespace tryst::trace {

bool linearise(const Stage& stage, const std::function<void(std::uint32_t)>& start,
               const std::function<void(std::span<const std::uint32_t>)>& wait) {
  std::vector<std::vector<Dependency>> followers(stage.steps.size());
  std::vector<std::uint32_t> prerequisites(stage.steps.size());
  for (const Dependency& dependency : stage.dependencies) {
    followers[dependency.before].push_back(dependency);
    ++prerequisites[dependency.after];
  }
  std::set<std::uint32_t> ready;
  for (std::uint32_t step = 0; step < stage.steps.size(); ++step) {
    if (prerequisites[step] == 0) ready.insert(ready.end(), step);
  }
  const auto release = [&](std::uint32_t step, bool on_start) {
    for (const Dependency& next : followers[step]) {
      if (next.on_start == on_start && --prerequisites[next.after] == 0) ready.insert(next.after);
    }
  };

  std::deque<std::uint32_t> blocking;
  std::vector<std::uint32_t> loose;
  bool is_exact = true;
  while (!ready.empty() || !blocking.empty()) {
    if (ready.empty()) {
      const std::uint32_t step = blocking.front();
      blocking.pop_front();
      wait({&step, 1});
      release(step, false);
      is_exact = is_exact && (blocking.empty() || ready.empty());
      continue;
    }
    const std::uint32_t step = ready.extract(ready.begin()).value();
    start(step);
    release(step, true);
    if (!is_message(stage.steps[step])) {
      release(step, false);
    } else if (std::ranges::all_of(followers[step], &Dependency::on_start)) {
      loose.push_back(step);
    } else {
      blocking.push_back(step);
    }
  }
  if (!loose.empty()) wait(loose);
  return is_exact;
}

}  // namespace tryst::trace

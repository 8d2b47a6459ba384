#include "programs/run/capacity.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <vector>

#include <fmt/format.h>
#include <sys/sysinfo.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::live {
namespace {

constexpr std::int64_t kibibyte = 1024;
constexpr std::int64_t mebibyte = 1024 * kibibyte;
/// What the kernel keeps for a process, with its page tables.
constexpr std::int64_t kernel_bytes_per_rank = 128 * kibibyte;

/// In one of the kernel's files: the number after that word or, without one, the first.
std::optional<std::int64_t> kernel_number(const std::filesystem::path& file,
                                          std::string_view label = {}) {
  std::ifstream stream(file);
  std::string word;
  while (!label.empty() && stream >> word && word != label) continue;
  return stream >> word ? to_integer(word) : std::nullopt;
}

/// The names of a memory controller's files, in the two versions of control groups.
struct Controller {
  std::string_view listed_as;
  std::string root;
  const char* limit;
  const char* usage;
  std::string statistic_prefix;
};

/// Batch systems and containers set such a limit. Cached files give way to it.
std::int64_t room_in_group(const Controller& controller, std::filesystem::path group) {
  std::int64_t room = std::numeric_limits<std::int64_t>::max();
  for (;; group = group.parent_path()) {
    const std::filesystem::path folder = controller.root + group.string();
    if (const auto limit = kernel_number(folder / controller.limit)) {
      std::int64_t used = kernel_number(folder / controller.usage).value_or(0);
      for (const char* cache : {"active_file", "inactive_file"}) {
        used -=
            kernel_number(folder / "memory.stat", controller.statistic_prefix + cache).value_or(0);
      }
      room = std::min(room, *limit - std::max<std::int64_t>(used, 0));
    }
    if (!group.has_relative_path()) return room;
  }
}

std::int64_t free_memory() {
  static const std::vector<Controller> controllers{
      {"::", "/sys/fs/cgroup", "memory.max", "memory.current", ""},
      {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
       "total_"}};
  std::int64_t room = kernel_number("/proc/meminfo", "MemAvailable:").value_or(0) * kibibyte;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const Controller& controller : controllers) {
      const std::size_t at = line.find(controller.listed_as);
      if (at == std::string::npos) continue;
      room =
          std::min(room, room_in_group(controller, line.substr(at + controller.listed_as.size())));
    }
  }
  return room;
}

/// A tenth is left for the user's other work.
std::int64_t budget_of(std::int64_t free) { return free / 10 * 9; }

std::int64_t memory_of(pid_t process) {
  const std::string file = fmt::format("/proc/{}/smaps_rollup", process);
  return kernel_number(file, "Private_Dirty:").value_or(0) * kibibyte + kernel_bytes_per_rank;
}

[[noreturn]] void refuse_for_memory(Rank ranks, std::int64_t each, std::int64_t budget) {
  refuse_ranks(ranks,
               fmt::format("in memory: each takes about {:.1f} MiB, and {} MiB is free for them",
                           static_cast<double>(each) / mebibyte, with_commas(budget / mebibyte)),
               budget / each);
}

}  // namespace

void refuse_ranks(Rank ranks, const std::string& shortage, std::int64_t fitting) {
  throw InputError(
      fmt::format("{} will not fit {}; about {} would. `tryst skeleton` scales a "
                  "program up from smaller runs",
                  counted(ranks, "rank"), shortage,
                  with_commas(std::clamp<std::int64_t>(fitting, 0, ranks - 1))));
}

void check_room_for(Rank ranks) {
  struct sysinfo system{};
  sysinfo(&system);
  const std::int64_t most = std::min(kernel_number("/proc/sys/kernel/pid_max").value_or(ranks),
                                     kernel_number("/proc/sys/kernel/threads-max").value_or(ranks));
  const std::int64_t processes = budget_of(most - system.procs);
  const std::int64_t budget = budget_of(free_memory());
  const std::int64_t least_each = 2 * kernel_bytes_per_rank;
  if (ranks > budget / least_each && budget / least_each < processes)
    refuse_for_memory(ranks, least_each, budget);
  if (ranks > processes) refuse_ranks(ranks, "in this computer's limit on processes", processes);
}

MemoryWatch::MemoryWatch(Rank ranks) : ranks_(ranks), budget_(budget_of(free_memory())) {}

void MemoryWatch::note(pid_t process, bool is_beyond_init) {
  constexpr std::size_t sample = 8;
  std::deque<pid_t>& recent = recent_[is_beyond_init ? 1 : 0];
  if (process == 0 || std::ranges::find(recent, process) != recent.end()) return;
  if (recent.size() == sample) recent.pop_front();
  recent.push_back(process);
}

/// The ranks take turns, so those that have just run show what the others are about to take. A few
/// may be unlike the rest: only the least of several counts, and only once much is in use.
void MemoryWatch::check() {
  using namespace std::chrono_literals;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_check_) return;
  next_check_ = now + 20ms;
  const std::int64_t used = budget_ + budget_ / 9 - free_memory();
  if (used < budget_ / 16) return;

  std::int64_t typical = used / ranks_;
  for (const std::deque<pid_t>& recent : recent_) {
    std::vector<std::int64_t> sizes(recent.size());
    std::ranges::transform(recent, sizes.begin(), memory_of);
    std::ranges::sort(sizes);
    if (sizes.size() >= 4 && sizes.front() * ranks_ > budget_)
      refuse_for_memory(ranks_, sizes.front(), budget_);
    if (!sizes.empty()) typical = std::max(typical, sizes[sizes.size() / 2]);
  }
  if (used > budget_) refuse_for_memory(ranks_, typical, budget_);
  // Counting pages takes long.
  next_check_ +=
      std::min<std::chrono::nanoseconds>(10 * (std::chrono::steady_clock::now() - now), 200ms);
}

}  // namespace tryst::live

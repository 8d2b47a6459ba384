#include "study/sweep/fingerprint.hpp"

#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <random>

#include "sim/random.hpp"

namespace tryst {
namespace {

class Digest {
 public:
  Digest& add(std::uint64_t number) {
    value_ = mix_bits(value_ + 1) ^ number;
    return *this;
  }
  Digest& add(std::string_view text) { return add(std::hash<std::string_view>()(text)); }
  Fingerprint value() const { return mix_bits(value_); }

 private:
  std::uint64_t value_ = 0;
};

/// Zero if `path` names no file.
Fingerprint digest_of_file(const std::filesystem::path& path) {
  std::error_code ignored;
  // A pipe can be read only once, and may hold something else the next time.
  if (std::filesystem::is_other(path, ignored)) return std::random_device()();
  if (!std::filesystem::is_regular_file(path, ignored)) return 0;
  Digest digest;
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 16, 0);
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    digest.add(std::string_view(block.data(), file.gcount()));
  }
  return digest.value();
}

Fingerprint digest_of_workload(const std::string& name) {
  if (find_builtin_pattern(name)) return 0;
  Fingerprint sum = digest_of_file(name);
  std::error_code not_a_folder;
  for (const auto& entry : std::filesystem::directory_iterator(name, not_a_folder)) {
    sum += Digest().add(entry.path().string()).add(digest_of_file(entry)).value();
  }
  return sum;
}

Fingerprint digest_of_machine(const std::string& name) try {
  const Machine machine = load_machine(name);
  Digest digest;
  digest.add(describe_machine(machine));
  for (const Setting& setting : settings_of(machine)) {
    if (setting.is_path) digest.add(digest_of_file(setting.value.text()));
  }
  return digest.value();
} catch (const InputError& error) {
  return Digest().add(error.what()).value();
}

/// Hashes a name together with what it stands for, which is read once.
class NameDigests {
 public:
  explicit NameDigests(std::function<Fingerprint(const std::string&)> read)
      : read_(std::move(read)) {}

  Fingerprint operator()(const std::string& name) {
    const auto [entry, is_new] = known_.try_emplace(name);
    if (is_new) entry->second = Digest().add(name).add(read_(name)).value();
    return entry->second;
  }

 private:
  std::function<Fingerprint(const std::string&)> read_;
  std::map<std::string, Fingerprint> known_;
};

class RequestDigests {
 public:
  Fingerprint operator()(const ScenarioRequest& request) {
    Digest digest;
    digest.add(program_).add(workloads_(request.workload)).add(machines_(request.machine.name));
    add_pairs(digest, request.parameters);
    add_pairs(digest, request.machine.settings);
    add_pairs(digest, request.machine.environment);
    digest.add(request.ranks.value_or(-1)).add(request.ranks_per_node).add(request.seed);
    digest.add(values_(request.mapping)).add(values_(request.allocation));
    for (const NodeId node : request.taken) digest.add(node);
    const Limits& limits = request.limits;
    digest.add(limits.ranks).add(limits.script_steps).add(limits.script_memory.count());
    return digest.add(limits.script_operations).add(limits.idle_polls).value();
  }

 private:
  void add_pairs(Digest& digest, const auto& pairs) {
    digest.add(pairs.size());
    for (const auto& [name, text] : pairs) digest.add(name).add(values_(text));
  }

  Fingerprint program_ = digest_of_file("/proc/self/exe");
  NameDigests workloads_{digest_of_workload};
  NameDigests machines_{digest_of_machine};
  NameDigests values_{digest_of_file};
};

}  // namespace

std::vector<Fingerprint> fingerprints_of(const SweepGrid& grid) {
  RequestDigests digest_of;
  std::vector<Fingerprint> fingerprints(grid.size());
  for (std::size_t point = 0; point < grid.size(); ++point) {
    try {
      fingerprints[point] = digest_of(grid.request_at(point));
    } catch (const InputError& error) {
      fingerprints[point] = Digest().add(error.what()).value();
    }
  }
  return fingerprints;
}

}  // namespace tryst

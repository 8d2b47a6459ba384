#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "study/scenario.hpp"

namespace tryst {

/// One `--vary` or `--with`, as typed.
struct Variation {
  std::string key;
  std::string values;
  /// It moves in step with the one before it, and so does not multiply the runs.
  bool follows = false;
};

struct SweepAxis {
  std::string key;
  std::vector<std::string> values;
  bool follows = false;
  /// A program has it among its arguments, as {KEY}.
  bool is_argument = false;
  /// The number of points from one value to the next.
  std::size_t stride = 1;

  std::size_t index_at(std::size_t point) const { return point / stride % values.size(); }
  const std::string& at(std::size_t point) const { return values[index_at(point)]; }
};

/// The keys that are neither a machine's nor a pattern's.
std::vector<std::string_view> job_keys();

/// Every combination of the axes' values. Points are numbered with the last axis fastest.
class SweepGrid {
 public:
  /// Throws InputError for an unknown key, a bad list, or more than `most_points`.
  SweepGrid(ScenarioRequest base, const std::vector<Variation>& variations,
            std::int64_t most_points);

  std::size_t size() const { return size_; }
  const ScenarioRequest& base() const { return base_; }
  const std::vector<SweepAxis>& axes() const { return axes_; }
  /// Null if that key does not vary.
  const SweepAxis* axis(std::string_view key) const;
  bool varies_arguments() const;
  /// The options that hold at every point, such as "-n 64", but for the workload and the machine.
  std::vector<std::string> fixed_options() const;

  /// Its name, or a program's command line.
  std::string workload_at(std::size_t point) const;
  /// What `tryst run` would be asked. Throws InputError for a value that its key cannot take.
  ScenarioRequest request_at(std::size_t point) const;

 private:
  void fill_in_arguments(const std::vector<Variation>& variations);

  ScenarioRequest base_;
  std::vector<SweepAxis> axes_;
  std::size_t size_ = 1;
  /// By point, if the workload is a program. Points with the same arguments share one.
  std::vector<std::shared_ptr<ProgramRuns>> programs_;
};

}  // namespace tryst

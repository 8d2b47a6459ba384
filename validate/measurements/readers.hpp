#pragma once

#include <span>
#include <string_view>

#include "validate/measurements/measurements.hpp"

namespace tryst {

struct MeasurementFile {
  std::string name;
  std::vector<std::string_view> lines;
  bool ends_with_newline = true;
};

/// Each adds what it finds of its format, and tells whether there was any. They throw InputError.
bool read_benchmark_output(const MeasurementFile& file, const JobShape& shape, Measurements& into);
bool read_nccl_tests(const MeasurementFile& file, const JobShape& shape, Measurements& into);
bool read_peer_test(const MeasurementFile& file, Measurements& into);
bool read_job_output(const MeasurementFile& file, Measurements& into);
bool read_csv_table(const MeasurementFile& file, const JobShape& shape, Measurements& into);

/// Without the label that `srun -l` or `mpirun --tag-output` puts first.
std::vector<std::string_view> unlabelled_words(std::string_view line);

/// These throw an InputError with no location unless the value is one that a run can have.
Time measured_time(double seconds);
Rank measured_ranks(std::int64_t count);

}  // namespace tryst

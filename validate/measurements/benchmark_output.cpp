#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "validate/measurements/benchmarks/columns.hpp"
#include "validate/measurements/benchmarks/imb.hpp"
#include "validate/measurements/benchmarks/osu.hpp"
#include "validate/measurements/readers.hpp"

namespace tryst {
namespace {

/// As opposed to chatter such as "2 tasks started", or to IMB's "0 8 time-out.;".
bool looks_like_row(Words words) {
  const auto starts_number = [](std::string_view word) {
    return word.find_first_of("0123456789") == 0;
  };
  const bool has_excuse = words.size() > 2 && words[2].ends_with(';');
  return to_real(words[0]) && (words.size() == 1 || starts_number(words[1])) && !has_excuse;
}

std::size_t decimals_of(std::string_view number) {
  return number.size() - std::min(number.find('.'), number.size());
}

/// The launcher fills one node after another, and the benchmark takes its ranks in this order.
void seat_in_order(MeasuredCase& job, const std::vector<std::int64_t>& launch_ranks) {
  std::map<NodeId, std::int32_t> taken;
  Placement placement;
  for (const std::int64_t rank : launch_ranks) {
    const NodeId node =
        (measured_ranks(std::min<std::int64_t>(rank, INT32_MAX) + 1) - 1) / job.ranks_per_node;
    placement.push_back({node, taken[node]++});
  }
  job.ranks_per_node = std::ranges::max(placement, {}, &Seat::slot).slot + 1;
  if (placement != placement_of(job)) job.placement = std::move(placement);
}

bool keeps_pairs_together(const MeasuredCase& job) {
  const Placement seats = placement_of(job);
  for (std::size_t i = 1; i < seats.size(); i += 2) {
    if (seats[i].node != seats[i - 1].node) return false;
  }
  return true;
}

/// One benchmark's part of the output, from its title on.
struct BenchmarkSection {
  Location title;
  TableHeading heading;
  /// Known from the first header on.
  std::optional<BenchmarkTable> table;
  std::optional<BenchmarkColumns> columns;
  /// What the cases of all its rows have in common.
  std::optional<MeasuredCase> job;
  bool has_rows = false;
  std::int64_t last_size = -1;
  std::size_t last_decimals = 0;
  /// Where each group has a row: how many the current size has had, and the slowest of them.
  std::int64_t groups = 0;
  Time slowest_group;
};

class BenchmarkReader {
 public:
  BenchmarkReader(const MeasurementFile& file, const JobShape& shape, Measurements& into)
      : file_(file), shape_(shape), into_(into), where_{file.name} {}

  bool read() {
    for (const std::string_view line : file_.lines) {
      ++where_.line;
      const std::vector<std::string_view> words = unlabelled_words(line);
      if (words.empty()) continue;
      imb_run_.read(words);
      if (is_osu_title(words) || is_imb_title(words)) {
        end_section();
        section_ = {.title = where_, .heading = {.title = words}};
      } else if (section_) {
        located(where_, [&] { read_line(*section_, words); });
      }
    }
    end_section();
    return section_.has_value();
  }

 private:
  /// Nothing if the table is left out.
  const std::optional<Benchmark>& read_heading(BenchmarkSection& section, Words header) {
    const TableHeading& heading = section.heading;
    BenchmarkTable& table = section.table.emplace(
        is_osu_title(heading.title) ? osu_table(heading) : imb_table(heading, imb_run_));
    if (BenchmarkColumns::has_derived_type(header)) table.leave_out("sends a derived datatype");
    if (table.benchmark) {
      for (const std::string& warning : table.warnings) into_.warn(warning);
    } else {
      const std::string test = fmt::format("the test \"{}\"", table.name);
      into_.warn(fmt::format("{}: {}, so it is left out.", to_string(section.title),
                             table.obstacle.empty() ? "no pattern does what " + test + " does"
                                                    : test + " " + table.obstacle));
    }
    return table.benchmark;
  }

  void end_section() {
    if (!section_) return;
    BenchmarkSection& section = *section_;
    if (!(section.table ? section.table->benchmark : read_heading(section, {}))) return;
    if (!section.has_rows)
      throw InputError(section.title, "this test has no rows: is the output cut off?");
    if (section.groups > 0)
      throw InputError(section.title, "its last size lacks some groups: is the output cut off?");
  }

  void read_line(BenchmarkSection& section, Words words) {
    if (BenchmarkColumns::is_header(words)) {
      read_header(section, words);
    } else if (words[0].starts_with('#')) {
      section.heading.comments.emplace_back(words.begin(), words.end());
    } else if (looks_like_row(words)) {
      if (section.table ? section.table->benchmark : read_heading(section, {}))
        read_row(section, words);
    } else if (section.columns && to_integer(words[0])) {
      section.has_rows = true;
      into_.warn(to_string(where_) + ": this line has no time, so it is left out.");
    }
  }

  /// OSU has a header for each datatype under one title.
  void read_header(BenchmarkSection& section, Words header) {
    section.columns.reset();
    section.job.reset();
    section.has_rows = false;
    section.last_size = -1;
    const std::optional<Benchmark>& benchmark = read_heading(section, header);
    if (benchmark && section.columns.emplace(header, *benchmark).has_overlap()) {
      into_.warn(
          "Of a nonblocking or persistent collective, the time without a computation is compared, "
          "and the overlap is not.");
    }
  }

  void read_row(BenchmarkSection& section, Words row) {
    if (!section.columns || !section.table || !section.table->benchmark)
      throw InputError("this row has no header above it to name its columns");
    const BenchmarkColumns& columns = *section.columns;
    check_row(section, columns, row);
    Benchmark benchmark = *section.table->benchmark;
    const std::int64_t size = columns.size_in(row);
    if (size == 0 && benchmark.size != Benchmark::Size::none &&
        (benchmark.kind == Benchmark::Kind::collective ||
         benchmark.kind == Benchmark::Kind::one_sided)) {
      into_.warn("Collectives and one-sided calls of 0 B send nothing, so they are left out.");
      return;
    }
    if (columns.has_failed_validation(row)) {
      into_.warn(to_string(where_) + ": this row failed its validation, so it is left out.");
      return;
    }

    if (!section.job) section.job = job_of(*section.table, benchmark);
    MeasuredCase measured = *section.job;
    Time time = measured_time(columns.seconds_in(row, measured.ranks / 2));
    if (columns.group_in(row)) {
      time = section.slowest_group = std::max(time, section.slowest_group);
      const bool is_pingpong = benchmark.kind == Benchmark::Kind::pingpong;
      if (++section.groups < (is_pingpong ? measured.ranks / 2 : 1)) return;
      section.groups = 0;
      section.slowest_group = {};
    }
    if (benchmark.completes_once) benchmark.window = columns.repetitions_in(row);
    auto [item, messages] = case_of(benchmark, size, measured.ranks);
    measured.item = std::move(item);
    measured.messages = messages;
    measured.times = {time};
    const bool is_one_pair = benchmark.kind == Benchmark::Kind::pingpong && measured.ranks == 2;
    measured.is_mean_of_ranks = columns.is_mean_of_ranks() && !is_one_pair;
    measured.where = where_;
    into_.add(std::move(measured));
  }

  void check_row(BenchmarkSection& section, const BenchmarkColumns& columns, Words row) const {
    columns.check(row);
    section.has_rows = true;
    const std::size_t decimals = decimals_of(row.back());
    const bool is_unfinished = !file_.ends_with_newline && where_.line == std::ssize(file_.lines);
    // A row that ends in a whole number may have lost any of its digits.
    const bool may_be_cut = std::exchange(section.last_decimals, decimals) > decimals ||
                            (decimals == 0 && columns.ends_with_figure());
    if (is_unfinished && may_be_cut) throw InputError("the output is cut off within this row");
    const std::int64_t size = columns.size_in(row);
    const std::int64_t last_size = std::exchange(section.last_size, size);
    if (columns.group_in(row).value_or(0) > 0) {
      if (size != last_size) throw InputError("this size has no row for group 0");
    } else if (section.groups > 0) {
      throw InputError("the size before this one lacks some groups");
    } else if (last_size >= size) {
      throw InputError("the sizes start again here, with no title to say of which test");
    }
  }

  MeasuredCase job_of(const BenchmarkTable& table, const Benchmark& benchmark) {
    const std::optional<std::int64_t> ranks = table.ranks ? table.ranks : shape_.ranks;
    if (!ranks) {
      throw InputError(
          "the output does not say how many ranks ran: give -n, and --ppn unless it is 1");
    }
    MeasuredCase job{.ranks = measured_ranks(*ranks), .options = table.options};
    if (benchmark.is_between_pairs() && job.ranks < 2) throw InputError("a pair needs two ranks");
    job.ranks_per_node = ranks_per_node_of(table, benchmark, job.ranks);
    if (!table.launch_ranks.empty()) seat_in_order(job, table.launch_ranks);
    if (!job.placement.empty()) job.options += job.options.empty() ? "-map" : " -map";
    job.has_only_local_pairs =
        benchmark.parameters.contains("adjacent") && keeps_pairs_together(job);
    return job;
  }

  std::int32_t ranks_per_node_of(const BenchmarkTable& table, const Benchmark& benchmark,
                                 Rank ranks) {
    const bool has_pairs = benchmark.is_between_pairs();
    // A --ppn that this job could not have filled is meant for the larger jobs among the files.
    if (shape_.ranks_per_node && (!has_pairs || *shape_.ranks_per_node <= ranks + table.idle_ranks))
      return *shape_.ranks_per_node;
    if (table.ranks_per_node) {
      into_.warn("IMB's -map PxQ is taken to have run with P ranks on a node; see --ppn.");
      return measured_ranks(*table.ranks_per_node);
    }
    if (benchmark.parameters.contains("adjacent")) {
      into_.warn("IMB's groups are taken to have run with one rank on a node; see --ppn.");
      return 1;
    }
    into_.warn(has_pairs ? "Tests of pairs are taken to have run between two nodes; see --ppn."
                         : "Collectives are taken to have run with one rank on a node; see --ppn.");
    return has_pairs ? ranks / 2 : 1;
  }

  const MeasurementFile& file_;
  const JobShape& shape_;
  Measurements& into_;
  Location where_;
  ImbRun imb_run_;
  std::optional<BenchmarkSection> section_;
};

}  // namespace

std::vector<std::string_view> unlabelled_words(std::string_view line) {
  constexpr std::string_view tag = "<stdout>:";
  if (const std::size_t at = line.find(tag); at != std::string_view::npos)
    line.remove_prefix(at + tag.size());
  if (const std::size_t at = line.find(": ");
      at < line.size() && to_integer(trim(line.substr(0, at))))
    line.remove_prefix(at + 1);
  return split_words(line);
}

bool read_benchmark_output(const MeasurementFile& file, const JobShape& shape, Measurements& into) {
  return BenchmarkReader(file, shape, into).read();
}

}  // namespace tryst

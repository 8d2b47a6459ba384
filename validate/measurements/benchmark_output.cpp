#include <algorithm>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "validate/measurements/benchmark_columns.hpp"
#include "validate/measurements/readers.hpp"

namespace tryst {
namespace {

/// Without the label that `srun -l` or `mpirun --tag-output` puts first.
std::vector<std::string_view> unlabelled_words(std::string_view line) {
  constexpr std::string_view tag = "<stdout>:";
  if (const std::size_t at = line.find(tag); at != std::string_view::npos)
    line.remove_prefix(at + tag.size());
  if (const std::size_t at = line.find(": ");
      at < line.size() && to_integer(trim(line.substr(0, at))))
    line.remove_prefix(at + 1);
  return split_words(line);
}

std::optional<std::int64_t> integer_after(Words words, std::string_view label) {
  const auto found = std::ranges::find(words, label);
  if (words.end() - found < 2) return std::nullopt;
  return to_integer(found[1]);
}

/// As opposed to chatter such as "2 tasks started".
bool looks_like_row(Words words) {
  const auto starts_number = [](std::string_view word) {
    return word.find_first_of("0123456789") == 0;
  };
  return to_real(words[0]) && (words.size() == 1 || starts_number(words[1]));
}

std::size_t decimals_of(std::string_view number) {
  return number.size() - std::min(number.find('.'), number.size());
}

/// One benchmark's part of the output, from its title on.
struct BenchmarkSection {
  /// Nothing if no pattern does the same.
  std::optional<Benchmark> benchmark;
  Location title;
  std::optional<Rank> ranks;
  /// IMB's, which hold seats and take no part.
  Rank idle_ranks = 0;
  std::int64_t window = default_window;
  std::optional<BenchmarkColumns> columns;
  std::int64_t last_size = -1;
  std::size_t last_decimals = 0;
};

class BenchmarkReader {
 public:
  BenchmarkReader(const MeasurementFile& file, const JobShape& shape, Measurements& into)
      : file_(file), shape_(shape), into_(into), where_{file.name} {}

  bool read() {
    for (const std::string_view line : file_.lines) {
      ++where_.line;
      const std::vector<std::string_view> words = unlabelled_words(line);
      if (words.empty() || read_title(words)) continue;
      located(where_, [&] { read_line(words); });
    }
    end_section();
    return section_.has_value();
  }

 private:
  bool read_title(Words words) {
    if (words.size() < 3 || words[0] != "#") return false;
    const auto end = std::ranges::find(words, "Test");
    const bool is_osu = words[1] == "OSU" && end - words.begin() >= 3 && end != words.end();
    if (!is_osu && words[1] != "Benchmarking") return false;
    const std::string name =
        is_osu ? fmt::format("{}", fmt::join(words.begin() + 3, end, " ")) : std::string(words[2]);
    end_section();
    section_ = {is_osu ? find_osu_benchmark(name) : find_imb_benchmark(name), where_};
    if (is_osu && !words[2].starts_with("MPI")) section_->benchmark.reset();
    if (!section_->benchmark) {
      into_.warn(fmt::format("{}: no pattern does what the test \"{}\" does, so it is left out.",
                             to_string(where_), name));
    }
    return true;
  }

  void end_section() const {
    if (section_ && section_->benchmark && section_->last_size < 0)
      throw InputError(section_->title, "this test has no rows: is the output cut off?");
  }

  void read_line(Words words) {
    if (!section_ || !section_->benchmark) return;
    if (BenchmarkColumns::is_header(words)) {
      section_->columns.emplace(words, *section_->benchmark);
      section_->last_size = -1;
    } else if (words[0].starts_with('#')) {
      read_comment(words);
    } else if (looks_like_row(words)) {
      read_row(words);
    } else if (section_->columns && to_integer(words[0])) {
      into_.warn(to_string(where_) + ": this line has no time, so it is left out.");
    }
  }

  void read_comment(Words words) {
    if (const auto pairs = integer_after(words, "pairs:"))
      section_->ranks = measured_ranks(std::int64_t{2} * measured_ranks(*pairs));
    if (const auto count = integer_after(words, "size:"); count && section_->benchmark->is_stream())
      section_->window = std::clamp<std::int64_t>(*count, 1, 1 << 20);
    if (std::ranges::count(words, "#processes") > 0)
      section_->ranks = measured_ranks(integer_after(words, "=").value_or(0));
    if (const auto idle = integer_after(words, "(");
        idle && std::ranges::count(words, "additional") > 0)
      section_->idle_ranks = measured_ranks(*idle);
  }

  void read_row(Words row) {
    BenchmarkSection& section = *section_;
    if (!section.columns) throw InputError("this row has no header above it to name its columns");
    section.columns->check(row);
    const std::size_t decimals = decimals_of(row.back());
    const bool is_unfinished = !file_.ends_with_newline && where_.line == std::ssize(file_.lines);
    if (std::exchange(section.last_decimals, decimals) > decimals && is_unfinished)
      throw InputError("the output is cut off within this row");
    const std::int64_t size = section.columns->size_in(row);
    if (std::exchange(section.last_size, size) >= size)
      throw InputError("the sizes start again here, with no title to say of which test");

    const Benchmark& benchmark = *section.benchmark;
    if (size == 0 && benchmark.has_size() && benchmark.kind == Benchmark::Kind::collective) {
      into_.warn("Collectives of 0 B send nothing, so they are left out.");
      return;
    }
    const Rank ranks = ranks_of_section();
    auto [item, messages] = case_of(benchmark, size, ranks, section.window);
    into_.add({.item = std::move(item),
               .ranks = ranks,
               .ranks_per_node = ranks_per_node_of(ranks),
               .times = {section.columns->time_in(row, ranks / 2)},
               .messages = messages,
               .is_mean_of_ranks = section.columns->is_mean_of_ranks(),
               .where = where_});
  }

  Rank ranks_of_section() const {
    const Benchmark& benchmark = *section_->benchmark;
    if (section_->ranks) return *section_->ranks;
    if (benchmark.pattern == "pingpong" || benchmark.pattern == "bandwidth") return 2;
    if (shape_.ranks) return static_cast<Rank>(*shape_.ranks);
    throw InputError(
        "the output does not say how many ranks ran: give -n, and --ppn unless it is 1");
  }

  std::int32_t ranks_per_node_of(Rank ranks) {
    const Benchmark& benchmark = *section_->benchmark;
    const bool has_pairs = benchmark.is_stream() || benchmark.kind == Benchmark::Kind::pingpong;
    // A --ppn that this job could not have filled is meant for the larger jobs among the files.
    if (shape_.ranks_per_node &&
        (!has_pairs || *shape_.ranks_per_node <= ranks + section_->idle_ranks))
      return *shape_.ranks_per_node;
    into_.warn(has_pairs ? "Tests of pairs are taken to have run between two nodes; see --ppn."
                         : "Collectives are taken to have run with one rank on a node; see --ppn.");
    return has_pairs ? std::max(ranks / 2, 1) : 1;
  }

  const MeasurementFile& file_;
  const JobShape& shape_;
  Measurements& into_;
  Location where_;
  std::optional<BenchmarkSection> section_;
};

}  // namespace

bool read_benchmark_output(const MeasurementFile& file, const JobShape& shape, Measurements& into) {
  return BenchmarkReader(file, shape, into).read();
}

}  // namespace tryst

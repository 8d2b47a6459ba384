#include "validate/measurements/benchmarks/imb.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "sim/text.hpp"

namespace tryst {
namespace {

/// Until then, the root of a collective moved from call to call, and no barrier lay between them.
constexpr ImbVersion first_with_barriers{2017, 0};
/// Until then, the size of a Reduce_scatter was that of all its blocks.
constexpr ImbVersion first_with_block_sizes{2019, 1};
constexpr ImbVersion first_with_long_window{2021, 2};
constexpr std::int64_t long_window = 256;

/// Tells whether it was there.
bool remove_ending(std::string& text, std::string_view ending) {
  const bool has_it = text.ends_with(ending);
  if (has_it) text.resize(text.size() - ending.size());
  return has_it;
}

std::optional<Benchmark> imb_collective(std::string test) {
  remove_ending(test, "_pure");
  if (remove_ending(test, "_persist")) return collective_benchmark(test, CallForm::persistent);
  return test.starts_with('i') ? collective_benchmark(test.substr(1), CallForm::nonblocking)
                               : collective_benchmark(test, CallForm::blocking);
}

std::optional<Benchmark> imb_two_sided(std::string test) {
  using Kind = Benchmark::Kind;
  remove_ending(test, "specificsource");
  // In IMB-P2P, every rank has a partner.
  if (test == "pingpong")
    return Benchmark{.pattern = "pingpong", .kind = Kind::pingpong, .has_many_pairs = true};
  if (test == "pingping" || test == "sendrecv") return Benchmark{"ring", Kind::exchange};
  if (test == "uniband") return Benchmark{"bandwidth", Kind::stream};
  if (test == "biband") return Benchmark{"bandwidth", Kind::stream, {{"both_ways", "true"}}};
  return imb_collective(test);
}

std::optional<Benchmark> imb_one_sided(const std::string& test) {
  if (test == "accumulate") return one_sided_benchmark(test, "flush");
  for (const std::string operation : {"put", "get"}) {
    Benchmark benchmark = one_sided_benchmark(operation, "flush");
    if (test == "unidir_" + operation) return benchmark;
    benchmark.parameters.erase("origins");
    if (test == "bidir_" + operation) return benchmark;
  }
  return std::nullopt;
}

class ImbHeading {
 public:
  ImbHeading(const TableHeading& heading, const ImbRun& run)
      : comments_(heading.comments), run_(run), table_{.name = std::string(heading.title[2])} {
    constexpr std::string_view multi = "multi-";
    test_ = to_lower(table_.name);
    if (test_.starts_with(multi)) test_.erase(0, multi.size());
    // IMB-EXT has tests of nearly the same names as IMB-RMA, which synchronise by fences.
    const bool is_rma = run.version()
                            ? run.banner_has("MPI-RMA") || run.banner_has("RMA")
                            : table_.name.ends_with("put") || table_.name.ends_with("get");
    table_.benchmark = is_rma ? imb_one_sided(test_) : imb_two_sided(test_);
    if (run.banner_has("IMB-P2P") && test_ != "pingpong") table_.benchmark.reset();
  }

  BenchmarkTable read() && {
    for (const auto step : {&ImbHeading::read_buffers, &ImbHeading::read_ranks,
                            &ImbHeading::read_window, &ImbHeading::read_collective,
                            &ImbHeading::read_block_size, &ImbHeading::read_other_options}) {
      if (table_.benchmark) (this->*step)(*table_.benchmark);
    }
    return std::move(table_);
  }

 private:
  /// The first comment that has the word, or an empty one.
  Words comment_with(std::string_view word) const {
    const auto found = std::ranges::find_if(
        comments_, [&](Words comment) { return std::ranges::count(comment, word) > 0; });
    return found == comments_.end() ? Words() : *found;
  }

  std::int64_t count_after(std::string_view label, std::string_view in_comment_with) const {
    const std::string_view word = word_after(comment_with(in_comment_with), label);
    return std::clamp<std::int64_t>(to_integer(word.substr(0, word.find(';'))).value_or(0), 0,
                                    std::int64_t{1} << 31);
  }

  void read_buffers(Benchmark& benchmark) {
    const std::string_view memory = run_.value_of("-mem_alloc_type");
    if (memory.empty() ? run_.banner_has("(GPU)") : memory == "device") {
      benchmark.parameters["buffer"] = "gpu";
    } else if (!memory.empty() && memory != "cpu" && memory != "host") {
      return table_.leave_out("has its buffers in managed memory, which is not modelled");
    }
    if (const auto layout = run_.value_of("-contig_type"); !layout.empty() && layout != "base")
      table_.leave_out(fmt::format("sends a derived datatype, by -contig_type {}", layout));
  }

  void read_ranks(Benchmark& benchmark) {
    const bool has_groups = table_.name.size() > test_.size();
    if (has_groups) {
      table_.ranks = count_after("(", "groups") * count_after("of", "groups");
    } else if (!comment_with("#processes").empty()) {
      table_.ranks = count_after("=", "#processes");
    } else if (benchmark.is_between_pairs() && benchmark.kind != Benchmark::Kind::stream) {
      table_.ranks = 2;
    }
    table_.idle_ranks = count_after("(", "additional");
    if (has_groups && benchmark.kind != Benchmark::Kind::pingpong) {
      table_.leave_out("runs in several groups at once, as no pattern does");
    } else if (has_groups || !comment_with("order").empty()) {
      if (has_groups) benchmark.parameters["adjacent"] = "true";
      read_rank_order();
    }
  }

  /// The ranks that the rows of "rank order" or of the groups list, one row after another.
  std::vector<std::int64_t> listed_ranks() const {
    std::vector<std::int64_t> ranks;
    for (Words comment : comments_) {
      comment = comment.subspan(comment.size() > 2 && comment[1] == "Group" ? 3 : 1);
      if (!std::ranges::all_of(comment, [](auto word) { return to_integer(word) >= 0; })) continue;
      for (const std::string_view word : comment) ranks.push_back(to_integer(word).value_or(0));
    }
    return ranks;
  }

  void read_rank_order() {
    // -map PxQ is for Q nodes with P ranks each.
    const std::vector<std::string_view> map = split_words(run_.value_of("-map"), "x");
    if (map.size() == 2 && to_integer(map[0]) > 1) table_.ranks_per_node = to_integer(map[0]);
    std::vector<std::int64_t> ranks = listed_ranks();
    const std::set<std::int64_t> distinct(ranks.begin(), ranks.end());
    if (std::ssize(ranks) == table_.ranks && distinct.size() == ranks.size()) {
      table_.launch_ranks = std::move(ranks);
    } else if (!map.empty() || !run_.has_command()) {
      table_.leave_out("does not list all its ranks, so their order is unknown");
    }
  }

  void read_window(Benchmark& benchmark) {
    benchmark.completes_once =
        benchmark.kind == Benchmark::Kind::one_sided && !comment_with("AGGREGATE").empty();
    if (benchmark.kind != Benchmark::Kind::stream) return;
    const std::string_view given = run_.value_of("-window_size");
    const std::int64_t usual =
        run_.version() >= first_with_long_window ? long_window : default_window;
    benchmark.window = given.empty() ? usual : to_integer(given).value_or(0);
    if (benchmark.window < 1 || benchmark.window > 1 << 20) {
      table_.leave_out(fmt::format("has the window size \"{}\"", given));
    } else if (given.empty() && !run_.version()) {
      table_.leave_out("has a window that depends on IMB's version, whose banner is missing");
    }
  }

  void read_collective(Benchmark& benchmark) {
    if (benchmark.kind != Benchmark::Kind::collective) return;
    const bool is_old = run_.version().value_or(first_with_barriers) < first_with_barriers;
    benchmark.is_back_to_back = !run_.is_on("-sync", !is_old);
    const std::string_view type = run_.reduction_type();
    if (has_root(benchmark) && run_.is_on("-root_shift", is_old)) {
      table_.leave_out("moves its root from call to call (-root_shift), as no pattern does");
    } else if (!type.empty() && !set_element_type(benchmark, type)) {
      table_.leave_out(fmt::format("reduces the unknown type {}", type));
    }
  }

  void read_block_size(Benchmark& benchmark) {
    if (test_.find("reduce_scatter") == std::string::npos || test_.ends_with("_block")) return;
    // Later releases can build a program that calls itself 2018, and differs only in
    // Reduce_scatter.
    const bool is_unclear = run_.version() == ImbVersion{2018, 0} && test_.starts_with('i');
    if (!run_.version() || is_unclear) {
      table_.leave_out(
          "gives the size of one block or of all, by IMB's version, which no banner tells");
    } else if (run_.version() < first_with_block_sizes) {
      benchmark.size = Benchmark::Size::all_blocks;
    }
  }

  void read_other_options(Benchmark& /*benchmark*/) {
    for (const std::string_view option : {"-off_cache", "-thread_level", "-load"}) {
      const std::string_view value = run_.value_of(option);
      if (value.empty() || value == "single") continue;
      table_.options += fmt::format("{}{} {}", table_.options.empty() ? "" : " ", option, value);
      table_.warnings.push_back(
          fmt::format("IMB ran with {}, which is not simulated. Its cases say so.", option));
    }
  }

  const std::vector<std::vector<std::string_view>>& comments_;
  const ImbRun& run_;
  /// In lower case, and without "Multi-".
  std::string test_;
  BenchmarkTable table_;
};

}  // namespace

bool is_imb_title(Words line) {
  return line.size() >= 3 && line[0] == "#" && line[1] == "Benchmarking";
}

BenchmarkTable imb_table(const TableHeading& heading, const ImbRun& run) {
  return ImbHeading(heading, run).read();
}

}  // namespace tryst

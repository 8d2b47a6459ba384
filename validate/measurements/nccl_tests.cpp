// The output of nccl-tests and rccl-tests.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "validate/cases/suite.hpp"
#include "validate/measurements/benchmarks/benchmark.hpp"
#include "validate/measurements/readers.hpp"

namespace tryst {
namespace {

/// The first of two timings, which is that of separate send and receive buffers.
struct NcclRow {
  Location where;
  Bytes size;
  std::int64_t elements = 0;
  Bytes element_size;
  bool reduces = false;
  std::optional<std::int64_t> root;
  Time time;
  bool lacks_in_place_form = false;
  bool is_wrong = false;
};

/// One run of one test.
struct NcclTable {
  Location title;
  /// Only newer versions print it.
  std::string program;
  std::int64_t iterations = 20;
  /// A host's name for each rank.
  std::map<std::int64_t, std::string> hosts;
  std::vector<std::string> columns;
  std::vector<NcclRow> rows;
};

Bytes size_of_nccl_type(std::string_view type) {
  if (type == "double" || type.ends_with("64")) return 8_B;
  if (type == "half" || type.ends_with("16")) return 2_B;
  return type == "float" || type.ends_with("32") ? 4_B : 1_B;
}

NcclRow nccl_row_in(Words words, const std::vector<std::string>& columns, const Location& where) {
  if (words.size() != columns.size()) {
    throw InputError(fmt::format("the row has {} cells, and its header {}: is the output cut off?",
                                 words.size(), columns.size()));
  }
  const auto cell = [&](std::string_view column) {
    const std::size_t index = std::ranges::find(columns, column) - columns.begin();
    return index < words.size() ? words[index] : "";
  };
  const auto number = [&](std::string_view column) {
    const auto value = to_real(cell(column));
    if (value && *value >= 0 && *value < 1e15) return *value;
    throw InputError(fmt::format("{} is \"{}\", which is no such number", column, cell(column)));
  };
  NcclRow row{.where = where,
              .size = Bytes::rounded(number("size")),
              .elements = std::llround(number("count")),
              .element_size = size_of_nccl_type(cell("type")),
              .reduces = !cell("redop").empty() && cell("redop") != "none",
              .lacks_in_place_form = words.back() == "N/A" && cell("#wrong") != "N/A",
              .is_wrong = to_real(cell("#wrong")) > 0};
  if (to_integer(cell("root")) >= 0) row.root = to_integer(cell("root"));
  if (row.size == 0_B) return row;
  row.time = measured_time(number("time") * 1e-6);
  return row;
}

/// From a name such as "all_reduce_perf", or "alltoall-16-nodes.out".
std::string collective_named_in(std::string name) {
  name = to_lower(name);
  std::erase_if(name, [](char letter) { return letter == '_' || letter == '-'; });
  for (const std::string_view known :
       {"allreduce", "allgather", "reducescatter", "alltoall", "sendrecv", "hypercube", "broadcast",
        "gather", "scatter", "reduce"}) {
    if (name.find(known) == std::string::npos) continue;
    if (known == "reducescatter") return "reduce_scatter";
    return known == "broadcast" ? "bcast" : std::string(known);
  }
  return "";
}

/// An older table does not name its test, but its columns nearly always tell.
std::string collective_tested(const NcclTable& table) {
  if (!table.program.empty()) return collective_named_in(table.program);
  std::string hint = collective_named_in(std::filesystem::path(table.title.file).filename());
  const NcclRow& last = table.rows.back();
  if (hint == "sendrecv" || hint == "hypercube") return hint;
  // Where there are blocks, the count is that of one.
  const bool has_blocks = last.size > last.element_size * last.elements;
  if (last.root && has_blocks) return hint == "gather" || hint == "scatter" ? hint : "";
  if (last.root) return last.reduces ? "reduce" : "bcast";
  if (has_blocks && last.reduces) return "reduce_scatter";
  if (has_blocks) return last.lacks_in_place_form || hint == "alltoall" ? "alltoall" : "allgather";
  return last.reduces && !last.lacks_in_place_form ? "allreduce" : "sendrecv";
}

MeasuredCase job_in(const NcclTable& table, const JobShape& shape) {
  if (table.hosts.empty()) {
    if (!shape.ranks) throw InputError("the output lists no devices: give -n and --ppn");
    return {.ranks = measured_ranks(*shape.ranks),
            .ranks_per_node = shape.ranks_per_node.value_or(1)};
  }
  MeasuredCase job{.ranks = measured_ranks(std::ssize(table.hosts))};
  if (table.hosts.begin()->first != 0 || table.hosts.rbegin()->first != job.ranks - 1)
    throw InputError("its list of devices lacks some ranks");
  std::map<std::string_view, Seat> next_seats;
  Placement placement;
  for (const auto& [rank, host] : table.hosts) {
    Seat& seat =
        next_seats.try_emplace(host, Seat{static_cast<NodeId>(next_seats.size()), 0}).first->second;
    placement.push_back(seat);
    job.ranks_per_node = std::max(job.ranks_per_node, ++seat.slot);
  }
  if (placement != placement_of(job)) job.placement = std::move(placement);
  return job;
}

/// A collective with a root is a pipeline, whose rate shows only in a long run. Each of the others
/// waits for the one before it.
std::int64_t calls_to_simulate(const NcclTable& table, const NcclRow& row) {
  const std::int64_t enough =
      row.root ? 64_MiB / std::max(row.size, 512_KiB) : 2 + 6_KiB / (row.size + 1_KiB);
  return std::clamp<std::int64_t>(enough, 2, std::max<std::int64_t>(table.iterations, 2));
}

void add_nccl_table(const NcclTable& table, const JobShape& shape, Measurements& into) {
  if (table.rows.empty()) throw InputError("this test has no rows: is the output cut off?");
  MeasuredCase measured = job_in(table, shape);
  const std::string collective = collective_tested(table);
  if (collective.empty() || collective == "hypercube") {
    into.warn(to_string(table.title) +
              ": no pattern does what this test of NCCL does, or its table does not tell which it "
              "is, so it is left out. The file's name may tell: gather or scatter.");
    return;
  }
  const bool is_ring = collective == "sendrecv";
  const bool has_blocks =
      !is_ring && collective != "allreduce" && collective != "bcast" && collective != "reduce";
  measured.is_mean_of_ranks = true;
  for (const NcclRow& row : table.rows) {
    if (row.is_wrong)
      into.warn(to_string(row.where) + ": this row failed its check, so it is left out.");
    const Bytes size = row.size / (has_blocks ? measured.ranks : 1);
    if (row.is_wrong || size == 0_B) continue;
    PatternParameters parameters{{"library", "nccl"}, {"size", std::to_string(size.count())}};
    if (!is_ring) parameters["collective"] = collective;
    const std::string pattern = is_ring ? "ring" : "queued";
    const std::string name = case_name(pattern, parameters);
    measured.messages = calls_to_simulate(table, row);
    parameters["iterations"] = std::to_string(measured.messages);
    measured.item = case_of(pattern, parameters);
    measured.item.name = name;
    measured.times = {row.time};
    measured.where = row.where;
    into.add(measured);
  }
}

void read_nccl_comment(NcclTable& table, Words words) {
  if (words[1] == "nThread") {
    // The first count is of the warm-up.
    const Words rest(std::ranges::find(words, "iters:"), words.end());
    if (!rest.empty())
      table.iterations = to_integer(word_after(rest.subspan(1), "iters:")).value_or(20);
  } else if (const auto rank = to_integer(word_after(words, "Rank")); rank && words[1] == "Rank") {
    table.hosts[*rank] = word_after(words, "on");
  } else if (words[1] == "size" && std::ranges::count(words, "algbw") > 0) {
    table.columns.assign(words.begin() + 1, words.end());
  }
}

/// A comment may name the program of the next table, start that table, or describe it.
void read_nccl_heading(const std::vector<std::string_view>& words, const Location& where,
                       std::string& program, std::vector<NcclTable>& tables) {
  if (words[1] == "Collective" && !word_after(words, "starting:").empty()) program = words.back();
  const bool is_header = words[1] == "size" && std::ranges::count(words, "algbw") > 0;
  if (words[1] == "nThread" || (is_header && (tables.empty() || !tables.back().rows.empty())))
    tables.push_back({where, std::exchange(program, {})});
  if (words[1] == "Out" && !tables.empty()) tables.back().columns.clear();
  if (!tables.empty()) read_nccl_comment(tables.back(), words);
}

}  // namespace

bool read_nccl_tests(const MeasurementFile& file, const JobShape& shape, Measurements& into) {
  std::vector<NcclTable> tables;
  std::string program;
  Location where{file.name};
  for (const std::string_view line : file.lines) {
    ++where.line;
    const std::vector<std::string_view> words = unlabelled_words(line);
    if (words.size() > 1 && words[0] == "#") {
      read_nccl_heading(words, where, program, tables);
    } else if (!tables.empty() && !tables.back().columns.empty() && words.size() > 1 &&
               to_integer(words[0]) && to_integer(words[1])) {
      // With NCCL_DEBUG, the library's own lines break into the rows.
      if (line.find("NCCL ") != std::string_view::npos) {
        into.warn(to_string(where) + ": a message of NCCL has broken this row, so it is left out.");
        continue;
      }
      tables.back().rows.push_back(
          located(where, [&] { return nccl_row_in(words, tables.back().columns, where); }));
    }
  }
  for (const NcclTable& table : tables)
    located(table.title, [&] { add_nccl_table(table, shape, into); });
  return !tables.empty();
}

}  // namespace tryst

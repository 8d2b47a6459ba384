#include "sim/noise/detour_file.hpp"

#include <iterator>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/formats/cells.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::string_view detours_mark = "tryst-detours";
constexpr std::int64_t detours_format = 1;

/// Takes the rows of a file, two cells each: the mark, the span, and then the detours.
class DetourReader {
 public:
  void read(const Cells& row) {
    if (!has_mark_) {
      // Whatever stands above the mark is a title.
      if (equal_ignoring_case(row[0], detours_mark)) read_mark(row);
    } else if (row.size() != 2) {
      throw InputError(
          fmt::format("a row needs 2 cells, as in \"1.5ms 20us\", and this has {}", row.size()));
    } else if (trace_.span == Time()) {
      if (equal_ignoring_case(row[0], "span")) trace_.span = parse_time(row[1]);
      if (trace_.span == Time()) throw InputError("expected the time measured, as in \"span 10s\"");
    } else {
      add({parse_time(row[0]), parse_time(row[1])});
    }
  }

  DetourTrace finish() const {
    if (!has_mark_) {
      throw InputError(
          fmt::format("not a detour trace: no line says \"{} {}\"; `tryst noise` "
                      "writes one",
                      detours_mark, detours_format));
    }
    if (trace_.span == Time()) throw InputError("it ends before its span");
    if (trace_.lost() == trace_.span) throw InputError("its detours leave no time to work");
    return trace_;
  }

 private:
  void read_mark(const Cells& row) {
    if (row.size() != 2 || to_integer(row[1]) != detours_format) {
      throw InputError(
          fmt::format("this Tryst reads only \"{} {}\"", detours_mark, detours_format));
    }
    has_mark_ = true;
  }

  void add(const Detour& detour) {
    if (!trace_.detours.empty() && detour.start < trace_.detours.back().end()) {
      throw InputError(fmt::format("the detour starts before the previous one ends, at {}",
                                   to_exact_string(trace_.detours.back().end())));
    }
    if (detour.end() > trace_.span) {
      throw InputError("the detour ends after the span of " + to_exact_string(trace_.span));
    }
    trace_.detours.push_back(detour);
  }

  bool has_mark_ = false;
  DetourTrace trace_;
};

}  // namespace

std::string format_detours(const DetourTrace& trace) {
  std::string text = fmt::format("{} {}\nspan {}\n# start duration\n", detours_mark, detours_format,
                                 to_exact_string(trace.span));
  for (const Detour& detour : trace.detours) {
    fmt::format_to(std::back_inserter(text), "{} {}\n", to_exact_string(detour.start),
                   to_exact_string(detour.duration));
  }
  return text;
}

DetourTrace parse_detours(std::string_view text, const std::string& file) {
  DetourReader reader;
  Location where{file};
  for (const std::string_view line : split_lines(text)) {
    ++where.line;
    const Cells row = split_cells(line.substr(0, line.find('#')));
    if (!row.empty()) located(where, [&] { reader.read(row); });
  }
  return located({file}, [&] { return reader.finish(); });
}

DetourTrace cycle_of(const NoiseConfig& config) {
  if (config.kind == NoiseKind::trace) return parse_detours(read_text(config.trace), config.trace);
  return {config.period, {{Time(), config.duration}}};
}

}  // namespace tryst

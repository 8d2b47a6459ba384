#include "traces/model/folder.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "traces/files/output.hpp"
#include "traces/format/layout.hpp"
#include "traces/format/rank_writer.hpp"
#include "traces/model/trace_builder.hpp"

namespace tryst::trace {
namespace {

std::set<Rank> ranks_with_files(const std::filesystem::path& folder) {
  std::set<Rank> ranks;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string stem = entry.path().stem();
    if (!stem.starts_with("rank")) continue;
    const auto rank = static_cast<Rank>(to_integer(stem.substr(4)).value_or(-1));
    if (rank >= 0 && entry.path().filename() == file_name_of(rank)) ranks.insert(rank);
  }
  return ranks;
}

/// Read once and for all, since its rank may still be alive.
std::shared_ptr<const std::string> tail_in(const std::filesystem::path& folder, Rank rank) {
  const std::filesystem::path file = folder / tail_name_of(rank);
  if (!std::filesystem::exists(file)) return nullptr;
  return std::make_shared<const std::string>(read_bytes(
      {file}, 0, std::min<std::size_t>(std::filesystem::file_size(file), layout::largest_block)));
}

std::vector<RankFile> rank_files_in(const std::filesystem::path& folder, const Limits& limits) {
  const std::set<Rank> present = ranks_with_files(folder);
  if (present.empty()) throw InputError({folder}, "it holds no rank's file, such as rank0.tryst");
  const auto file_of = [&](Rank rank) { return RankFile{folder / file_name_of(rank)}; };
  const Rank ranks = RankReader(file_of(*present.begin())).header().ranks;
  located({folder}, [&] { check_rank_count(ranks, limits); });
  if (*present.rbegin() >= ranks) {
    throw InputError({file_of(*present.rbegin()).name},
                     fmt::format("it is of another run: this one had {}", counted(ranks, "rank")));
  }

  std::vector<RankFile> files;
  for (Rank rank = 0; rank < ranks; ++rank) {
    if (!present.contains(rank)) {
      const std::int64_t others = ranks - std::ssize(present) - 1;
      throw InputError({folder},
                       fmt::format("the trace has {}, but the file of rank {}, {}, is missing{}",
                                   counted(ranks, "rank"), rank, file_name_of(rank),
                                   others > 0 ? ", with " + counted(others, "other") : ""));
    }
    files.emplace_back(file_of(rank)).tail = tail_in(folder, rank);
  }
  return files;
}

}  // namespace

bool is_trace_folder(const std::filesystem::path& folder) {
  return !ranks_with_files(folder).empty();
}

Trace read_folder(const std::filesystem::path& folder, const Limits& limits) {
  SiteResolver resolver;
  const std::filesystem::path symbols = folder / symbols_name;
  if (std::filesystem::exists(symbols)) resolver.learn(read_text(symbols), symbols);
  return survey(folder, rank_files_in(folder, limits), resolver);
}

Trace read_recording(const std::filesystem::path& folder) {
  SiteResolver resolver;
  Trace trace = survey(folder, rank_files_in(folder, {}), resolver);
  OutputFile symbols(folder / symbols_name);
  symbols.write(resolver.symbols());
  symbols.close();
  return trace;
}

void write_folder(const Trace& trace, const std::filesystem::path& folder) {
  for (const RankSurvey& rank : trace.ranks) {
    OutputFile file(folder / file_name_of(rank.header.rank));
    RankWriter writer(
        rank.header, [&](std::string_view bytes) { file.write(bytes); }, described_by(trace.sites));
    RankReader reader(rank.file);
    for (Event event; reader.next(event);) writer.write(event);
    writer.flush();
    file.close();
  }
}

}  // namespace tryst::trace

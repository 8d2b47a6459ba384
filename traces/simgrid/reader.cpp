#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/text.hpp"
#include "traces/files/line_blocks.hpp"
#include "traces/simgrid/actions.hpp"
#include "traces/simgrid/simgrid.hpp"

namespace tryst::trace {
namespace {

using Path = std::filesystem::path;

/// Until `read(line)` returns false. Blank lines and comments are passed over.
void for_each_line(const Path& file, auto&& read) {
  LineBlocks blocks(file);
  std::int64_t number = 0;
  for (std::string_view block = blocks.next(); !block.empty(); block = blocks.next()) {
    for (std::size_t end = 0; (end = block.find('\n')) != std::string_view::npos;
         block.remove_prefix(end + 1)) {
      ++number;
      const std::string_view line = trim(block.substr(0, end));
      if (line.empty() || line.starts_with('#')) continue;
      try {
        if (!read(line)) return;
      } catch (const InputError& error) {
        throw InputError({file, number}, error.what());
      }
    }
  }
}

/// A few lines are tried, so that a faulty first line is reported as that.
bool begins_with(const Path& file, bool (*is_wanted)(const Path&, std::string_view)) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return false;
  const Peek peek;
  bool found = false;
  int lines = 0;
  for_each_line(file, [&](std::string_view line) {
    found = is_wanted(file, line.substr(0, 4096));
    return !found && ++lines < 8;
  });
  return found;
}

bool holds_actions(const Path& file) {
  return begins_with(file, [](const Path&, std::string_view line) {
    const auto words = split_words(line);
    return words.size() >= 2 && to_integer(words[0]) && simgrid::is_action(words[1]);
  });
}

/// SimGrid writes the paths from its working directory, into a folder NAME_files beside the index.
bool is_beside_its_index(const Path& entry) {
  return entry.parent_path().string().ends_with("_files");
}

Path file_in_index(const Path& index, const Path& entry) {
  const Path from_index = index.parent_path() / entry;
  Path beside = index.parent_path() / entry.parent_path().filename() / entry.filename();
  std::error_code ignored;
  if (is_beside_its_index(entry) && std::filesystem::exists(beside, ignored)) return beside;
  return std::filesystem::exists(from_index, ignored) ? from_index : entry;
}

bool is_index(const Path& file) {
  return begins_with(file, [](const Path& index, std::string_view line) {
    return (is_beside_its_index(line) && line.find("_rank-") != std::string_view::npos) ||
           holds_actions(file_in_index(index, line));
  });
}

std::set<Path> files_in_index(const Path& index) {
  std::set<Path> files;
  for_each_line(index, [&](std::string_view line) {
    const Path file = file_in_index(index, line);
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) {
      throw InputError(fmt::format("the file {} is missing", line));
    }
    files.insert(file.lexically_normal());
    return true;
  });
  return files;
}

std::set<Path> files_of_actions(const Path& path) {
  if (!std::filesystem::is_directory(path)) {
    if (holds_actions(path)) return {path};
    return is_index(path) ? files_in_index(path) : std::set<Path>();
  }
  const std::set<Path> entries(std::filesystem::directory_iterator(path), {});
  std::vector<Path> indexes;
  std::ranges::copy_if(entries, std::back_inserter(indexes), is_index);
  if (indexes.size() > 1) throw InputError({path}, "it holds several SimGrid indexes: name one");
  if (indexes.size() == 1) return files_in_index(indexes.front());
  std::set<Path> files;
  std::ranges::copy_if(entries, std::inserter(files, files.end()), holds_actions);
  return files;
}

Rank rank_of(std::string_view line, const Limits& limits) {
  if (line.find('\r') != std::string_view::npos) {
    throw InputError("the lines end in CR alone: save the file with LF or CRLF");
  }
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  const auto rank = to_integer(word);
  if (!rank || *rank < 0 || *rank >= INT32_MAX || word.size() == line.size()) {
    throw InputError(
        fmt::format("expected a rank and an action, but found \"{}\"", line.substr(0, 40)));
  }
  check_rank_count(*rank + 1, limits);
  return static_cast<Rank>(*rank);
}

/// An action's arguments cannot be told apart without this.
Rank count_ranks(const Path& path, const std::set<Path>& files, const Limits& limits) {
  std::set<Rank> ranks;
  for (const Path& file : files) {
    for_each_line(file, [&](std::string_view line) {
      ranks.insert(rank_of(line, limits));
      return true;
    });
  }
  if (ranks.empty()) throw InputError({path}, "it is neither SimGrid's actions nor their index");
  Rank count = 0;
  while (ranks.contains(count)) ++count;
  if (count == std::ssize(ranks)) return count;
  throw InputError({path},
                   fmt::format("it has the actions of rank {}, but those of rank {} are missing",
                               *ranks.rbegin(), count));
}

}  // namespace

bool looks_like_simgrid(const Path& path) { return !files_of_actions(path).empty(); }

Trace read_simgrid(const Path& path, const Limits& limits) {
  const std::set<Path> files = files_of_actions(path);
  const Rank ranks = count_ranks(path, files, limits);
  TraceBuilder builder(path, {.ranks = ranks});
  std::vector<simgrid::RankActions> actions;
  actions.reserve(ranks);
  for (Rank rank = 0; rank < ranks; ++rank) actions.emplace_back(builder, rank, ranks);

  for (const Path& file : files) {
    for_each_line(file, [&](std::string_view line) {
      const std::vector<std::string_view> words = split_words(line);
      simgrid::RankActions& rank = actions.at(rank_of(line, limits));
      rank.read(std::span(words).subspan(1));
      return true;
    });
  }
  // A trace written by hand may do without init and finalize. Any other without one is cut short.
  if (std::ranges::none_of(actions, &simgrid::RankActions::is_framed)) {
    for (simgrid::RankActions& rank : actions) rank.end();
  }
  return std::move(builder).finish();
}

}  // namespace tryst::trace

#include "traces/files/own_files.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include "sim/files/file_guard.hpp"
#include "traces/format/rank_reader.hpp"
#include "traces/format/tail.hpp"
#include "traces/sites/site_resolver.hpp"

namespace tryst::trace {
namespace {

namespace fs = std::filesystem;

bool is_named(const std::string& name, const char* ksh_pattern) {
  return fnmatch(ksh_pattern, name.c_str(), FNM_PATHNAME | FNM_EXTMATCH) == 0;
}

bool is_plain(const fs::path& file) { return fs::is_regular_file(fs::symlink_status(file)); }

bool opens_with(const fs::path& file, std::string_view text) {
  const Peek peek;
  return is_plain(file) && read_bytes({file}, 0, text.size()) == text;
}

/// A full disk leaves an empty one.
bool is_rank_file(const fs::path& file) {
  return opens_with(file, fmt::format("{} ", Header::magic)) ||
         (is_plain(file) && fs::is_empty(file));
}

/// Each starts with the mark of a chunk, and one for the order of bytes.
bool opens_as_otf2(const fs::path& file, std::string_view rest = "") {
  return opens_with(file, fmt::format("\x03\x42{}", rest)) ||
         opens_with(file, fmt::format("\x03\x23{}", rest));
}

bool lists_rank_files(const fs::path& index) {
  if (!opens_with(index, "rank0.txt\n")) return false;
  const std::size_t size = fs::file_size(index);
  std::string list;
  for (Rank rank = 0; list.size() < size; ++rank) list += fmt::format("rank{}.txt\n", rank);
  return opens_with(index, list);
}

}  // namespace

bool is_tryst_file(const fs::path& folder, const std::string& name) {
  fs::path file = folder / name;
  if (name == launch_name)
    return fs::is_symlink(file) && is_named(fs::read_symlink(file), "+([0-9]) ranks*");
  if (name == symbols_name) return opens_with(file, symbols_magic);
  return is_named(name, "rank+([0-9]).@(tryst|tail)") && is_plain(file) &&
         is_rank_file(file.replace_extension(".tryst"));
}

bool is_otf2_file(const fs::path& folder, const std::string& name) {
  const fs::path file = folder / name;
  if (name == "traces") return fs::is_directory(fs::symlink_status(file));
  if (name == "traces.otf2") return opens_as_otf2(file, "OTF2");
  return (name == "traces.def" || is_named(name, "traces/+([0-9]).@(def|evt)")) &&
         opens_as_otf2(file) && fs::exists(folder / "traces.otf2");
}

bool is_simgrid_file(const fs::path& folder, const std::string& name) {
  const fs::path file = folder / name;
  if (name == "index.txt") return lists_rank_files(file) && fs::exists(folder / "rank0.txt");
  return is_named(name, "rank+([0-9]).txt") && fs::exists(folder / "index.txt") &&
         opens_with(file, file.stem().string().substr(4) + " init\n");
}

}  // namespace tryst::trace

#include "report/lessons/sliders.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "sim/files/files.hpp"
#include "sim/files/installation.hpp"
#include "sim/text.hpp"
#include "validate/launch/child.hpp"

namespace tryst {
namespace {

bool is_page(const std::filesystem::path& path) {
  return to_lower(path.extension().string()) == ".html";
}

/// A place where commands find a folder's files, and leave none of theirs behind.
class FolderCopy {
 public:
  FolderCopy() : path_(std::filesystem::temp_directory_path() / "tryst-lesson-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw InputError({path_}, "cannot make this folder");
  }
  FolderCopy(const FolderCopy&) = delete;
  FolderCopy& operator=(const FolderCopy&) = delete;
  ~FolderCopy() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  /// Gives the copy. Its folders and large files are only linked, as are its neighbours, so that
  /// ../machines/a.toml is found. Pages are left out.
  std::filesystem::path fill_from(const std::filesystem::path& folder) const {
    const std::filesystem::path original = std::filesystem::canonical(folder);
    std::filesystem::path inner = path_ / original.filename();
    std::filesystem::create_directory(inner);
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(original.parent_path(), ignored))
      std::filesystem::create_symlink(entry, path_ / entry.path().filename(), ignored);

    constexpr std::uintmax_t most_copied_bytes = 16 << 20;
    for (const auto& entry : std::filesystem::directory_iterator(original)) {
      if (is_page(entry)) continue;
      const std::filesystem::path copy = inner / entry.path().filename();
      if (entry.is_regular_file() && entry.file_size() <= most_copied_bytes) {
        std::filesystem::copy_file(entry, copy);
        std::filesystem::permissions(copy, std::filesystem::perms::owner_write,
                                     std::filesystem::perm_options::add);
      } else {
        std::filesystem::create_symlink(entry, copy);
      }
    }
    return inner;
  }

 private:
  std::string path_;
};

void run_commands(const std::string& commands, const std::string& folder,
                  const DeferredInterrupts& interrupts) {
  constexpr std::size_t most_lines_shown = 20;
  const Time limit = Time::from_seconds(600);
  // A sweep must not share its work with others only because the build is part of a batch job.
  const std::string script = fmt::format(
      "unset OMPI_COMM_WORLD_RANK PMI_RANK SLURM_PROCID SLURM_ARRAY_TASK_ID; cd {}; PATH={}:$PATH; "
      "exec </dev/null >/dev/null; {}",
      shell_word(folder), shell_word(installed_file("bin").string()), commands);
  Child shell({"bash", "-ec", script}, limit, interrupts);
  std::deque<std::string> last_lines;
  while (auto line = shell.read_line()) {
    last_lines.push_back(std::move(*line));
    if (last_lines.size() > most_lines_shown) last_lines.pop_front();
  }
  const int status = shell.finish();
  if (shell.has_timed_out())
    throw InputError(fmt::format("its commands did not end within {}", to_string(limit)));
  if (status != 0) {
    throw InputError(
        fmt::format("its commands ended with status {}\n{}", status, fmt::join(last_lines, "\n")));
  }
}

/// Null if the file is no page of a sweep.
Json sweep_in(const std::filesystem::path& page) {
  constexpr std::string_view start = R"(<script type="application/json" id="data">)";
  const std::string html = read_text(page);
  const std::size_t found = html.find(start);
  if (found == std::string::npos) return {};
  const std::string_view rest = std::string_view(html).substr(found + start.size());
  Json data = Json::parse(rest.substr(0, rest.find('<')), nullptr, false);
  return data.is_object() && data["kind"] == "sweep" ? data["content"] : Json();
}

}  // namespace

Json sweep_of(const SlidersBlock& block, const std::filesystem::path& folder) {
  const DeferredInterrupts interrupts;
  const FolderCopy copy;
  const std::filesystem::path place = copy.fill_from(folder);
  run_commands(block.commands, place, interrupts);

  std::vector<Json> sweeps;
  for (const auto& entry : std::filesystem::directory_iterator(place)) {
    if (!is_page(entry)) continue;
    if (Json sweep = sweep_in(entry); !sweep.is_null()) sweeps.push_back(std::move(sweep));
  }
  if (sweeps.size() != 1) {
    throw InputError(fmt::format(
        "its commands must write one page with tryst sweep --html NAME.html, and they wrote {}",
        sweeps.size()));
  }
  const Json& sweep = sweeps.front();
  if (sweep.at("charts").empty()) throw InputError("its sweep has no charts; add --charts all");
  return sweep;
}

void check_slider_settings(const Json& sweep, std::string_view settings) {
  std::vector<std::string_view> keys;
  for (const Json& axis : sweep.at("axes"))
    keys.emplace_back(axis.at("key").get_ref<const std::string&>());
  for (const std::string_view setting : split_words(settings)) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos)
      throw InputError(fmt::format("\"{}\" is not KEY=VALUE", setting));
    const std::string_view key = setting.substr(0, equals);
    const auto place = std::ranges::find(keys, key);
    if (place == keys.end())
      throw InputError(fmt::format("no slider is called \"{}\"; {}", key, suggest(key, keys)));
    const auto values =
        sweep.at("axes").at(place - keys.begin()).at("values").get<std::vector<std::string>>();
    if (std::ranges::count(values, setting.substr(equals + 1)) == 0) {
      throw InputError(
          fmt::format("the sweep has no {}; its values are {}", setting, fmt::join(values, ", ")));
    }
  }
}

}  // namespace tryst

#include "traces/formats.hpp"

#include "sim/error.hpp"
#include "sim/files/output_target.hpp"
#include "sim/text.hpp"
#include "traces/chakra/chakra.hpp"
#include "traces/files/output.hpp"
#include "traces/goal/writer.hpp"
#include "traces/model/folder.hpp"
#include "traces/otf2/otf2.hpp"
#include "traces/replay/replay.hpp"
#include "traces/simgrid/simgrid.hpp"

namespace tryst::trace {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& path, std::string_view extension) {
  return equal_ignoring_case(path.extension().string(), extension);
}

Trace read_any_folder(const fs::path& folder, const Limits& limits) {
  if (is_trace_folder(folder)) return read_folder(folder, limits);
  std::vector<fs::path> anchors;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (has_extension(entry.path(), ".otf2")) anchors.push_back(entry.path());
  }
  if (anchors.size() > 1) throw InputError({folder}, "it holds several .otf2 files: name one");
  if (anchors.size() == 1) return read_otf2(anchors.front(), limits);
  if (looks_like_simgrid(folder)) return read_simgrid(folder, limits);
  throw InputError({folder},
                   "this folder holds no trace: no rank0.tryst, no .otf2 file, and no actions of "
                   "SimGrid");
}

IsOwnFile files_of(Format format) {
  switch (format) {
    case Format::tryst:
      return is_tryst_file;
    case Format::otf2:
      return is_otf2_file;
    case Format::simgrid:
      return is_simgrid_file;
    case Format::goal:
      break;
  }
  return nullptr;
}

bool is_streamed(Format format, const fs::path& path) {
  return format == Format::goal && OutputTarget(path).is_stream();
}

}  // namespace

bool is_trace(const fs::path& path) {
  if (chakra::is_chakra(path)) return false;
  std::error_code ignored;
  return fs::is_directory(path, ignored) || has_extension(path, ".tryst") ||
         has_extension(path, ".otf2") ||
         (fs::is_regular_file(path, ignored) && looks_like_simgrid(path));
}

Trace read_trace(const fs::path& path, const Limits& limits) {
  if (!fs::exists(path)) throw InputError({path}, "cannot read it: No such file or directory");
  if (fs::is_directory(path)) return read_any_folder(path, limits);
  if (has_extension(path, ".tryst")) {
    return read_folder(path.has_parent_path() ? path.parent_path() : ".", limits);
  }
  return has_extension(path, ".otf2") ? read_otf2(path, limits) : read_simgrid(path, limits);
}

Workload load_replay(const fs::path& path, const PatternParameters& parameters,
                     const Limits& limits) {
  const ReplayOptions options = replay_options(parameters);
  return replay(read_trace(path, limits), options);
}

void check_destination(Format format, const fs::path& path) {
  if (!is_streamed(format, path)) const Draft draft(path, files_of(format));
}

std::vector<std::string> write_trace(const Trace& trace, Format format, const fs::path& path,
                                     const CollectiveModel& model) {
  if (is_streamed(format, path)) return write_goal(trace, path, model);
  Draft draft(path, files_of(format));
  if (format != Format::goal) fs::create_directory(draft.path());
  std::vector<std::string> losses;
  if (format == Format::tryst) write_folder(trace, draft.path());
  if (format == Format::goal) losses = write_goal(trace, draft.path(), model);
  if (format == Format::otf2) losses = write_otf2(trace, draft.path());
  if (format == Format::simgrid) losses = write_simgrid(trace, draft.path(), model);
  draft.commit();
  return losses;
}

}  // namespace tryst::trace

#include "traces/chakra/chakra.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "traces/chakra/graph_run.hpp"
#include "traces/replay/replay.hpp"
#include "workload/path_parameters.hpp"

namespace tryst::chakra {
namespace {

namespace fs = std::filesystem;

/// The parts of NAME.RANK.et.
struct FileName {
  std::string name;
  std::optional<std::int64_t> rank;
};

std::optional<FileName> parts_of(fs::path file) {
  // An archive from macOS has one of these beside each file.
  if (file.filename().string().starts_with("._")) return std::nullopt;
  if (equal_ignoring_case(file.extension().string(), ".gz")) file = file.stem();
  if (!equal_ignoring_case(file.extension().string(), ".et")) return std::nullopt;
  const std::string stem = file.stem();
  const std::size_t digits = stem.find_last_not_of("0123456789") + 1;
  return FileName{stem.substr(0, digits), to_integer(stem.substr(digits))};
}

/// By rank.
std::vector<fs::path> files_of_trace(const fs::path& path, const Limits& limits) {
  const bool is_folder = fs::is_directory(path);
  std::optional<FileName> wanted = is_folder ? std::nullopt : parts_of(path);
  if (wanted && (!wanted->rank || !fs::exists(path))) return {path};
  std::multimap<std::int64_t, fs::path> found;
  for (const auto& entry :
       fs::directory_iterator(is_folder ? path : absolute(path).parent_path())) {
    const std::optional<FileName> parts = parts_of(entry.path());
    if (!parts) continue;
    if (!wanted) wanted = parts;
    if (parts->name == wanted->name) {
      found.emplace(parts->rank.value_or(0),
                    (is_folder ? path : path.parent_path()) / entry.path().filename());
    } else if (is_folder) {
      throw InputError({path}, "it holds several of Chakra's traces: name a file of one");
    }
  }
  located({path}, [&] { check_rank_count(std::ssize(found), limits); });
  std::vector<fs::path> files;
  for (const auto& [rank, file] : found) {
    if (rank < std::ssize(files)) throw InputError({file}, "another file is of the same rank");
    if (rank > std::ssize(files) && found.size() > 1)
      throw InputError({path}, fmt::format("the file of rank {} is missing", files.size()));
    files.push_back(file);
  }
  return files;
}

void check_peers(const Graph& graph, std::size_t ranks) {
  for (const Node& node : graph.nodes) {
    const bool is_message = node.kind == Node::Kind::send || node.kind == Node::Kind::recv;
    if (!is_message || (ranks > 1 && node.peer >= 0 && std::cmp_less(node.peer, ranks))) continue;
    throw InputError(fmt::format("node {} has the peer {}, but the trace has {}", node.number,
                                 node.peer, counted(static_cast<std::int64_t>(ranks), "file")));
  }
}

void apply_parameters(Execution& execution, const PatternParameters& parameters) {
  constexpr auto names = std::to_array<std::string_view>({"compute_scale", "buffer", "library"});
  for (const auto& [name, value] : parameters) {
    if (std::ranges::count(names, name) == 0) {
      throw InputError({"-p " + name},
                       "a trace of Chakra has no such parameter; " + suggest(name, names));
    }
    if (name == names[0])
      execution.compute_scale = trace::replay_options({{name, value}}).compute_scale;
  }
  execution.path = path_options_in(parameters).applied_to(DataPath::nccl);
}

class GraphProgram final : public Program {
 public:
  GraphProgram(std::shared_ptr<const Execution> execution, const Communicators& communicators)
      : execution_(std::move(execution)),
        communicators_(communicators),
        runs_(communicators[CommId::world].size()) {}

  void next(Rank rank, Batch& batch) override {
    std::unique_ptr<GraphRun>& run = runs_[rank];
    if (!run) run = std::make_unique<GraphRun>(*execution_, communicators_, rank);
    run->next(batch);
    if (batch.is_last) run.reset();
  }

 private:
  std::shared_ptr<const Execution> execution_;
  const Communicators& communicators_;
  std::vector<std::unique_ptr<GraphRun>> runs_;
};

}  // namespace

bool is_chakra(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return parts_of(path).has_value();
  return std::ranges::any_of(fs::directory_iterator(path, ignored),
                             [](const auto& entry) { return parts_of(entry.path()).has_value(); });
}

Workload load(const fs::path& path, const PatternParameters& parameters, const Limits& limits) {
  const std::vector<fs::path> files = files_of_trace(path, limits);
  std::vector<Graph> graphs;
  std::int64_t memory_nodes = 0;
  for (const fs::path& file : files) {
    const std::string bytes = read_text(file);
    located({file}, [&] { check_peers(graphs.emplace_back(read_graph(bytes)), files.size()); });
    memory_nodes += graphs.back().memory_nodes;
  }
  const auto execution = std::make_shared<Execution>(Execution{std::move(graphs)});
  apply_parameters(*execution, parameters);

  Workload workload{.file = path,
                    .start =
                        [execution](const RunContext& context) {
                          return std::make_unique<GraphProgram>(execution, *context.communicators);
                        },
                    .lines_repeat = false};
  if (files.size() > 1) {
    workload.ranks = static_cast<Rank>(files.size());
  } else {
    workload.warnings.push_back(fmt::format(
        "{}: the trace has one rank, so every rank does the same, and each group has them all.",
        path.string()));
  }
  if (memory_nodes > 0) {
    workload.warnings.push_back(
        fmt::format("{}: remote memory is not modelled, so {} take no time.", path.string(),
                    counted(memory_nodes, "node")));
  }
  return workload;
}

}  // namespace tryst::chakra

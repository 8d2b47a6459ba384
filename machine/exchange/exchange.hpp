#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "machine/exchange/node_import.hpp"
#include "topology/export/export.hpp"
#include "topology/import/import.hpp"

// Machines from other programs' files, and to them. These throw InputError.
namespace tryst {

struct ImportedMachine {
  Machine machine;
  std::int64_t switches = 0;
  std::int64_t nodes = 0;
  std::int64_t adapters = 0;
  /// Cables between switches.
  std::int64_t links = 0;
  std::vector<std::string> warnings;
  /// If the file describes a node. The counts above are then zero.
  std::optional<ImportedNode> node;
};

/// `base` with the fabric or the node that `file` describes, and with those rates and latencies
/// that it gives. `settings` are keys and values, applied last.
ImportedMachine import_machine(const std::filesystem::path& file, const ImportOptions& options,
                               Machine base, const SettingTexts& settings);

/// `format` is dot, graphml or simgrid. If it is empty, the extension of `file` tells.
ExportedFabric export_machine(const Machine& machine, std::string format,
                              const std::filesystem::path& file);

}  // namespace tryst

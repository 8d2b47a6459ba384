#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hardware/core_layout.hpp"
#include "machine/settings.hpp"

namespace tryst {

/// The keys of [node] that say the same.
SettingTexts settings_for(const NodeShape& shape);

struct ImportedNode {
  NodeShape shape;
  /// The names of the fabric's NICs.
  std::vector<std::string> nics;
  std::int32_t gpus = 0;
  /// Full sentences on what was assumed or left out.
  std::vector<std::string> notes;
};

/// Gives `machine` the node that `xml`, the text of `file`, describes. Throws InputError.
ImportedNode import_node(std::string xml, const std::filesystem::path& file, Machine& machine);

}  // namespace tryst

#pragma once

#include <filesystem>

#include "workload/pattern.hpp"

// Chakra's execution traces, as ASTRA-sim reads them: a graph of work for each rank.
namespace tryst::chakra {

/// Whether it is a file NAME.RANK.et, which may be gzipped, or a folder that holds some.
bool is_chakra(const std::filesystem::path& path);

/// One file stands for all that have its NAME. Throws InputError.
Workload load(const std::filesystem::path& path, const PatternParameters& parameters,
              const Limits& limits = {});

}  // namespace tryst::chakra

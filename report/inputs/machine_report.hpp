#pragma once

#include <string>

#include "machine/exchange/exchange.hpp"

namespace tryst {

/// Each preset's name and description.
std::string presets_text();
std::string presets_json();

/// The sections of the machine file as objects, and `origins` by key.
std::string machine_json(const Machine& machine);

/// The counts of an imported fabric.
std::string import_text(const ImportedMachine& imported);
std::string import_json(const ImportedMachine& imported);

/// Every key with its kind, default and meaning, in Markdown.
std::string machine_keys_page();

}  // namespace tryst

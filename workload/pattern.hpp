#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workload/program.hpp"

namespace tryst {

/// A Lua script that every rank runs.
struct PatternSource {
  /// For messages, such as "halo.lua".
  std::string file;
  std::string text;
};

/// The values of `-p NAME=VALUE`, as typed.
using PatternParameters = std::map<std::string, std::string, std::less<>>;

/// Throws InputError for a syntax error, or for a parameter that the script does not have.
Workload load_pattern(const PatternSource& source, const PatternParameters& given = {});

/// A call of `param` in a script's text.
struct DeclaredParameter {
  std::string name;
  /// As written, without quotes. Empty if there is none.
  std::string default_value;
  /// The comment that ends the line.
  std::string help;
};

/// In order of first appearance, and then `buffer` and `library`, which every script takes.
std::vector<DeclaredParameter> declared_parameters(const PatternSource& source);

struct BuiltinPattern {
  std::string_view name;
  /// The script's first line, which is a comment.
  std::string_view summary;
  std::string_view text;

  PatternSource source() const { return {std::string(name) + ".lua", std::string(text)}; }
};

/// In order of name.
std::vector<BuiltinPattern> builtin_patterns();

std::optional<BuiltinPattern> find_builtin_pattern(std::string_view name);

}  // namespace tryst

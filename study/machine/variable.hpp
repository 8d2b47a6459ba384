#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "study/machine/environment.hpp"

namespace tryst {

/// A size as UCX and Open MPI read it: "8192", "8k", "1MB" or "inf", where k is always 1,024.
Bytes parse_library_size(std::string_view text);

/// One variable while it is applied: its value, read as its library would, and the keys it sets.
/// Errors are InputErrors with no location.
class Variable {
 public:
  Variable(Machine& machine, const Environment& environment, const std::string& name)
      : machine_(machine), environment_(environment), effect_{name, environment.at(name)} {}

  std::string_view text() const { return effect_.value; }
  bool as_switch() const;
  Bytes as_size() const { return parse_library_size(text()); }
  std::string_view as_one_of(const std::vector<std::string_view>& choices) const;
  /// The size that a variable of the same environment gives, if it is there.
  Bytes size_of(std::string_view name, Bytes otherwise) const;

  void set(std::string_view key, std::string_view value);
  void set(std::string_view key, Bytes value) { set(key, to_exact_string(value)); }
  /// For a library's own default.
  void set_if_unset(std::string_view key, std::string_view value);

  VariableEffect& effect() { return effect_; }

 private:
  Machine& machine_;
  const Environment& environment_;
  VariableEffect effect_;
};

}  // namespace tryst

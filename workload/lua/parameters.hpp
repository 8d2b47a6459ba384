#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "workload/lua/call.hpp"
#include "workload/lua/matrix.hpp"
#include "workload/pattern.hpp"

namespace tryst::lua {

/// Throws InputError for the first of `given` that is not one of `known`.
void check_parameter_names(const PatternParameters& given, std::span<const std::string_view> known,
                           const std::string& file);

/// The script's `param(name [, default [, kind]])`.
class Parameters {
 public:
  /// `note_names` keeps the names asked for, for `check_all_used`.
  Parameters(PatternParameters given, bool note_names)
      : given_(std::move(given)), notes_names_(note_names && !given_.empty()) {}

  int param(Call& call);
  /// Once every rank has ended.
  void check_all_used(const std::string& file) const;

 private:
  enum class Kind : std::uint8_t {
    size,
    time,
    count,
    positive,
    number,
    boolean,
    text,
    shape,
    matrix
  };

  static Kind kind_of_text(std::string_view text);
  Kind kind_of(const Argument& fallback, const Argument& kind, std::string_view text);
  void push_value(Call& call, Kind kind, std::string_view text);
  void push_number(Call& call, std::string_view text);

  PatternParameters given_;
  bool notes_names_;
  std::set<std::string, std::less<>> asked_;
  Memo<kind_of_text> kinds_;
  std::map<std::string, Matrix, std::less<>> matrices_;
};

}  // namespace tryst::lua

#pragma once

#include <optional>
#include <string>

#include "runner/results.hpp"

namespace tryst {

/// The first operation at which a simulation and a real run differ.
struct Parting {
  Rank rank = 0;
  /// Counts the rank's operations from 1.
  std::int64_t operation = 0;
  std::string file;
  std::uint32_t line = 0;
  /// When it returned.
  Time measured;
  Time predicted;
  /// The simulated rank was at another line, since its script had got other answers.
  bool took_other_course = false;
};

/// The earliest return that is off by a tenth of its own time and a quarter of `whole_error`.
std::optional<Parting> first_parting(const CaseResult& real, const CaseResult& simulated,
                                     Time whole_error);

}  // namespace tryst

#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "study/skeleton/laws/statement_laws.hpp"
#include "traces/model/trace.hpp"

namespace tryst::skeleton {

/// A program for any number of ranks.
struct Model {
  Shapes shapes;
  /// Of each trace, the largest last.
  std::vector<Grid> grids;
  GridRule grid_rule;
  Outline outline;
  /// One for each statement.
  std::vector<Laws> laws;
  /// These are of the largest trace, as in Sequence.
  std::vector<double> loads;
  Volume all;
  std::map<std::string, Volume> left_out;
  Rank ranks_per_node = 1;
  /// For each trace, the share of one rank's calls whose shapes the largest has too.
  std::vector<double> shares_in_common;
};

/// The traces are complete, and in order of size. Throws InputError.
Model model_of(std::span<const trace::Trace> traces);

}  // namespace tryst::skeleton

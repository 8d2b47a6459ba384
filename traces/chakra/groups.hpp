#pragma once

#include <map>
#include <string>
#include <vector>

#include "traces/chakra/graph.hpp"

namespace tryst::chakra {

/// The process groups of a trace. A group's members are the ranks that have a collective in it.
class Groups {
 public:
  /// Stands for the sends and receives, which get a stream of their own beside the collectives.
  static inline const std::string of_messages = "\n";

  /// One graph may stand for all the ranks.
  explicit Groups(const std::vector<Graph>& graphs);

  /// The calls of MPI_Comm_split that make them. Groups with no rank in common take the same one.
  std::size_t rounds() const { return rounds_.size(); }
  /// The group that the graph's rank joins in that round, and its colour. Null if there is none.
  const std::pair<std::string, std::int32_t>* joined(std::size_t round, std::size_t graph) const;

 private:
  /// By graph. One group that has all ranks is in no round, and uses the world.
  std::vector<std::map<std::size_t, std::pair<std::string, std::int32_t>>> rounds_;
};

}  // namespace tryst::chakra

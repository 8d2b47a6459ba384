#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "workload/collective_call.hpp"

namespace tryst::chakra {

struct Node {
  enum class Kind : std::uint8_t { cpu, gpu, send, recv, collective };

  /// It may start once this node has finished, or has been started.
  struct Successor {
    std::uint32_t node = 0;
    bool follows_start = false;
  };

  Kind kind = Kind::cpu;
  CollectiveKind collective = CollectiveKind::barrier;
  /// Its place in the file, from 1.
  std::uint32_t number = 0;
  Time duration;
  /// Of a message, or of a collective's input.
  Bytes size;
  std::int64_t peer = 0;
  /// The process group of a collective.
  std::string group;
  std::uint32_t predecessors = 0;
  std::vector<Successor> successors;
};

/// One rank's nodes. Each comes after all that it depends on, and otherwise as in the file.
struct Graph {
  std::vector<Node> nodes;
  /// Loads and stores of remote memory, which take no time here.
  std::int64_t memory_nodes = 0;
};

/// Reads the bytes of one file. Throws an InputError with no location.
Graph read_graph(std::string_view bytes);

}  // namespace tryst::chakra

// In place of graph.cpp, where protozero is not installed.

#include "sim/error.hpp"
#include "traces/chakra/graph.hpp"

namespace tryst::chakra {

Graph read_graph(std::string_view /*bytes*/) {
  throw InputError(
      "a Chakra trace needs protozero, which was not found when Tryst was built: install "
      "libprotozero-dev and build again");
}

}  // namespace tryst::chakra

#pragma once

#include <string>

#include "study/skeleton/laws/model.hpp"
#include "study/skeleton/lua/expressions.hpp"
#include "study/skeleton/lua/listing.hpp"

namespace tryst::skeleton {

/// Writes the Lua of single statements.
class CallWriter {
 public:
  /// A smaller spread is not written.
  static constexpr double least_spread = 0.005;

  explicit CallWriter(const Model& model) : model_(model), lua_(model.grids.back()) {}

  /// Not for a sweep. `peer` stands for the one peer of a send, a receive or an access.
  std::string call(const Token& token, const Laws& laws, const std::string& peer = {}) const;
  void add_sweep(Listing& listing, const Token& token, const Laws& laws) const;
  /// Empty if there is none to speak of.
  std::string work(const Law& seconds, double spread = 0) const;

 private:
  struct Arguments {
    std::string to;
    std::string from;
    std::string size;
    Axes axes = 0;
  };

  /// Without what becomes of its request.
  std::string bare_call(const Shape& shape, const Arguments& arguments) const;
  std::string collective(const Shape& shape, const Arguments& arguments) const;
  std::string partner(Sweep::Partner partner, Axes axes, const Shape& shape) const;

  const Model& model_;
  Expressions lua_;
};

/// The variable that holds the communicator of a slice.
std::string communicator_of(Axes axes, const Grid& grid);

}  // namespace tryst::skeleton

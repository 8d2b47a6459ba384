#pragma once

namespace tryst {

/// Several lambdas as one visitor.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};

}  // namespace tryst

#pragma once

#include <cstdint>
#include <filesystem>

#include "workload/lua/interpreter.hpp"

namespace tryst::lua {

/// Where the entries of a Matrix Market file are. It is read once, for all ranks.
class Matrix {
 public:
  Matrix(Interpreter& interpreter, const std::filesystem::path& path);

  /// Pushes a new table of `rows`, `columns` and the functions `row` and `column`.
  void push(lua_State* state) const;

 private:
  std::int32_t rows_ = 0;
  std::int32_t columns_ = 0;
  Reference row_{};
  Reference column_{};
};

}  // namespace tryst::lua

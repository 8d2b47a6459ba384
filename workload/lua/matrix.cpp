#include "workload/lua/matrix.hpp"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "sim/files.hpp"
#include "sim/matrix_market.hpp"
#include "workload/lua/call.hpp"
#include "workload/lua/values.hpp"

namespace tryst::lua {
namespace {

/// A row and a column, or a column and a row.
using Position = std::pair<std::int32_t, std::int32_t>;

/// Makes the function that lists, in order, where one of `count` rows or columns has entries.
Reference make_lookup(Interpreter& interpreter, const char* name, std::int32_t count,
                      std::vector<Position> positions) {
  std::ranges::sort(positions);
  positions.erase(std::ranges::unique(positions).begin(), positions.end());
  interpreter.push_function({name, [count, all = std::move(positions)](Call& call) {
                               const std::int32_t index =
                                   call.take_last("the index").integer(0, count - 1);
                               const auto found =
                                   std::ranges::equal_range(all, index, {}, &Position::first);
                               push_integers(call.state(), std::views::values(found));
                               return 1;
                             }});
  return Interpreter::keep(interpreter.state());
}

}  // namespace

Matrix::Matrix(Interpreter& interpreter, const std::filesystem::path& path) {
  const SparseMatrix matrix = parse_matrix_market(read_text(path), path.string());
  std::vector<Position> by_row;
  std::vector<Position> by_column;
  for (const SparseMatrix::Entry& entry : matrix.entries) {
    by_row.emplace_back(entry.row, entry.column);
    by_column.emplace_back(entry.column, entry.row);
  }
  rows_ = matrix.rows;
  columns_ = matrix.columns;
  row_ = make_lookup(interpreter, "row", rows_, std::move(by_row));
  column_ = make_lookup(interpreter, "column", columns_, std::move(by_column));
}

void Matrix::push(lua_State* state) const {
  lua_createtable(state, 0, 4);
  set_integer(state, "rows", rows_);
  set_integer(state, "columns", columns_);
  Interpreter::push(state, row_);
  lua_setfield(state, -2, "row");
  Interpreter::push(state, column_);
  lua_setfield(state, -2, "column");
}

}  // namespace tryst::lua

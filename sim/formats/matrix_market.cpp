#include "sim/formats/matrix_market.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

using Words = std::vector<std::string_view>;

class MatrixMarketReader {
 public:
  MatrixMarketReader(std::string_view text, const std::string& file)
      : lines_(split_lines(text)), where_{file} {}

  SparseMatrix read() {
    read_banner();
    const std::int64_t promised = read_sizes();
    std::int64_t found = 0;
    for (Words words = next_row(); !words.empty(); words = next_row(), ++found) {
      if (found == promised) fail(fmt::format("the size line promises only {} entries", promised));
      read_entry(words);
    }
    if (found < promised)
      fail(fmt::format("the file ends after {} of {} entries", found, promised));
    return std::move(matrix_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(where_, cause); }

  Words next_words() {
    while (where_.line < std::ssize(lines_)) {
      if (Words words = split_words(lines_[where_.line++]); !words.empty()) return words;
    }
    return {};
  }

  Words next_row() {
    Words words = next_words();
    while (!words.empty() && words[0].starts_with('%')) words = next_words();
    return words;
  }

  std::string one_of(std::string_view word, const Words& choices) const {
    std::string choice = to_lower(word);
    if (std::ranges::count(choices, choice) == 0) {
      fail(fmt::format("unknown kind of matrix \"{}\"; {}", word, suggest(word, choices)));
    }
    return choice;
  }

  void read_banner() {
    const Words words = next_words();
    if (words.size() != 5 || !is_matrix_market(words[0])) {
      fail("expected a first line such as \"%%MatrixMarket matrix coordinate real general\"");
    }
    one_of(words[1], {"matrix"});
    dense_ = one_of(words[2], {"coordinate", "array"}) == "array";
    const std::string field = one_of(words[3], {"real", "double", "integer", "complex", "pattern"});
    values_ = field == "pattern" ? 0 : field == "complex" ? 2 : 1;
    const std::string symmetry =
        one_of(words[4], {"general", "symmetric", "skew-symmetric", "hermitian"});
    mirrored_ = symmetry != "general";
    skew_ = symmetry == "skew-symmetric";
  }

  std::int64_t whole(std::string_view word, std::string_view what, std::int64_t least,
                     std::int64_t most) const {
    const auto number = to_integer(word);
    if (!number || *number < least || *number > most) {
      fail(fmt::format("{} must be from {} to {}, not \"{}\"", what, least, most, word));
    }
    return *number;
  }

  /// Returns how many entries follow.
  std::int64_t read_sizes() {
    constexpr std::int64_t largest = std::numeric_limits<std::int32_t>::max();
    const Words words = next_row();
    if (words.size() != (dense_ ? 2 : 3)) {
      fail(dense_ ? "expected the numbers of rows and columns"
                  : "expected the numbers of rows, columns and entries");
    }
    const std::int64_t rows = whole(words[0], "the number of rows", 1, largest);
    const std::int64_t columns = whole(words[1], "the number of columns", 1, largest);
    if (mirrored_ && rows != columns) fail("a symmetric matrix must be square");
    matrix_.rows = static_cast<std::int32_t>(rows);
    matrix_.columns = static_cast<std::int32_t>(columns);
    if (!dense_) return whole(words[2], "the number of entries", 0, largest);
    start_dense_column(0);
    return mirrored_ ? rows * (skew_ ? rows - 1 : rows + 1) / 2 : rows * columns;
  }

  void start_dense_column(std::int32_t column) {
    next_dense_ = {.row = !mirrored_ ? 0 : skew_ ? column + 1 : column, .column = column};
  }

  SparseMatrix::Entry read_position(const Words& words) {
    if (!dense_) {
      return {static_cast<std::int32_t>(whole(words[0], "the row", 1, matrix_.rows) - 1),
              static_cast<std::int32_t>(whole(words[1], "the column", 1, matrix_.columns) - 1)};
    }
    const SparseMatrix::Entry entry = next_dense_;
    if (++next_dense_.row == matrix_.rows) start_dense_column(entry.column + 1);
    return entry;
  }

  double read_value(std::string_view word) const {
    const auto value = to_real(word.substr(word.starts_with('+') ? 1 : 0));
    if (!value) fail(fmt::format("\"{}\" is not a number", word));
    return *value;
  }

  void read_entry(const Words& words) {
    const std::size_t indices = dense_ ? 0 : 2;
    if (words.size() != indices + values_) {
      fail(fmt::format("expected {} numbers, found {}", indices + values_, words.size()));
    }
    SparseMatrix::Entry entry = read_position(words);
    entry.line = where_.line;
    if (values_ > 0) entry.value = read_value(words[indices]);
    const double imaginary = values_ > 1 ? read_value(words.back()) : 0;
    if (dense_ && entry.value == 0 && imaginary == 0) return;
    matrix_.entries.push_back(entry);
    if (mirrored_ && entry.row != entry.column) {
      matrix_.entries.push_back(
          {entry.column, entry.row, skew_ ? -entry.value : entry.value, entry.line});
    }
  }

  Words lines_;
  Location where_;
  bool dense_ = false;
  bool mirrored_ = false;
  bool skew_ = false;
  std::size_t values_ = 1;
  SparseMatrix::Entry next_dense_;
  SparseMatrix matrix_;
};

}  // namespace

bool is_matrix_market(std::string_view text) {
  constexpr std::string_view banner = "%%MatrixMarket";
  return equal_ignoring_case(trim(text).substr(0, banner.size()), banner);
}

SparseMatrix parse_matrix_market(std::string_view text, const std::string& file) {
  return MatrixMarketReader(text, file).read();
}

}  // namespace tryst

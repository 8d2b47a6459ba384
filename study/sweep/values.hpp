#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tryst {

/// A number in the base unit of its kind: "s", "B", "B/s", or "" for a plain one.
struct Measure {
  double number = 0;
  std::string_view unit;
};

/// What `text` measures, if it is a number, a time, a size or a rate.
std::optional<Measure> measure_of(std::string_view text);

/// The right side of `--vary`: values and ranges between commas. A range is `A..B`, `A..B:+STEP` or
/// `A..B:xFACTOR`. Commas within brackets or double quotes belong to a value.
class ValueList {
 public:
  /// Throws an InputError with no location.
  explicit ValueList(std::string_view text);

  /// Known without listing the values, however many they are.
  double count() const;
  /// Each as one would type it for a single run.
  std::vector<std::string> values() const;

 private:
  struct Range {
    double first = 0;
    double step = 0;
    bool is_geometric = false;
    double count = 0;
    /// The numbers are in this unit, as it was typed.
    std::string unit;

    std::string at(double index) const;
  };
  struct Item {
    std::string text;
    std::optional<Range> range;
  };

  static std::optional<Range> read_range(std::string_view text);

  std::vector<Item> items_;
};

}  // namespace tryst

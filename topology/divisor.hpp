#pragma once

#include <bit>
#include <cstdint>

namespace tryst {

/// Divides non-negative 32-bit numbers by multiplying, since computed routes are mostly division.
class Divisor {
 public:
  constexpr Divisor() : Divisor(1) {}
  constexpr explicit Divisor(std::int32_t value)
      : value_(value),
        shift_(31 + static_cast<int>(std::bit_width(static_cast<std::uint32_t>(value - 1)))),
        factor_(((std::uint64_t{1} << shift_) + value - 1) / value) {}

  constexpr std::int32_t value() const { return value_; }

  friend constexpr std::int32_t operator/(std::int32_t number, const Divisor& by) {
    return static_cast<std::int32_t>((static_cast<std::uint64_t>(number) * by.factor_) >>
                                     by.shift_);
  }
  friend constexpr std::int32_t operator%(std::int32_t number, const Divisor& by) {
    return number - number / by * by.value_;
  }

 private:
  std::int32_t value_;
  int shift_;
  std::uint64_t factor_;
};

}  // namespace tryst

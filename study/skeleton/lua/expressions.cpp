#include "study/skeleton/lua/expressions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tryst::skeleton {
namespace {

constexpr std::string_view axis_names = "xyzw";
constexpr int whole_digits = 6;
constexpr int margin_digits = 4;

std::string number(double value, int digits) {
  constexpr double longest_in_full = 1e12;
  const bool is_long = std::abs(value) >= std::pow(10, digits) && std::abs(value) < longest_in_full;
  return is_long ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, digits);
}

std::string power_of_ranks(int sixths) {
  const int common = std::gcd(sixths, 6);
  if (sixths == 6) return "nranks";
  if (common == 6) return fmt::format("nranks ^ {}", sixths / 6);
  return fmt::format("nranks ^ ({} / {})", sixths / common, 6 / common);
}

}  // namespace

std::string bracketed(const std::string& expression) {
  return expression.find(' ') == std::string::npos ? expression : "(" + expression + ")";
}

std::string Expressions::name(Axes axes) const {
  std::string letters;
  for (int axis = 0; axis < axes_; ++axis) {
    if (has_axis(axes, axis)) letters += axis_names[axis];
  }
  return letters;
}

std::string Expressions::size(Axes axes) const {
  if (axes == all_) return "nranks";
  if (axes == 0) return "1";
  return fmt::format("n{}", fmt::join(name(axes), " * n"));
}

std::string Expressions::index(Axes axes) const {
  if (axes == all_) return "rank";
  if (std::has_single_bit(axes)) return name(axes);
  return fmt::format("(rank // {} % {})", bracketed(stride(axes)), bracketed(size(axes)));
}

std::string Expressions::stride(Axes axes) const {
  return size(all_ & ~((1U << std::bit_width(axes)) - 1));
}

std::string Expressions::neighbour(int axis, bool is_up) const {
  if (axes_ == 1) return is_up ? "right" : "left";
  return name(1U << axis) + (is_up ? "_up" : "_down");
}

std::string Expressions::peer(const Peer& peer) const {
  switch (peer.rule) {
    case Peer::Rule::none:
      return "PROC_NULL";
    case Peer::Rule::first:
      return "0";
    case Peer::Rule::last:
      return "nranks - 1";
    case Peer::Rule::mirror:
      return "nranks - 1 - rank";
    case Peer::Rule::transposed:
      return "transposed";
    case Peer::Rule::offset:
      break;
  }
  const Axes moved = axes_of(peer.offset);
  if (moved == 0) return "rank";
  const int axis = std::countr_zero(moved);
  if (std::has_single_bit(moved) && std::abs(peer.offset[axis]) == 1) {
    return neighbour(axis, peer.offset[axis] > 0);
  }
  return fmt::format("neighbour({})", fmt::join(std::span(peer.offset).first(axes_), ", "));
}

std::string Expressions::condition(const Guard& guard) const {
  const std::string_view is = guard.is_negated ? "~=" : "==";
  const Axes axis = 1U << guard.axis;
  switch (guard.test) {
    case Guard::Test::everyone:
      break;
    case Guard::Test::root:
      return fmt::format("rank {} 0", is);
    case Guard::Test::even_rank:
      return fmt::format("rank % 2 {} 0", is);
    case Guard::Test::even_place:
      return fmt::format("{} % 2 {} 0", index(axis), is);
    case Guard::Test::even_sum:
      return fmt::format("({}) % 2 {} 0", fmt::join(name(all_), " + "), is);
    case Guard::Test::low_face:
      return fmt::format("{} {} 0", index(axis), is);
    case Guard::Test::high_face:
      return fmt::format("{} {} {} - 1", index(axis), is, size(axis));
  }
  return "true";
}

std::string Expressions::term(const Law& law, int digits) const {
  const Term& term = law.term;
  std::string text;
  if (term.has_logarithm) text += " * math.log(nranks, 2)";
  if (term.times != 0) text += " * " + size(term.times);
  for (int axis = 0; axis < axes_; ++axis) {
    if (!has_axis(term.padded, axis)) continue;
    text += fmt::format(" * (1 / {} + {})", size(1U << axis),
                        number(law.margin, std::min(digits, margin_digits)));
  }
  if (term.sixths != 0) {
    text += (term.sixths > 0 ? " * " : " / ") + power_of_ranks(std::abs(term.sixths));
  }
  if (term.over != 0) text += " / " + bracketed(size(term.over));
  return text;
}

std::string Expressions::law(const Law& law, double unit, int digits) const {
  if (law.is_constant()) return number(law.constant * unit, digits);
  std::string varying = number(std::abs(law.factor) * unit, digits) + term(law, digits);
  if (varying.starts_with("1 * ")) varying.erase(0, 4);
  if (law.constant == 0 && law.factor > 0) return varying;
  const std::string constant = number(std::abs(law.constant) * unit, digits);
  if (law.factor < 0) return fmt::format("{} - {}", constant, varying);
  return fmt::format("{} {} {}", varying, law.constant < 0 ? '-' : '+', constant);
}

std::string Expressions::whole(const Law& law) const {
  if (law.is_constant()) return fmt::format("{:.0f}", law.constant);
  return fmt::format("round({})", this->law(law, 1, whole_digits));
}

}  // namespace tryst::skeleton

#include "traces/goal/scanner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/text.hpp"

namespace tryst::goal {

const std::array<bool, 256> Scanner::in_word = [] {
  std::array<bool, 256> table{};
  for (char c = '0'; c <= 'z'; ++c) table[c] = is_letter(c) || is_digit(c) || c == '_';
  return table;
}();

bool Scanner::next_block() {
  const std::string_view block = blocks_.next();
  at_ = block.begin();
  end_ = block.end();
  return !block.empty();
}

bool Scanner::find_token_slowly() {
  while (at_ != end_ || next_block()) {
    advance_to(at_);
    if (*at_ != '\n') return true;
    ++at_;
    ++line_;
  }
  return false;
}

void Scanner::skip_comments() {
  while (at_[0] == '/' && at_[1] == '*') {
    skip_block_comment();
    while (is_blank(*at_)) ++at_;
  }
  if (at_[0] == '/' && at_[1] == '/') at_ = std::find(at_, end_, '\n');
}

void Scanner::skip_block_comment() {
  const Location start = where();
  for (at_ += 2; at_[0] != '*' || at_[1] != '/';) {
    if (*at_++ == '\n') ++line_;
    if (at_ == end_ && !next_block()) throw InputError(start, "this comment is never closed");
  }
  at_ += 2;
}

void Scanner::expected(std::string_view what) const {
  constexpr std::size_t most_shown = 40;
  std::string rest(trim({at_, std::find(at_, end_, '\n')}).substr(0, most_shown));
  std::ranges::replace_if(rest, [](char c) { return c < ' ' || c > '~'; }, '?');
  throw InputError(where(), rest.empty() ? fmt::format("expected {} before the line ends", what)
                                         : fmt::format("expected {}, not \"{}\"", what, rest));
}

void Scanner::too_large(std::string_view what, std::int64_t most) const {
  expected(fmt::format("{} of at most {}", what, with_commas(most)));
}

}  // namespace tryst::goal

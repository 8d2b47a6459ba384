#include "topology/import/graphs/dot_tokens.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::importers {
namespace {

bool is_in_dot_word(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter >= 0x80;
}

}  // namespace

bool DotTokens::sees(std::string_view token) const {
  return is_in_dot_word(token.front()) ? equal_ignoring_case(next_word(), token)
                                       : rest().starts_with(token);
}

bool DotTokens::take(std::string_view token) {
  if (!sees(token)) return false;
  pass(token.size());
  return true;
}

void DotTokens::expect(std::string_view token) {
  if (!take(token)) throw InputError(fmt::format("expected \"{}\"", token));
}

std::string_view DotTokens::take_id() {
  if (sees("<")) return take_html();
  if (sees("\"")) {
    std::string& text = strings_.emplace_back(take_quoted());
    while (take("+")) text += take_quoted();
    return text;
  }
  const std::string_view word = next_word();
  if (word.empty() || word == "-") {
    throw InputError(is_at_end() ? "the file ends within the graph"
                                 : fmt::format("expected a name, not \"{}\"", rest().front()));
  }
  pass(word.size());
  return word;
}

std::string_view DotTokens::next_word() const {
  const std::string_view text = rest();
  const std::string_view after_sign = text.substr(text.starts_with('-') ? 1 : 0);
  return {text.begin(), std::ranges::find_if_not(after_sign, is_in_dot_word)};
}

void DotTokens::pass(std::size_t length) {
  offset_ += length;
  skip_blanks();
}

void DotTokens::skip_blanks() {
  while (true) {
    offset_ = std::min(text_.find_first_not_of(" \t\r\n", offset_), text_.size());
    const bool is_block = rest().starts_with("/*");
    if (!is_block && !rest().starts_with("//") && !rest().starts_with('#')) return;
    const std::string_view close = is_block ? "*/" : "\n";
    const std::size_t end = text_.find(close, offset_ + (is_block ? 2 : 1));
    offset_ = end == std::string_view::npos ? text_.size() : end + close.size();
  }
}

std::string DotTokens::take_quoted() {
  const std::string_view text = rest();
  std::string plain;
  for (std::size_t i = 1; text.starts_with('"') && i < text.size(); ++i) {
    if (text[i] == '"') {
      pass(i + 1);
      return plain;
    }
    const std::string_view next = text.substr(i);
    if (next.starts_with("\\\n") || next.starts_with("\\\r\n")) {
      i = text.find('\n', i);
    } else {
      if (next.starts_with("\\\"") || next.starts_with("\\\\")) ++i;
      plain += text[i];
    }
  }
  throw InputError("this string lacks a quote");
}

std::string_view DotTokens::take_html() {
  const std::string_view text = rest();
  std::size_t depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '<') ++depth;
    if (text[i] != '>' || --depth > 0) continue;
    pass(i + 1);
    return text.substr(1, i - 1);
  }
  throw InputError("this < has no >");
}

}  // namespace tryst::importers

#include "workload/lua/rewrite.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <vector>

#include <fmt/core.h>

#include "workload/lua/tokens.hpp"

namespace tryst::lua {
namespace {

/// What a pass of a loop or a call counts as: about its instructions.
constexpr int steps_per_pass = 8;

/// Copies a text from left to right, with changes.
class Splicer {
 public:
  explicit Splicer(std::string_view text) : rest_(text) {}

  void replace(std::string_view piece, std::string_view replacement) {
    result_.append(rest_.begin(), piece.begin()).append(replacement);
    rest_ = {piece.end(), rest_.end()};
  }
  void insert_before(std::string_view piece, std::string_view text) {
    replace(piece.substr(0, 0), text);
  }
  void insert_after(std::string_view piece, std::string_view text) {
    replace(piece.substr(piece.size()), text);
  }
  std::string finish() { return result_.append(rest_); }

 private:
  std::string_view rest_;
  std::string result_;
};

bool is_in_literal_list(const Token& token) {
  const std::string_view text = token.text;
  return token.kind == Token::Kind::string ||
         std::isdigit(static_cast<unsigned char>(text[0])) != 0 || text == "nil" ||
         text == "true" || text == "false" || text == "," || text == "." || text == "-";
}

/// The text of the call that starts with `call`, if it is on one line and has only literals.
std::optional<std::string_view> literal_call(std::span<const Token> call) {
  const auto end = std::ranges::find_if_not(call.subspan(2), is_in_literal_list);
  if (end == call.end() || end->text != ")") return std::nullopt;
  const std::string_view text(call.front().text.begin(), end->text.end());
  if (text.find_first_of("\r\n") != std::string_view::npos) return std::nullopt;
  return text;
}

}  // namespace

std::string with_step_counts(std::string_view body) {
  const std::string on_entry =
      fmt::format(" local __tryst_left = {}({}); ", step_counter, steps_per_pass);
  const std::string on_pass = fmt::format(
      " __tryst_left = __tryst_left - 1 if __tryst_left <= 0 then __tryst_left = {}({}) end ",
      step_counter, steps_per_pass * passes_per_count);
  Splicer result(body);
  result.insert_before(body, on_entry);
  bool is_in_signature = false;
  for (const Token& token : tokenise(body)) {
    if (token.text == "do" || token.text == "repeat") result.insert_after(token.text, on_pass);
    if (token.text == "goto") result.insert_before(token.text, on_pass);
    if (token.text == ")" && is_in_signature) result.insert_after(token.text, on_entry);
    is_in_signature = token.text == "function" || (is_in_signature && token.text != ")");
  }
  return result.finish();
}

std::string with_calls_folded(
    std::string_view text, std::string_view function,
    const std::function<std::optional<std::string>(std::string_view call)>& evaluate) {
  std::vector<Token> tokens = tokenise(text);
  std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::comment; });
  Splicer result(text);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text != function) continue;
    const std::string_view before = i > 0 ? tokens[i - 1].text : "";
    if (i + 1 == tokens.size() || tokens[i + 1].text != "(" || before == "function")
      return std::string(text);
    // After these, a call is a value and cannot be a statement.
    if (before != "=" && before != "," && before != "(") continue;
    const auto call = literal_call(std::span(tokens).subspan(i));
    if (const auto value = call ? evaluate(*call) : std::nullopt)
      result.replace(*call, "(" + *value + ")");
  }
  return result.finish();
}

}  // namespace tryst::lua

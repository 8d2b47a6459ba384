#include "traces/sites/stack_text.hpp"

#include <array>
#include <optional>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::trace {
namespace {

std::optional<Frame> parse_frame(std::string_view row) {
  std::array<std::string, 6> fields;
  row = row.substr(0, row.find_last_not_of(" \t") + 1);
  if (std::ranges::count(row, '\t') != std::ssize(fields) - 1) return std::nullopt;
  for (std::string& field : fields) {
    field = as_field(std::string(row.substr(0, row.find('\t'))));
    row.remove_prefix(std::min(field.size() + 1, row.size()));
  }
  const auto& [module, offset, function, file, line, is_thin] = fields;
  const std::int64_t address = to_integer(offset).value_or(-1);
  const std::int64_t number = to_integer(line).value_or(-1);
  if (address < 0 || number < 0) return std::nullopt;
  return Frame{module, static_cast<std::uint64_t>(address), function, file, number, is_thin == "1"};
}

}  // namespace

CallStack parse_stack(std::string_view text, const std::string& file) {
  const std::vector<std::string_view> rows = split_lines(text);
  if (rows.empty()) return {};
  CallStack stack{as_field(std::string(rows.front()))};
  for (std::int64_t row = 1; row < std::ssize(rows); ++row) {
    if (trim(rows[row]).empty()) continue;
    std::optional<Frame> frame = parse_frame(rows[row]);
    const std::string cause =
        "a call site is damaged: it should have a module, an offset, a function, a file, a line "
        "and 0 or 1, between tabs";
    if (!frame) throw file.empty() ? InputError(cause) : InputError({file, row + 1}, cause);
    stack.frames.push_back(std::move(*frame));
  }
  return stack;
}

}  // namespace tryst::trace

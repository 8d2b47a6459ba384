#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tryst {

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// The lines of `text` without their LF or CRLF; element i is line i + 1.
std::vector<std::string_view> split_lines(std::string_view text);

/// The non-empty pieces between any of `separators`.
std::vector<std::string_view> split_words(std::string_view text,
                                          std::string_view separators = " \t");

/// The number that the whole of `text` spells, if it does.
std::optional<std::int64_t> to_integer(std::string_view text);
std::optional<double> to_real(std::string_view text);

/// "1,048,576"
std::string with_commas(std::int64_t number);

/// "1 rank", "4,096 ranks"
std::string counted(std::int64_t number, std::string_view noun);

/// `text` as one word of a shell command, in quotes if it needs them.
std::string shell_word(std::string_view text);

/// For an unknown name: `did you mean "x"?` if a known one is near, and otherwise the choices.
std::string suggest(std::string_view unknown, std::span<const std::string_view> known);

}  // namespace tryst

#include "report/lessons/url.hpp"

#include <cctype>
#include <charconv>

#include <fmt/format.h>

namespace tryst {

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char code = 0;
    const bool is_code =
        text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(&text[i + 1], &text[i + 2] + 1, code, 16).ptr == &text[i + 2] + 1;
    bytes += is_code ? static_cast<char>(code) : text[i];
    if (is_code) i += 2;
  }
  return bytes;
}

std::string percent_encoded(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain =
        std::isalnum(byte) != 0 || std::string_view("-._").find(c) != std::string_view::npos;
    text += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return text;
}

bool is_remote(std::string_view url) {
  const std::size_t end = url.find_first_of(":/#");
  return url.starts_with("//") || (end != std::string_view::npos && url[end] == ':');
}

}  // namespace tryst

#include "report/pictures/markup.hpp"

#include <nlohmann/json.hpp>

namespace tryst {

std::string compact_json(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_string(std::string_view text) { return compact_json(text); }

std::string escape_markup(std::string_view text) {
  // A file's name need not be valid UTF-8, and the way through JSON mends that.
  const auto valid = Json::parse(json_string(text)).get<std::string>();
  std::string escaped;
  for (const char c : valid) {
    if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      escaped += "&#" + std::to_string(c) + ";";
    } else if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') {
      escaped += "\uFFFD";
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace tryst

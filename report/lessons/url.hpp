#pragma once

#include <string>
#include <string_view>

namespace tryst {

/// As a part of a URL, which is also safe within an attribute.
std::string percent_encoded(std::string_view bytes);
/// A % with no two hexadecimal digits after it stays.
std::string percent_decoded(std::string_view text);

/// Whether it leads off this computer, as https://... and mailto:... do.
bool is_remote(std::string_view url);

}  // namespace tryst

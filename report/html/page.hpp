#pragma once

#include <string>
#include <string_view>

namespace tryst {

struct Page {
  /// Names the module of page/main.js that shows it.
  std::string_view kind;
  std::string title;
  std::string subtitle;
  /// That module's data, in JSON.
  std::string content;
  /// Markup that can be read even where no script runs.
  std::string body;
};

/// One HTML file that needs nothing beside it.
std::string html_document(const Page& page);

/// Throws InputError if this build cannot make pages.
void check_pages_are_built();

}  // namespace tryst

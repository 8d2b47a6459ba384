#include "report/html/page.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "generated/page_parts.hpp"
#include "report/formats/json.hpp"
#include "report/pictures/markup.hpp"
#include "sim/error.hpp"

namespace tryst {
namespace {

constexpr std::string_view page_frame = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
{style}</style>
</head>
<body>
<noscript>This page is drawn by JavaScript.</noscript>{body}
<footer><details><summary>Made by Tryst, and drawn with D3, under this licence</summary>
<pre>{licence}</pre></details></footer>
<script type="application/json" id="data">{data}</script>
<script>
{library}</script>
<script>
{script}</script>
</body>
</html>
)";

std::string_view page_part(std::string_view name) {
  return std::ranges::find(embedded::page_parts, name, &EmbeddedFile::name)->text;
}

/// In JSON a '<' can only be within a string, where this spelling cannot end the script element.
std::string without_tags(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  for (const char c : json) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace

void check_pages_are_built() {
  if (page_part("script").empty()) {
    throw InputError("--html needs a build with esbuild and D3 (Debian's esbuild and node-d3)");
  }
}

std::string html_document(const Page& page) {
  const std::string data = fmt::format(
      R"({{"format":{},"kind":"{}","title":{},"subtitle":{},"content":{}}})", json_format,
      page.kind, json_string(page.title), json_string(page.subtitle), page.content);
  return fmt::format(page_frame, fmt::arg("title", escape_markup(page.title)),
                     fmt::arg("body", page.body), fmt::arg("style", page_part("style")),
                     fmt::arg("licence", escape_markup(page_part("licence"))),
                     fmt::arg("data", without_tags(data)),
                     fmt::arg("library", page_part("library")),
                     fmt::arg("script", page_part("script")));
}

}  // namespace tryst

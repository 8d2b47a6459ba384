#include "study/skeleton/lua/listing.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace tryst::skeleton {

void Listing::add(std::string code, std::string_view comment) {
  if (!code.empty()) code.insert(0, 2 * static_cast<std::size_t>(depth_), ' ');
  lines_.push_back({std::move(code), as_comment(comment)});
}

void Listing::open(std::string code, std::string_view comment) {
  add(std::move(code), comment);
  ++depth_;
}

void Listing::close(std::string code) {
  --depth_;
  add(std::move(code));
}

void Listing::add_list(std::string_view before, std::span<const std::string> items,
                       std::string_view after) {
  constexpr std::size_t width = 88;
  std::string line(before);
  for (const std::string& item : items) {
    const bool is_first = &item == items.data();
    if (!is_first) line += ',';
    if (line.size() + item.size() > width) {
      add(std::exchange(line, "    "));
    } else if (!is_first) {
      line += ' ';
    }
    line += item;
  }
  add(line.append(after));
}

std::string Listing::code() const {
  std::string all;
  for (const Line& line : lines_) all += line.code + '\n';
  return all;
}

std::string Listing::text() const {
  constexpr std::size_t last_column = 60;
  std::size_t column = 0;
  for (const Line& line : lines_) {
    if (!line.comment.empty() && line.code.size() <= last_column) {
      column = std::max(column, line.code.size());
    }
  }
  std::string all;
  for (const auto& [code, comment] : lines_) {
    all += comment.empty() ? code + '\n' : fmt::format("{:{}}  -- {}\n", code, column, comment);
  }
  return all;
}

std::string as_comment(std::string_view text) {
  std::string comment(text);
  std::ranges::replace_if(comment, [](unsigned char letter) { return letter < ' '; }, '?');
  return comment;
}

}  // namespace tryst::skeleton

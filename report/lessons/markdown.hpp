#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sim/error.hpp"

namespace tryst {

/// A block whose language is `sh sliders`.
struct SlidersBlock {
  Location where;
  std::string commands;
  /// Where the sliders stand at first, as in "size=4KiB late=0us".
  std::string start;
};

/// A link whose title moves the sliders of a block.
struct SlidersLink {
  Location where;
  std::size_t block = 0;
  std::string settings;
};

struct LessonText {
  /// Its first heading, or else the file's name.
  std::string title;
  /// Each block has left an empty element with its number in `data-sliders`.
  std::string html;
  std::vector<SlidersBlock> blocks;
  std::vector<SlidersLink> links;
};

/// The name of each lesson's page, by the canonical path of its text.
using LessonPages = std::map<std::filesystem::path, std::string>;

/// Reads GitHub's Markdown, and takes in the listings and pictures that it names. Throws
/// InputError.
LessonText read_lesson(const std::filesystem::path& file, const LessonPages& pages);

}  // namespace tryst

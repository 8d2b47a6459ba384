#include "report/lessons/lessons.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/html/page.hpp"
#include "report/lessons/markdown.hpp"
#include "report/lessons/sliders.hpp"
#include "report/lessons/url.hpp"
#include "report/pictures/markup.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::string_view index_page = "index.html";

bool is_markdown(const std::filesystem::path& file) {
  return to_lower(file.extension().string()) == ".md";
}

/// Lesson 10 comes after lesson 9.
std::vector<std::filesystem::path> lessons_in(const std::filesystem::path& source) {
  if (!std::filesystem::is_directory(source)) {
    if (!std::filesystem::exists(source))
      throw InputError({source}, "there is no such file or folder");
    if (!is_markdown(source)) throw InputError({source}, "a lesson is a Markdown file, NAME.md");
    return {source};
  }
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(source)) {
    if (is_markdown(entry) && !entry.path().filename().string().starts_with('.'))
      files.push_back(entry);
  }
  if (files.empty()) throw InputError({source}, "it holds no lesson, which is a file NAME.md");
  std::ranges::sort(files, {}, [](const std::filesystem::path& file) {
    return std::pair(std::strtoll(file.filename().c_str(), nullptr, 10), file);
  });
  return files;
}

LessonPages pages_for(const std::vector<std::filesystem::path>& files) {
  LessonPages pages;
  std::map<std::string, std::filesystem::path> sources;
  for (const std::filesystem::path& file : files) {
    const std::string stem = file.stem().string();
    const bool is_index = equal_ignoring_case(stem, "readme") || equal_ignoring_case(stem, "index");
    const std::string page = is_index ? std::string(index_page) : stem + ".html";
    if (const auto [other, is_new] = sources.try_emplace(page, file); !is_new) {
      throw InputError({file},
                       fmt::format("it and {} would both become {}", other->second.string(), page));
    }
    pages[std::filesystem::weakly_canonical(file)] = page;
  }
  return pages;
}

std::string lesson_page(const LessonText& lesson, const std::filesystem::path& files) {
  Json blocks = Json::array();
  for (const SlidersBlock& block : lesson.blocks) {
    located(block.where, [&] {
      blocks.push_back({{"sweep", sweep_of(block, files)}, {"start", block.start}});
      check_slider_settings(blocks.back()["sweep"], block.start);
    });
  }
  for (const SlidersLink& link : lesson.links)
    located(link.where, [&] { check_slider_settings(blocks[link.block]["sweep"], link.settings); });
  return html_document({.kind = "lesson",
                        .title = lesson.title,
                        .content = compact_json(blocks),
                        .body = "<article>\n" + lesson.html + "</article>"});
}

}  // namespace

void write_lessons(const LessonsRequest& request,
                   const std::function<void(const std::filesystem::path&)>& on_written) {
  check_pages_are_built();
  if (!request.files.empty() && !std::filesystem::is_directory(request.files))
    throw InputError({request.files}, "there is no such folder");
  const std::vector<std::filesystem::path> files = lessons_in(request.source);
  const LessonPages pages = pages_for(files);
  // All are read first, so that a mistake in the last shows before any command runs.
  std::vector<LessonText> lessons;
  lessons.reserve(files.size());
  for (const std::filesystem::path& file : files) lessons.push_back(read_lesson(file, pages));

  const std::filesystem::path beside = std::filesystem::absolute(files.front()).parent_path();
  const auto write = [&](std::string_view name, const LessonText& lesson) {
    const std::string page =
        lesson_page(lesson, request.files.empty() ? beside : std::filesystem::path(request.files));
    const std::filesystem::path path = std::filesystem::path(request.output) / name;
    std::filesystem::create_directories(request.output);
    write_atomically(path, page);
    on_written(path);
  };
  std::string list;
  bool has_index = false;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::string& name = pages.at(std::filesystem::weakly_canonical(files[i]));
    write(name, lessons[i]);
    has_index |= name == index_page;
    list += fmt::format("<li><a href=\"{}\">{}</a></li>\n", percent_encoded(name),
                        escape_markup(lessons[i].title));
  }
  if (!has_index && std::filesystem::is_directory(request.source))
    write(index_page, {.title = "Lessons", .html = "<h1>Lessons</h1>\n<ul>\n" + list + "</ul>\n"});
}

}  // namespace tryst

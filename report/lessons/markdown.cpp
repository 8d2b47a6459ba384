#include "report/lessons/markdown.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>
#include <fmt/format.h>

#include "report/lessons/url.hpp"
#include "report/pictures/markup.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

// Its header, as conda-forge packs it, includes one that is not installed.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace tryst {
namespace {

using MarkdownNode = cmark_node*;

std::vector<MarkdownNode> nodes_below(MarkdownNode top) {
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(top),
                                                                cmark_iter_free);
  std::vector<MarkdownNode> nodes;
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    if (cmark_iter_get_event_type(walk.get()) == CMARK_EVENT_ENTER)
      nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  return nodes;
}

bool is_a(MarkdownNode node, cmark_node_type type) { return cmark_node_get_type(node) == type; }

std::string plain_text_of(MarkdownNode top) {
  std::string text;
  for (MarkdownNode node : nodes_below(top)) {
    if (is_a(node, CMARK_NODE_TEXT) || is_a(node, CMARK_NODE_CODE))
      text += cmark_node_get_literal(node);
    if (is_a(node, CMARK_NODE_SOFTBREAK)) text += ' ';
  }
  return text;
}

/// The only thing in a paragraph, if it has this type.
MarkdownNode alone_in(MarkdownNode paragraph, cmark_node_type type) {
  if (!is_a(paragraph, CMARK_NODE_PARAGRAPH)) return nullptr;
  MarkdownNode first = cmark_node_first_child(paragraph);
  return is_a(first, type) && !cmark_node_next(first) ? first : nullptr;
}

/// As GitHub makes it.
std::string anchor_of(std::string_view heading) {
  std::string anchor;
  for (const char c : to_lower(heading)) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) != 0 || byte >= 0x80 || c == '-' || c == '_') anchor += c;
    if (c == ' ') anchor += '-';
  }
  return anchor;
}

/// Changes the tree into one that needs no other file. The library renders that in its safe mode,
/// so the only markup in a page is its own and what is written here.
class LessonReader {
 public:
  LessonReader(std::filesystem::path file, const LessonPages& pages)
      : file_(std::move(file)), pages_(pages) {}

  LessonText read() && {
    cmark_gfm_core_extensions_ensure_registered();
    const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(
        cmark_parser_new(CMARK_OPT_VALIDATE_UTF8), cmark_parser_free);
    for (const char* name : {"table", "strikethrough"})
      cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
    const std::string text = read_text(file_);
    cmark_parser_feed(parser.get(), text.data(), text.size());
    const Tree document(cmark_parser_finish(parser.get()), cmark_node_free);

    for (MarkdownNode node : nodes_below(document.get())) rewrite_block(node);
    for (MarkdownNode node : nodes_below(document.get())) rewrite_inline(node);
    const std::unique_ptr<char, void (*)(void*)> html(
        cmark_render_html(document.get(), CMARK_OPT_DEFAULT,
                          cmark_parser_get_syntax_extensions(parser.get())),
        std::free);
    lesson_.html = html.get();
    if (lesson_.title.empty()) lesson_.title = file_.stem().string();
    return std::move(lesson_);
  }

 private:
  using Tree = std::unique_ptr<cmark_node, void (*)(cmark_node*)>;

  Location place_of(MarkdownNode node) const {
    while (node && cmark_node_get_start_line(node) == 0) node = cmark_node_parent(node);
    return {file_.string(), cmark_node_get_start_line(node)};
  }

  std::filesystem::path file_at(std::string_view url) const {
    return file_.parent_path() / percent_decoded(url.substr(0, url.find('#')));
  }

  /// It is kept until the end, since the walk may yet come to it.
  void remove(MarkdownNode node) {
    cmark_node_unlink(node);
    removed_.emplace_back(node, cmark_node_free);
  }

  static MarkdownNode markup(cmark_node_type type, const std::string& before,
                             const std::string& after = "") {
    MarkdownNode node = cmark_node_new(type);
    cmark_node_set_on_enter(node, before.c_str());
    cmark_node_set_on_exit(node, after.c_str());
    return node;
  }

  void replace(MarkdownNode node, MarkdownNode other) {
    // A table's cell takes no custom node, but an emphasis in it does.
    if (cmark_node_insert_before(node, other) == 0) {
      MarkdownNode holder = cmark_node_new(CMARK_NODE_EMPH);
      cmark_node_append_child(holder, other);
      cmark_node_insert_before(node, holder);
    }
    remove(node);
  }

  void rewrite_block(MarkdownNode node) {
    if (!cmark_node_parent(node)) return;
    if (is_a(node, CMARK_NODE_HEADING)) note_heading(node);
    if (is_a(node, CMARK_NODE_CODE_BLOCK)) note_sliders(node);
    if (is_a(node, CMARK_NODE_HTML_BLOCK)) rewrite_html(node);
    if (MarkdownNode link = alone_in(node, CMARK_NODE_LINK)) take_in_listing(node, link);
  }

  void note_heading(MarkdownNode heading) {
    const std::string text = plain_text_of(heading);
    if (lesson_.title.empty() && cmark_node_get_heading_level(heading) == 1) lesson_.title = text;
    std::string anchor = anchor_of(text);
    for (int repeat = 1; blocks_by_anchor_.contains(anchor); ++repeat)
      anchor = fmt::format("{}-{}", anchor_of(text), repeat);
    blocks_by_anchor_[anchor] = lesson_.blocks.size();
    cmark_node_prepend_child(
        heading,
        markup(CMARK_NODE_CUSTOM_INLINE, fmt::format("<a id=\"{}\"></a>", escape_markup(anchor))));
  }

  void note_sliders(MarkdownNode block) {
    const std::string_view info = cmark_node_get_fence_info(block);
    const std::vector<std::string_view> words = split_words(info);
    if (words.size() < 2 || words[1] != "sliders") return;
    const std::string element =
        fmt::format("<div data-sliders=\"{}\"></div>", lesson_.blocks.size());
    lesson_.blocks.push_back({place_of(block), cmark_node_get_literal(block),
                              std::string(trim({words[1].end(), info.end()}))});
    // A picture right after it stands in for the sliders, where they cannot be shown.
    if (MarkdownNode next = cmark_node_next(block); alone_in(next, CMARK_NODE_IMAGE)) {
      cmark_node_insert_before(next, markup(CMARK_NODE_CUSTOM_BLOCK, "<noscript>"));
      cmark_node_insert_after(next, markup(CMARK_NODE_CUSTOM_BLOCK, "</noscript>"));
    }
    cmark_node_insert_before(
        block, markup(CMARK_NODE_CUSTOM_BLOCK,
                      element + "<details><summary>The commands that made these runs</summary>"));
    cmark_node_insert_after(block, markup(CMARK_NODE_CUSTOM_BLOCK, "</details>"));
  }

  /// Only an answer that unfolds is markup. A comment is dropped, and all else is text.
  void rewrite_html(MarkdownNode block) {
    std::string html = escape_markup(trim(cmark_node_get_literal(block)));
    if (html.starts_with(escape_markup("<!--"))) return remove(block);
    for (const char* tag : {"<details>", "</details>", "<summary>", "</summary>"}) {
      const std::string escaped = escape_markup(tag);
      for (std::size_t at = html.find(escaped); at != std::string::npos;
           at = html.find(escaped, at))
        html.replace(at, escaped.size(), tag);
    }
    replace(block, markup(CMARK_NODE_CUSTOM_BLOCK, html));
  }

  /// A block after the link is a copy of the file, for readers of the Markdown.
  void take_in_listing(MarkdownNode paragraph, MarkdownNode link) {
    const std::string_view url = cmark_node_get_url(link);
    if (is_remote(url) || url.starts_with('#') || url.empty()) return;
    const std::filesystem::path source = file_at(url);
    if (source.extension() == ".md") return;
    const std::string text = located(place_of(link), [&] { return read_text(source); });
    if (text.find('\0') != std::string::npos) return;
    std::string lines;
    for (const std::string_view line : split_lines(text)) lines += escape_markup(line) + "\n";

    MarkdownNode next = cmark_node_next(paragraph);
    if (is_a(next, CMARK_NODE_CODE_BLOCK) &&
        source.extension() == "." + to_lower(cmark_node_get_fence_info(next)))
      remove(next);
    replace(paragraph,
            markup(CMARK_NODE_CUSTOM_BLOCK,
                   fmt::format("<figure class=\"listing\" data-file=\"{}\"><figcaption>{}"
                               "</figcaption><pre><code>{}</code></pre></figure>",
                               escape_markup(source.filename().string()),
                               escape_markup(plain_text_of(link)), lines)));
  }

  void rewrite_inline(MarkdownNode node) {
    if (is_a(node, CMARK_NODE_LINK)) rewrite_link(node);
    if (is_a(node, CMARK_NODE_IMAGE)) take_in_picture(node);
    if (!is_a(node, CMARK_NODE_HTML_INLINE)) return;
    MarkdownNode text = cmark_node_new(CMARK_NODE_TEXT);
    const std::string literal = cmark_node_get_literal(node);
    cmark_node_set_literal(text, literal.starts_with("<!--") ? "" : literal.c_str());
    replace(node, text);
  }

  void rewrite_link(MarkdownNode link) {
    const std::string url = cmark_node_get_url(link);
    const std::string title = cmark_node_get_title(link);
    if (is_remote(url)) return;
    if (url.starts_with('#')) {
      if (title.find('=') != std::string::npos) note_sliders_link(link, url.substr(1), title);
      return;
    }
    std::error_code ignored;
    const auto page = pages_.find(std::filesystem::weakly_canonical(file_at(url), ignored));
    // No other file travels with the page.
    if (page == pages_.end()) return unwrap(link);
    const std::string fragment = url.substr(std::min(url.find('#'), url.size()));
    cmark_node_set_url(link, (percent_encoded(page->second) + fragment).c_str());
  }

  void unwrap(MarkdownNode link) {
    while (MarkdownNode child = cmark_node_first_child(link)) {
      if (cmark_node_insert_before(link, child) == 0) remove(child);
    }
    remove(link);
  }

  /// It moves the first sliders after the heading that it leads to.
  void note_sliders_link(MarkdownNode link, const std::string& anchor, const std::string& title) {
    const auto block = blocks_by_anchor_.find(percent_decoded(anchor));
    if (block == blocks_by_anchor_.end() || block->second == lesson_.blocks.size()) {
      throw InputError(place_of(link),
                       fmt::format("#{} is no heading with a block of sliders after it", anchor));
    }
    lesson_.links.push_back({place_of(link), block->second, title});
    cmark_node_set_url(link, fmt::format("#sliders-{}", block->second).c_str());
  }

  void take_in_picture(MarkdownNode image) {
    static const std::map<std::string, std::string_view> types{
        {".svg", "svg+xml"}, {".png", "png"}, {".jpg", "jpeg"},
        {".jpeg", "jpeg"},   {".gif", "gif"}, {".webp", "webp"}};
    const std::string_view url = cmark_node_get_url(image);
    const auto type = types.find(to_lower(file_at(url).extension().string()));
    if (is_remote(url) || type == types.end()) {
      throw InputError(place_of(image),
                       "a picture must be a local file, in SVG, PNG, JPEG, GIF or WebP");
    }
    const std::string bytes = located(place_of(image), [&] { return read_text(file_at(url)); });
    replace(image,
            markup(CMARK_NODE_CUSTOM_INLINE, fmt::format(R"(<img alt="{}" src="data:image/{},{}">)",
                                                         escape_markup(plain_text_of(image)),
                                                         type->second, percent_encoded(bytes))));
  }

  std::filesystem::path file_;
  const LessonPages& pages_;
  LessonText lesson_;
  /// The number of the first block after each heading.
  std::map<std::string, std::size_t> blocks_by_anchor_;
  std::vector<Tree> removed_;
};

}  // namespace

LessonText read_lesson(const std::filesystem::path& file, const LessonPages& pages) {
  return LessonReader(file, pages).read();
}

}  // namespace tryst

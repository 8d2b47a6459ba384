#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tryst::skeleton {

/// Lines of Lua, indented, with their comments in a column.
class Listing {
 public:
  void add(std::string code, std::string_view comment = {});
  /// Adds a line that starts a block, or one that ends it.
  void open(std::string code, std::string_view comment = {});
  void close(std::string code = "end");
  /// Adds `items` between two texts, over as many lines as they need.
  void add_list(std::string_view before, std::span<const std::string> items,
                std::string_view after);
  void indent(int levels) { depth_ += levels; }

  /// Without the comments.
  std::string code() const;
  std::string text() const;

 private:
  struct Line {
    std::string code;
    std::string comment;
  };

  std::vector<Line> lines_;
  int depth_ = 0;
};

/// Text from a trace, made fit to follow "--" on one line.
std::string as_comment(std::string_view text);

}  // namespace tryst::skeleton

#include "report/lessons/markdown.hpp"

namespace tryst {

LessonText read_lesson(const std::filesystem::path& /*file*/, const LessonPages& /*pages*/) {
  throw InputError(
      "lessons need a build with cmark-gfm (Debian's libcmark-gfm-dev and "
      "libcmark-gfm-extensions-dev)");
}

}  // namespace tryst

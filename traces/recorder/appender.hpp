#pragma once

#include <filesystem>
#include <string_view>

namespace tryst::recorder {

/// Adds to a new file, which is open only meanwhile: a program may close descriptors that it does
/// not know. Throws std::system_error.
class Appender {
 public:
  explicit Appender(const std::filesystem::path& file);

  void append(std::string_view bytes);

 private:
  int open_file(int flags) const;
  [[noreturn]] void fail(int error) const;

  std::filesystem::path file_;
  std::size_t size_ = 0;
};

}  // namespace tryst::recorder

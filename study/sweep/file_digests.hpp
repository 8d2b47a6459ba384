#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "sim/files/installation.hpp"
#include "sim/random.hpp"

namespace tryst {

/// A hash of numbers and texts, in their order.
class Digest {
 public:
  Digest& add(std::uint64_t number) {
    value_ = mix_bits(value_ + 1) ^ number;
    return *this;
  }
  Digest& add(std::string_view text) { return add(std::hash<std::string_view>()(text)); }
  std::uint64_t value() const { return mix_bits(value_); }

 private:
  std::uint64_t value_ = 0;
};

/// The digest of each file's contents, by its path.
using FileDigests = std::map<std::string, std::uint64_t>;

/// Reads a file again only if it has changed. Any thread may call it.
class FileDigester {
 public:
  /// Zero for a file that cannot be read, and never the same twice for a pipe.
  std::uint64_t digest_of(const std::filesystem::path& path);

  std::uint64_t digest_of_program() { return digest_of(own_program()); }

  bool are_unchanged(const FileDigests& files);

 private:
  struct Known {
    std::uint64_t version = 0;
    std::uint64_t digest = 0;
  };

  std::mutex mutex_;
  std::map<std::string, Known> known_;
};

}  // namespace tryst

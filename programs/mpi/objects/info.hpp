#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "programs/mpi/objects/object.hpp"

namespace tryst::mpi {

/// Keys and their values, in the order in which they were first set.
class Hints {
 public:
  using Entry = std::pair<std::string, std::string>;

  const std::vector<Entry>& entries() const { return entries_; }

  const std::string* find(const std::string& key) const {
    const auto entry = std::ranges::find(entries_, key, &Entry::first);
    return entry == entries_.end() ? nullptr : &entry->second;
  }

  void set(const std::string& key, const std::string& value) {
    const auto entry = std::ranges::find(entries_, key, &Entry::first);
    (entry == entries_.end() ? entries_.emplace_back() : *entry) = {key, value};
  }

  bool erase(const std::string& key) {
    return std::erase_if(entries_, [&](const Entry& entry) { return entry.first == key; }) > 0;
  }

 private:
  std::vector<Entry> entries_;
};

struct Info : Object<Info> {
  static constexpr HandleTraits handles{HandleClass::info, mpi_info_null, mpi_err_info, "info"};

  Hints hints;

  static std::shared_ptr<Info> with(Hints hints) {
    auto info = std::make_shared<Info>();
    info->hints = std::move(hints);
    return info;
  }
};

/// `info` may be null.
inline void add_hints(Hints& hints, const Info* info) {
  if (info == nullptr) return;
  for (const auto& [key, value] : info->hints.entries()) hints.set(key, value);
}

}  // namespace tryst::mpi

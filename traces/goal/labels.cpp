#include "traces/goal/labels.hpp"

namespace tryst::goal {

Labels::Key Labels::key_of_long(std::string_view name) {
  const auto found = long_keys_.find(name);
  if (found != long_keys_.end()) return found->second;
  return long_keys_.emplace(name, long_mark | long_keys_.size()).first->second;
}

std::string Labels::name_of(Key key) const {
  for (const auto& [name, long_key] : long_keys_) {
    if (long_key == key) return name;
  }
  std::string name;
  for (; key != 0; key >>= 8) name.insert(name.begin(), static_cast<char>(key & 0xFF));
  return name;
}

void Labels::next_rank(std::size_t steps_of_last) {
  ++rank_;
  if (steps_.size() > 4 * steps_of_last + 1024) *this = {};
}

}  // namespace tryst::goal

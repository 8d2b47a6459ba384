#include "protocols/explain/path_parts.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <utility>

namespace tryst {
namespace {

using PathPart = CriticalPath::Part;

constexpr auto place_of_part = [](const PathPart& part) {
  return std::pair(part.line, part.reason);
};

/// Those in one place must be next to each other.
void sum_neighbours(std::vector<PathPart>& parts) {
  std::size_t kept = 0;
  for (const PathPart& part : parts) {
    if (kept > 0 && place_of_part(parts[kept - 1]) == place_of_part(part)) {
      parts[kept - 1].time += part.time;
    } else {
      parts[kept++] = part;
    }
  }
  parts.resize(kept);
}

void sum_and_rank(std::vector<PathPart>& parts) {
  std::ranges::sort(parts, {}, place_of_part);
  sum_neighbours(parts);
  std::ranges::stable_sort(parts, std::greater(), &PathPart::time);
}

}  // namespace

void PathParts::add(std::uint32_t line, Reason reason, Time time) {
  constexpr std::size_t most_latest = 32;
  // A GOAL file has a line for every step.
  constexpr std::size_t most_older = 768;
  for (PathPart& part : latest_) {
    if (part.line != line || part.reason != reason) continue;
    part.time += time;
    return;
  }
  if (latest_.size() == most_latest) {
    std::vector<PathPart> parts = all();
    if (parts.size() > most_older) {
      keep_longest(parts, most_older / 3);
      std::ranges::sort(parts, {}, place_of_part);
    }
    older_ = std::make_shared<const std::vector<PathPart>>(std::move(parts));
    latest_.clear();
  }
  latest_.push_back({line, reason, time});
}

std::vector<PathPart> PathParts::all() const {
  std::vector<PathPart> latest = latest_;
  std::ranges::sort(latest, {}, place_of_part);
  if (!older_) return latest;
  std::vector<PathPart> parts(latest.size() + older_->size());
  std::ranges::merge(latest, *older_, parts.begin(), {}, place_of_part, place_of_part);
  sum_neighbours(parts);
  return parts;
}

void join_by_site(std::vector<PathPart>& parts, const SourceMap& source) {
  std::map<CallSite, std::uint32_t> lines;
  for (PathPart& part : parts) {
    part.line = lines.try_emplace(source.site(part.line), part.line).first->second;
  }
  sum_and_rank(parts);
}

void keep_longest(std::vector<PathPart>& parts, std::size_t most) {
  if (parts.size() <= most) return;
  std::ranges::stable_sort(parts, std::greater(), &PathPart::time);
  for (PathPart& part : std::span(parts).subspan(most)) part.line = 0;
  sum_and_rank(parts);
}

}  // namespace tryst

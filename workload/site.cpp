#include "workload/site.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "sim/text.hpp"

namespace tryst {

bool is_named_after(const std::string& function, const std::string& call) {
  const std::string verb = to_lower(call.substr(call.find('_') + 1));
  const std::string name = to_lower(function);
  return !verb.empty() && (name.ends_with(verb) || name.ends_with(verb + "_"));
}

std::string to_string(const CallSite& site) {
  if (site.function.empty()) return to_string(Location{site.file, site.line});
  if (site.file.empty()) return site.function;
  return fmt::format("{} ({})", site.function,
                     to_string(Location{std::filesystem::path(site.file).filename(), site.line}));
}

std::uint32_t SiteTable::add(CallStack stack) {
  std::vector<Frame>& frames = stack.frames;
  const auto last = std::ranges::find(frames, false, &Frame::is_thin);
  if (last != frames.end()) frames.erase(last + 1, frames.end());

  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] =
      numbers_.try_emplace(std::move(stack), static_cast<std::uint32_t>(stacks_.size() + 1));
  if (!is_new) return entry->second;
  const CallStack& kept = *stacks_.emplace_back(&entry->first);
  if (kept.call.empty()) return entry->second;
  for (auto frame = kept.frames.begin(); frame != kept.frames.end(); ++frame) {
    Uses& uses = uses_[{frame->function, frame->file}];
    uses.calls.emplace(frame->line, kept.call);
    if (frame + 1 != kept.frames.end()) uses.callers.insert(frame[1]);
  }
  return entry->second;
}

std::uint32_t SiteTable::size() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<std::uint32_t>(stacks_.size());
}

CallStack SiteTable::stack(std::uint32_t line) const {
  const std::scoped_lock lock(mutex_);
  return *stacks_.at(line - 1);
}

CallSite SiteTable::site(std::uint32_t line) const {
  const std::scoped_lock lock(mutex_);
  const auto& [call, frames] = *stacks_.at(line - 1);
  if (frames.empty()) return {call};
  std::size_t chosen = 0;
  for (std::size_t level = 0; level + 1 < frames.size() && !call.empty(); ++level) {
    const Frame& frame = frames[level];
    const Uses& uses = uses_.at({frame.function, frame.file});
    if (uses.calls.size() > 1) break;
    if (uses.callers.size() > 1 || is_named_after(frame.function, call)) chosen = level + 1;
  }
  const Frame& frame = frames[chosen];
  return {call, frame.function, frame.file, frame.line,
          chosen > 0 ? frames[chosen - 1].function : ""};
}

CallSite SourceMap::site(std::uint32_t line) const {
  line &= ~outside_region;
  if (!sites || line == 0) return {.file = file, .line = line};
  CallSite site = sites->site(line);
  if (site.function.empty() && site.file.empty()) site.file = file;
  return site;
}

Location SourceMap::where(std::uint32_t line) const { return {to_string(site(line))}; }

std::string SourceMap::mention(std::uint32_t line) const {
  return sites ? to_string(site(line)) : fmt::format("{} {}", unit, line & ~outside_region);
}

}  // namespace tryst

#include "traces/sites/site_resolver.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "traces/sites/stack_text.hpp"

namespace tryst::trace {
namespace {

/// Those that are compiled into the program. The others are passed when the stack is captured.
bool is_language_binding(const Frame& frame) {
  constexpr std::array spaces{"MPI::", "PMPI::", "boost::mpi::", "mpl::", "kamping::", "mpi::"};
  return std::ranges::any_of(spaces,
                             [&](const char* space) { return frame.function.starts_with(space); });
}

}  // namespace

std::uint32_t SiteResolver::line_of(std::string_view stack) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = lines_.find(stack); known != lines_.end()) return known->second;
  const CallStack captured = parse_stack(stack);
  return lines_[std::string(stack)] = table_->add({captured.call, resolved(captured.frames)});
}

const std::vector<Frame>& SiteResolver::source_of(const Frame& frame) {
  const auto [source, is_new] = sources_.try_emplace({frame.module, frame.offset});
  if (is_new) {
    const DebugInfo& module = modules_.try_emplace(frame.module, frame.module).first->second;
    source->second = module.frames_at(frame.offset);
  }
  return source->second;
}

/// A stripped library names only the functions that it exports, so one of those stands for the
/// others that it calls.
std::vector<Frame> SiteResolver::resolved(const std::vector<Frame>& captured) {
  std::vector<Frame> frames;
  for (auto frame = captured.begin(); frame != captured.end(); ++frame) {
    const auto names_it = [&](const Frame& outer) {
      return outer.module == frame->module && !source_of(outer).empty();
    };
    if (frame->module.empty()) {
      frames.push_back(*frame);
    } else if (std::any_of(frame, captured.end(), names_it)) {
      std::ranges::remove_copy_if(source_of(*frame), std::back_inserter(frames),
                                  is_language_binding);
    } else {
      const std::string module = std::filesystem::path(frame->module).filename();
      frames.push_back({.function = fmt::format("{}+{:#x}", module, frame->offset)});
    }
  }
  return frames;
}

std::string SiteResolver::symbols() const {
  const std::scoped_lock lock(mutex_);
  CallStack all{std::string(symbols_magic)};
  for (const auto& [address, source] : sources_) {
    for (Frame frame : source.empty() ? std::vector<Frame>(1) : source) {
      std::tie(frame.module, frame.offset) = address;
      all.frames.push_back(std::move(frame));
    }
  }
  return text_of(all);
}

void SiteResolver::learn(std::string_view symbols, const std::string& file) {
  const std::string_view first = symbols.substr(0, symbols.find_first_of("\r\n"));
  if (trim(first) != symbols_magic) {
    throw InputError({file, 1}, fmt::format("it should start with \"{}\"", symbols_magic));
  }
  const std::scoped_lock lock(mutex_);
  for (Frame& frame : parse_stack(symbols, file).frames) {
    std::vector<Frame>& source =
        sources_[{std::exchange(frame.module, {}), std::exchange(frame.offset, 0)}];
    if (frame != Frame()) source.push_back(std::move(frame));
  }
}

}  // namespace tryst::trace

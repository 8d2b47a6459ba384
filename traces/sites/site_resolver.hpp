#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "traces/sites/debug_info.hpp"
#include "workload/site.hpp"

namespace tryst::trace {

/// The file in which a recorded trace keeps `SiteResolver::symbols`, and its first line.
inline constexpr const char* symbols_name = "symbols.tsv";
inline constexpr std::string_view symbols_magic = "tryst-symbols 1";

/// Turns the call stacks of all a program's ranks into sites. It looks each address up once, and
/// threads may share it.
class SiteResolver {
 public:
  /// For `Workload::sites`.
  std::shared_ptr<const SiteTable> table() const { return table_; }

  /// The number in the table of a stack that is given as in stack_text.hpp. Throws an InputError
  /// with no location.
  std::uint32_t line_of(std::string_view stack);

  /// All that it has looked up, as text.
  std::string symbols() const;
  /// Takes that back, so that the program's files are no longer needed. Throws InputError.
  void learn(std::string_view symbols, const std::string& file);

 private:
  const std::vector<Frame>& source_of(const Frame& frame);
  std::vector<Frame> resolved(const std::vector<Frame>& captured);

  std::shared_ptr<SiteTable> table_ = std::make_shared<SiteTable>();
  mutable std::mutex mutex_;
  std::map<std::string, std::uint32_t, std::less<>> lines_;
  std::map<std::string, DebugInfo> modules_;
  /// By module and offset.
  std::map<std::pair<std::string, std::uint64_t>, std::vector<Frame>> sources_;
};

}  // namespace tryst::trace

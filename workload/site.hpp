#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/error.hpp"
#include "workload/call_stack.hpp"

namespace tryst {

/// A place in a program that calls MPI. What is not known is empty, or 0.
struct CallSite {
  /// Such as "MPI_Send".
  std::string call;
  std::string function;
  std::string file;
  std::int64_t line = 0;
  /// The program's own wrapper that is called there in place of MPI.
  std::string wrapper;

  friend auto operator<=>(const CallSite&, const CallSite&) = default;
};

/// "exchange (halo.c:12)", or as much of that as is known.
std::string to_string(const CallSite& site);

/// The sites of a compiled program, numbered for `Operation::line`. It may grow as the program
/// runs, and threads may share it.
class SiteTable {
 public:
  /// Takes resolved frames. Gives a number from 1, the same for the same stack.
  std::uint32_t add(CallStack stack);

  std::uint32_t size() const;
  /// As it was added, up to its first frame that cannot be a wrapper's.
  CallStack stack(std::uint32_t line) const;

  /// The innermost frame that is not a wrapper's. A wrapper is a thin function that makes one call,
  /// and that is named after the MPI function or has several callers. So the answer may change as
  /// the table grows, and several numbers may have the same site.
  CallSite site(std::uint32_t line) const;

 private:
  /// What all the stacks tell of one function.
  struct Uses {
    /// Its own calls: the line, and the MPI function that it leads to.
    std::set<std::pair<std::int64_t, std::string>> calls;
    std::set<Frame> callers;
  };

  mutable std::mutex mutex_;
  std::map<CallStack, std::uint32_t> numbers_;
  std::vector<const CallStack*> stacks_;
  /// By function and file.
  std::map<std::pair<std::string, std::string>, Uses> uses_;
};

/// Set in the line of all that a run does outside the region that it measures.
inline constexpr std::uint32_t outside_region = 1U << 29;

constexpr bool is_measured(std::uint32_t line) { return (line & outside_region) == 0; }

/// Tells what the lines of a workload's operations stand for.
struct SourceMap {
  std::string file;
  /// If null, they are lines of `file`.
  std::shared_ptr<const SiteTable> sites;
  /// What a line is called in a sentence.
  const char* unit = "line";

  CallSite site(std::uint32_t line) const;
  /// To start a message with.
  Location where(std::uint32_t line) const;
  /// Within a message that has named the file: "line 3", or the site.
  std::string mention(std::uint32_t line) const;
};

}  // namespace tryst

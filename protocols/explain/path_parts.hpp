#pragma once

#include <memory>
#include <vector>

#include "protocols/job_result.hpp"

namespace tryst {

/// A path's time by line and reason. Every message takes a copy, so only the latest few parts are
/// its own, and the older ones are shared.
class PathParts {
 public:
  void add(std::uint32_t line, Reason reason, Time time);
  /// One for each line and reason.
  std::vector<CriticalPath::Part> all() const;

 private:
  std::vector<CriticalPath::Part> latest_;
  /// In order of line and reason.
  std::shared_ptr<const std::vector<CriticalPath::Part>> older_;
};

/// Joins the parts whose lines have the same site, and sorts them, the longest first.
void join_by_site(std::vector<CriticalPath::Part>& parts, const SourceMap& source);

/// Beyond the `most` longest, parts lose their lines and are summed by reason.
void keep_longest(std::vector<CriticalPath::Part>& parts, std::size_t most);

}  // namespace tryst

#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "traces/format/event.hpp"
#include "traces/otf2/library/definitions.hpp"
#include "workload/site.hpp"

namespace tryst::trace::otf2 {

/// The program's own regions that a thread is in. They give its calls their sites, and become
/// region events; but a function does so only once it calls MPI, since most never do.
class RegionStack {
 public:
  RegionStack(const Definitions& definitions, SiteTable& sites)
      : definitions_(definitions), sites_(sites) {}

  /// `compute` has passed since the last event. Tells whether the region needs its event at once.
  bool enter(OTF2_RegionRef region, Time compute);
  /// Gives the event that closes the region, if it has been opened. That takes all of `compute`.
  std::optional<Event> leave(OTF2_RegionRef region, Time& compute);

  /// The events of the regions entered since the last call, which take their part of `compute`.
  std::vector<Event> open(Time& compute);

  std::uint32_t site_of(const Region& call) { return site_at(levels_.size(), &call); }

 private:
  struct Level {
    OTF2_RegionRef region = 0;
    const Function* function = nullptr;
    Time compute_before;
    /// It is the outermost of its name, and has its event.
    bool is_open = false;
  };

  /// Within the first `depth` levels. With no call, it is the site of compute.
  std::uint32_t site_at(std::size_t depth, const Region* call);

  const Definitions& definitions_;
  SiteTable& sites_;
  std::vector<Level> levels_;
  /// So many of them have been considered for an event.
  std::size_t settled_ = 0;
  std::map<std::pair<const Region*, std::vector<OTF2_RegionRef>>, std::uint32_t> numbers_;
};

}  // namespace tryst::trace::otf2

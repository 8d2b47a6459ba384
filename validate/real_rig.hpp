#pragma once

#include <utility>

#include "validate/launch/launcher.hpp"
#include "validate/rig.hpp"

namespace tryst {

inline constexpr Time default_launch_timeout = 120_s;

/// Runs each plan in one launch of the runner.
class RealRig final : public Rig {
 public:
  explicit RealRig(Launcher launcher) : launcher_(std::move(launcher)) {}

  Measurement measure(const Plan& plan, const WantedPlacement& wanted) override;
  bool can_place_ranks() const override { return launcher_.can_place_ranks(); }

 private:
  Launcher launcher_;
};

}  // namespace tryst

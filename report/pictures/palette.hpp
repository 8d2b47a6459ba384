#pragma once

#include <string_view>

#include "protocols/job_result.hpp"

namespace tryst {

/// How every picture shows a reason.
struct ReasonStyle {
  /// It serves on a light and on a dark ground.
  std::string_view colour;
  std::string_view meaning;
};

ReasonStyle style_of(Reason reason);

}  // namespace tryst

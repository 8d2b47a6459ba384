#pragma once

#include <functional>

#include "workload/program.hpp"

namespace tryst {

/// The same workload, with each operation passed through `rewrite` before it is executed.
Workload rewritten(Workload workload, const std::function<void(Operation&)>& rewrite);

}  // namespace tryst

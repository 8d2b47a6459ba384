#pragma once

#include <cstddef>
#include <functional>

namespace tryst {

/// The cores that this process may run on, which a launcher or a batch system may have narrowed.
std::size_t usable_cores();

/// Calls `work` with each index below `count`, on all cores. After an exception no more calls
/// start, and that of the lowest index is rethrown, whatever the number of cores.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                          std::size_t threads = usable_cores());

}  // namespace tryst

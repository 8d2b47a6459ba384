#include "sim/cancellation.hpp"

#include <atomic>

namespace tryst {
namespace {

std::atomic<bool> is_cancelled = false;

}  // namespace

Cancellation::Cancellation() { is_cancelled = true; }

Cancellation::~Cancellation() { is_cancelled = false; }

void stop_if_cancelled() {
  if (is_cancelled) throw Cancelled();
}

}  // namespace tryst

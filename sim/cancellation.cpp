#include "sim/cancellation.hpp"

#include <atomic>

namespace tryst {
namespace {

std::atomic<bool> cancelled = false;

}  // namespace

Cancellation::Cancellation() { cancelled = true; }

Cancellation::~Cancellation() { cancelled = false; }

bool is_cancelled() { return cancelled; }

void stop_if_cancelled() {
  if (cancelled) throw Cancelled();
}

}  // namespace tryst

#pragma once

#include "machine/machine.hpp"

namespace tryst {

/// Throws an InputError if the lists of [gpu] do not suit the node.
void check_gpus(const Machine& machine);

/// The machine's GPUs, with all that its file has left open.
GpuNode gpus_of(const Machine& machine);

}  // namespace tryst

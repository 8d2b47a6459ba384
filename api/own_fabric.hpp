#pragma once

#include <memory>

#include "api/tryst.hpp"
#include "topology/fabric.hpp"

namespace tryst {

/// A user's topology as the network models need it. A link or a route that cannot be is an
/// InputError.
std::unique_ptr<Fabric> make_own_fabric(std::shared_ptr<const api::Topology> topology);

}  // namespace tryst

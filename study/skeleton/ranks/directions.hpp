#pragma once

#include "study/skeleton/ranks/sequence.hpp"

namespace tryst::skeleton {

/// On a periodic axis of two ranks, the neighbour below is also the one above, and on a longer axis
/// they will differ. This chooses a direction for each such message: the one that its site takes on
/// the other axes if it takes only one, and otherwise each in turn if there are messages for both.
/// Only `axes` are looked at.
void choose_directions(Sequence& sequence, Axes axes, const Shapes& shapes);

}  // namespace tryst::skeleton

"""The simplest rival of a simulation: a line through the measurements that it was fitted to."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from predictions import Row

Scale = Callable[[Row], int]


def line_errors(known: Sequence[Row], wanted: Sequence[Row], scale: Scale) -> list[float]:
    """Of a line through the two largest known jobs of each size, in the scale or in its logarithm,
    whichever does better."""
    def series(row: Row) -> tuple[str, ...]:
        return tuple(row.get(key, "") for key in ("pattern", "size", "order", "series"))

    points: dict[tuple[str, ...], dict[int, float]] = defaultdict(dict)
    for row in known:
        points[series(row)][scale(row)] = float(row["time_s"])

    def errors(axis: Callable[[float], float]) -> Iterator[float]:
        for row in wanted:
            if len(points[series(row)]) > 1:
                (x0, y0), (x1, y1) = sorted(points[series(row)].items())[-2:]
                slope = (y1 - y0) / (axis(x1) - axis(x0))
                yield (y1 + slope * (axis(scale(row)) - axis(x1))) / float(row["time_s"]) - 1
    return min(list(errors(float)), list(errors(math.log)),
               key=lambda found: statistics.median([abs(error) for error in found]))

"""Locality-aware neighbour exchange in a sparse matrix-vector product."""

import itertools
import math
from pathlib import Path

from chart import Bars
from job import Job
from lab import Lab

ALGORITHMS = ["standard", "locality_aware", "locality_aware_dedup"]
PRODUCTS = 5


def write_stand_in(folder: Path, reach: int) -> Path:
    """A 10x10x10 grid whose points couple to all within reach, as on a coarse multigrid level."""
    points = list(itertools.product(range(10), repeat=3))
    entries = [f"{i + 1} {j + 1}\n" for i, point in enumerate(points) for j in range(i + 1)
               if math.dist(point, points[j]) <= reach]
    path = folder / f"stand-in-{reach}.mtx"
    path.write_text("%%MatrixMarket matrix coordinate pattern symmetric\n"
                    f"{len(points)} {len(points)} {len(entries)}\n{''.join(entries)}")
    return path


def study(lab: Lab) -> None:
    if data := lab.data("sparse-matrices"):
        names = ["odepa400", "can_1072"] if lab.quick else [
            "odepa400", "dwt_162", "west0132", "can_1054", "can_1072", "msc01050"]
        matrices = [data / f"{name}.mtx" for name in names]
    else:
        print("The matrices are generated stand-ins; --data gives the public ones.\n")
        matrices = [write_stand_in(lab.scratch, reach) for reach in (1, 2, 3)]

    def product(**params: object) -> dict[str, tuple[float, float]]:
        """Seconds and messages of one product, without the making of the communicator."""
        job = Job("spmv", machine="puhti", ranks=128, ppn=16, params=params)
        runs = job.sweep({"algorithm": ALGORITHMS, "iterations": [0, PRODUCTS]})

        def each(name: str, field: str) -> float:
            return float(runs[name, PRODUCTS].json[field] - runs[name, 0].json[field]) / PRODUCTS

        return {name: (each(name, "time_s"), each(name, "messages")) for name in ALGORITHMS}

    products = {path.stem: product(matrix=path) for path in matrices}
    if not lab.quick:
        products["fine grid"] = product(side=16, points=27)
    gain = {name: [row["standard"][0] / row[name][0] for row in products.values()]
            for name in ALGORITHMS[1:]}
    lab.table(["Matrix", "Messages a rank", "Standard, us", "Aggregated", "Also deduplicated"],
              ([matrix, f"{row['standard'][1] / 128:.1f}", f"{1e6 * row['standard'][0]:.1f}",
                *(f"{curve[i]:.2f}x" for curve in gain.values())]
               for i, (matrix, row) in enumerate(products.items())))

    lab.finding("aggregation loses on the matrix with the fewest messages",
                gain["locality_aware"][0] < 1)
    lab.finding("some form of it wins on one with many",
                any(max(row) > 1 for row in gain.values()))
    lab.plot(Bars(title="One product on 128 ranks, 16 to a node", groups=list(products),
                  y_label="Speed-up over the standard exchange", series=gain,
                  levels={"No gain": 1, "Published best": 1.32}))

"""Remapping MiniAMR on a partition of Mira: what fewer hop-bytes do to the time."""

import itertools
import math
from collections import Counter
from pathlib import Path
from typing import Any

from chart import Bars
from lab import Lab

import tryst

Cell = tuple[int, ...]


def morton(cell: Cell) -> int:
    return sum((x >> bit & 1) << (3 * bit + axis)
               for axis, x in enumerate(cell) for bit in range(x.bit_length()))


def write_stand_in(path: Path, ranks: int) -> Path:
    """The faces of a mesh that is refined once near a sphere, and dealt out along a Z curve."""
    side = 2 * round(2 * ranks ** (1 / 3))

    def block_of(cell: Cell) -> Cell:
        coarse = tuple(x - x % 2 for x in cell)
        return cell if abs(math.dist(coarse, [side / 2] * 3) - side / 3) < 2 else coarse

    block = {cell: block_of(cell) for cell in itertools.product(range(side), repeat=3)}
    order = sorted(set(block.values()), key=morton)
    owner = {corner: i * ranks // len(order) for i, corner in enumerate(order)}
    faces: Counter[tuple[int, int]] = Counter()
    for cell, axis, step in itertools.product(block, range(3), (-1, 1)):
        beside = block.get((*cell[:axis], cell[axis] + step, *cell[axis + 1:]))
        if beside and owner[beside] != owner[block[cell]]:
            faces[owner[block[cell]], owner[beside]] += 1
    path.write_text("".join(f"{a},{b},{count * 32768}\n" for (a, b), count in faces.items()))
    return path


def study(lab: Lab) -> None:
    ranks, shape, name, steps = (
        (128, "2x2x4x4x2", "MiniAMR_Vesta_n128_c1_s2_hopbyte.txt", 200_000) if lab.quick else
        (4096, "4x4x8x16x2", "MiniAMR_Mira_n4096_c1_s2_hopbyte.txt.gz", 30_000_000))
    data = lab.data(f"alcf-comm-routes/{name}")
    matrix = data or write_stand_in(lab.scratch / "stand-in.csv", ranks)
    title = f"{'MiniAMR' if data else 'A generated stand-in for MiniAMR'} on {ranks:,} ranks"
    print(f"{title}{'' if data else '; --data gives the real traffic'}.\n")
    machine: dict[str, Any] = {
        "machine": "mira", "settings": {"topology.dims": shape, "network.flow_tolerance": 0.05}}

    def figures_of(objective: str | None) -> dict[str, float]:
        mapping: str | Path = "block"
        if objective:
            mapping = lab.scratch / f"{objective}.map"
            tryst.map(matrix, **machine, objective=objective, steps=steps, output=mapping)
        run = tryst.run(matrix, **machine, map=mapping)
        links = tryst.command("links", matrix, **machine, map=mapping)
        return {"hop_bytes": run.hop_bytes, "bottleneck_s": links.json["bottleneck_s"],
                "time_s": run.time_s}

    objectives = {"Default": None, "For hop-bytes": "hop-bytes", "For link load": "link-load"}
    mappings = {label: figures_of(objective) for label, objective in objectives.items()}
    fields = {"Hop-bytes": "hop_bytes", "Heaviest link": "bottleneck_s", "Time": "time_s"}
    share = {label: [figures[field] / mappings["Default"][field] for field in fields.values()]
             for label, figures in mappings.items()}
    lab.table(["Mapping", *fields, "ms"],
              ([label, *(f"{value - 1:+.0%}" for value in row),
                f"{1e3 * mappings[label]['time_s']:.1f}"] for label, row in share.items()))

    hop_bytes, _, time = share["For hop-bytes"]
    lab.finding("the search cuts hop-bytes by over 20%", hop_bytes < 0.8)
    lab.finding("the exchange is then faster", time < 1)
    lab.plot(Bars(title=title, y_label="% of the default mapping's", groups=list(fields),
                  series={label: [100 * value for value in row] for label, row in share.items()},
                  levels={"Published hop-bytes": 62}))

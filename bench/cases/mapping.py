"""The quality of `tryst map`."""

import itertools
import json
import os
import random
from pathlib import Path
from typing import Any

from frame import ROOT, Bench, Word, case


def remap(bench: Bench, matrix: Path, dims: tuple[int, ...], *options: str) -> Any:
    shape = "x".join(map(str, dims))
    command: list[Word] = [bench.tryst_path, "map", matrix, "-m", "torus", "-o", "found.map",
                           "--set", f"topology.dims={shape}", "--json", *options]
    return json.loads(bench.measure(f"Tryst, on {shape}", command).output)


def shuffled_stencil(path: Path, dims: tuple[int, ...]) -> Path:
    cells = list(itertools.product(*map(range, dims)))
    rank = dict(zip(cells, random.Random(1).sample(range(len(cells)), len(cells))))
    with path.open("w") as file:
        for cell, axis, step in itertools.product(cells, range(len(dims)), (-1, 1)):
            peer = (*cell[:axis], (cell[axis] + step) % dims[axis], *cell[axis + 1:])
            file.write(f"{rank[cell]},{rank[peer]},65536\n")
    return path


@case("map-miniamr", "30 s of mapping ALCF's MiniAMR matrix of 4,096 ranks", slow=True)
def miniamr(bench: Bench) -> None:
    data = Path(os.environ.get("TRYST_SHARED_DATA", ROOT.parent / "shared" / "data"))
    matrix = data / "alcf-comm-routes" / "MiniAMR_Mira_n4096_c1_s2_hopbyte.txt.gz"
    if not matrix.exists():
        bench.notes.append("Set TRYST_SHARED_DATA to the folder that holds alcf-comm-routes.")
        return
    result = remap(bench, matrix, (4, 4, 8, 16, 2), "--budget", "30s")
    saved = 1 - result["after"]["hop_bytes"] / result["before"]["hop_bytes"]
    bench.notes.append(f"Hop-bytes fell by {saved:.1%}; the target is 50%.")


@case("map-stencils", "mapping shuffled stencils onto tori of their own shapes")
def stencils(bench: Bench) -> None:
    for dims in (64, 64), (20, 50), (16, 16, 16), (8, 16, 32), (32, 32, 32):
        after = remap(bench, shuffled_stencil(bench.folder / "stencil.csv", dims), dims)["after"]
        bench.notes.append(f"{dims}: {after['hop_bytes'] / after['bytes']:.3f} hops per byte; "
                           "the target is 1.25.")

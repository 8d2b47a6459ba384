"""Writes the benchmarks' workloads as GOAL text. Each generator gives the lines of one rank."""

from collections.abc import Callable, Iterator
from pathlib import Path


def recursive_doubling(rank: int, ranks: int, size: int) -> Iterator[str]:
    for step in range(ranks.bit_length() - 1):
        peer = rank ^ (1 << step)
        yield f"r{step}: recv {size}b from {peer} tag 0"
        yield f"s{step}: send {size}b to {peer} tag 0"
        if step > 0:
            yield f"r{step} requires r{step - 1}"
            yield f"s{step} requires r{step - 1}"


def halo(rank: int, side: int, size: int, iterations: int) -> Iterator[str]:
    """On a periodic cube. An empty computation stands for each Waitall."""
    neighbours = []
    for stride in (side * side, side, 1):
        here = rank // stride % side
        neighbours += [rank + ((here + way) % side - here) * stride for way in (-1, 1)]
    steps = [f"recv {size}b from {peer} tag {face ^ 1}" for face, peer in enumerate(neighbours)]
    steps += [f"send {size}b to {peer} tag {face}" for face, peer in enumerate(neighbours)]
    for iteration in range(iterations):
        labels = [f"l{iteration * len(steps) + index}" for index in range(len(steps))]
        for label, step in zip(labels, steps):
            yield f"{label}: {step}"
            if iteration > 0:
                yield f"{label} requires w{iteration - 1}"
        yield f"w{iteration}: calc 0"
        yield from (f"w{iteration} requires {label}" for label in labels)


def linear_alltoall(rank: int, ranks: int, size: int) -> Iterator[str]:
    yield from (f"recv {size}b from {(rank - away) % ranks} tag 0" for away in range(1, ranks))
    yield from (f"send {size}b to {(rank + away) % ranks} tag 0" for away in range(1, ranks))


def write(path: Path, ranks: int, lines_of: Callable[[int], Iterator[str]]) -> Path:
    """Keeps a file that is newer than this generator."""
    if not path.exists() or path.stat().st_mtime < Path(__file__).stat().st_mtime:
        partial = path.with_suffix(".partial")
        with partial.open("w") as file:
            file.write(f"num_ranks {ranks}\n")
            for rank in range(ranks):
                file.write(f"\nrank {rank} {{\n" + "\n".join(lines_of(rank)) + "\n}\n")
        partial.replace(path)
    return path

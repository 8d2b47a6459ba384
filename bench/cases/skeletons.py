"""Skeletons from runs on up to 128 ranks, against the program itself on many more."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from frame import ROOT, Bench, Word, case
from recording import json_of, lacks, note, output_of

INPUTS = ROOT / "bench/skeletons"
MACHINE: list[Word] = ["-m", "lumi", "--ppn", 128]
TRACED_RANKS = (16, 32, 64, 128)
TARGETS = {"messages": 0.05, "bytes": 0.05, "time_s": 0.1}

# The command line for a number of ranks.
Program = Callable[[int], list[Word]]


def traced(bench: Bench, name: str, program: Program, ranks: int) -> str:
    """Runs the program in the simulator. Its trace is kept, since a large run takes minutes."""
    trace = f"{name}-{ranks}"
    if not (bench.folder / trace).exists():
        output_of(bench, bench.tryst_path, "run", *MACHINE, "-n", ranks, "--save-trace", trace,
                  "-p", "interruptions=keep", "--", *program(ranks))
    return trace


def skeleton_of(bench: Bench, name: str, program: Program) -> Path:
    traces = [traced(bench, name, program, ranks) for ranks in TRACED_RANKS]
    pattern = bench.folder / f"{name}.lua"
    check = json_of(bench, "skeleton", *traces, "-o", pattern, *MACHINE)["check"]
    unseen = check["predicted"]["errors"]
    errors = ", ".join(f"{what} {error:+.1%}" for what, error in unseen.items())
    bench.notes.append(f"{name}: {len(pattern.read_text().splitlines())} lines; its own check has "
                       + errors)
    return pattern


def compare(bench: Bench, name: str, program: Program, ranks: int) -> None:
    pattern = skeleton_of(bench, name, program)
    predicted = json.loads(bench.tryst(f"{name} on {ranks}", pattern, *MACHINE, "-n", ranks).output)
    # The replay, without interruptions, is what `tryst run -- PROGRAM` reports.
    right = json_of(bench, "run", traced(bench, name, program, ranks), *MACHINE)
    for field, target in TARGETS.items():
        error = predicted[field] / right[field] - 1
        note(bench, f"{name}: {field} {predicted[field]:.4g} for {right[field]:.4g}, {error:+.1%}",
             f"{target:.0%}", abs(error) <= target)


def compiled(bench: Bench, name: str, *arguments: Word) -> Program:
    output_of(bench, "mpicc.openmpi", "-O2", "-g", "-o", name, INPUTS / f"{name}.c")
    return lambda _: [f"./{name}", *arguments]


def melt(cells: list[int]) -> list[Word]:
    variables = [word for pair in zip("xyz", cells) for word in ("-var", pair[0], str(pair[1]))]
    return ["lmp", "-in", INPUTS / "in.melt", "-log", "none", "-screen", "none", "-nocite",
            "-var", "steps", 40, *variables]


def weak_melt(ranks: int) -> list[Word]:
    """256 atoms for each of a power of two of ranks."""
    doublings = ranks.bit_length() - 1
    return melt([4 << (doublings + axis) // 3 for axis in range(3)])


@case("skeleton-melt", "LAMMPS on 512 ranks, in weak and strong scaling", slow=True)
def skeleton_melt(bench: Bench) -> None:
    if not lacks(bench, "lmp", "lammps"):
        compare(bench, "melt-weak", weak_melt, 512)
        compare(bench, "melt-strong", lambda _: melt([32, 32, 32]), 512)


@case("skeleton-halo", "a stencil in C on 4,096 ranks, in weak and strong scaling", slow=True)
def skeleton_halo(bench: Bench) -> None:
    compare(bench, "halo-weak", compiled(bench, "halo", -16, 20), 4096)
    compare(bench, "halo-strong", compiled(bench, "halo", 256, 20), 4096)


@case("skeleton-transpose", "a transpose in C on 1,024 ranks, in two ways", slow=True)
def skeleton_transpose(bench: Bench) -> None:
    for way in ("alltoall", "pairwise"):
        compare(bench, f"transpose-{way}", compiled(bench, "transpose", 4096, 3, way), 1024)


@case("skeleton-speed", "ten steps of the LAMMPS skeleton on 32,768 ranks", slow=True)
def skeleton_speed(bench: Bench) -> None:
    if lacks(bench, "lmp", "lammps"):
        return
    pattern = skeleton_of(bench, "melt-weak", weak_melt)
    cores = len(os.sched_getaffinity(0))
    for threads in sorted({1, cores}):
        run = bench.tryst(f"Ten steps, --threads {threads}", pattern, *MACHINE, "-n", 32768,
                          "-p", "steps=10", threads=threads)
    note(bench, f"{run.wall_s:.0f} s on all {cores} cores, which is the default", "60 s",
         run.wall_s <= 60)

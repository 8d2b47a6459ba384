"""Whether recordings agree with each other, and `tolerance` with a real network."""

import os
import statistics
import subprocess
import sys
from contextlib import ExitStack

from frame import ROOT, Bench, Word, case
from recording import MELT, calibrated, json_of, lacks, note, output_of, real_melt_s, record


def spread(times: list[float]) -> float:
    """How far the furthest is from the median."""
    return max(abs(time / statistics.median(times) - 1) for time in times)


def compare_recordings(bench: Bench, name: str, ranks: int, *program: Word) -> None:
    traces = [f"busy-{name}-{trial}" for trial in range(5)]
    with ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            hog = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(hog.kill)
        for trace in traces:
            record(bench, trace, "-n", ranks, *program)
    kept, removed = ([json_of(bench, "run", trace, "-m", "lumi", "-p",
                              f"interruptions={choice}")["time_s"] for trace in traces]
                     for choice in ("keep", "remove"))
    note(bench, f"{name} on {ranks} ranks: within {spread(removed):.1%} of "
         f"{1e3 * statistics.median(removed):.0f} ms; as recorded, within {spread(kept):.1%} "
         f"of {1e3 * statistics.median(kept):.0f} ms", "5%", spread(removed) <= 0.05)


@case("record-repeats", "five recordings of one program while every core is busy", slow=True)
def record_repeats(bench: Bench) -> None:
    output_of(bench, "mpicc.openmpi", "-O2", "-o", "imbalance", ROOT / "bench/traces/imbalance.c")
    compare_recordings(bench, "imbalance", 2, "./imbalance")
    if not lacks(bench, "lmp", "lammps and lammps-examples"):
        compare_recordings(bench, "melt", 2, *MELT)


def check_bandwidth_curve(bench: Bench, ranks: int) -> None:
    if lacks(bench, "lmp", "lammps and lammps-examples"):
        return
    rates = (100, 75, 50, 25)
    record(bench, "melt", "-n", ranks, *MELT)
    parts = ",".join(f"{rate / rates[0]}" for rate in rates)
    # The testbed's hosts are this computer: they have its interruptions, and share its cores.
    hosts_per_core = max(1, ranks / len(os.sched_getaffinity(0)))
    curve = json_of(bench, "tolerance", "melt", "-m", calibrated(bench, rates[0]),
                    "-p", "interruptions=keep", "-p", f"compute_scale={hosts_per_core}",
                    "--bandwidth", parts)["bandwidth"]["curve"]
    for rate in rates:
        point = next(at for at in curve if abs(at["bandwidth_fraction"] * rates[0] - rate) < 1e-6)
        real = min(real_melt_s(bench, ranks, rate) for _ in range(bench.repeats))
        error = point["time_s"] / real - 1
        note(bench, f"{rate} Mbit/s: {point['time_s']:.2f} s predicted, {real:.2f} s measured, "
             f"{error:+.1%}", "5%", abs(error) <= 0.05)


@case("tolerance-2", "the bandwidth curve of LAMMPS on 2 hosts of the testbed", slow=True)
def tolerance_on_two(bench: Bench) -> None:
    check_bandwidth_curve(bench, 2)


@case("tolerance-4", "the same on 4 hosts", slow=True)
def tolerance_on_four(bench: Bench) -> None:
    check_bandwidth_curve(bench, 4)

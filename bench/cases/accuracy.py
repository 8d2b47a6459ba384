"""Predictions beside real MPI, on the testbed and within this computer: docs/accuracy.md."""

import json
import shlex
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from frame import ROOT, Bench, Word, case

TESTBED = ROOT / "validate/testbed/tryst-testbed"
TRAFFIC = ROOT / "bench/patterns/random_traffic.lua"
HOSTS = 8

Row = dict[str, Any]


def on_testbed(shape: str, *mpirun_options: str) -> list[Word]:
    words = [shlex.quote(str(TESTBED)), "run", shape, str(HOSTS), "--hostfile {hostfile} -n {n}"]
    return ["--hosts", f"node[0-{HOSTS - 1}]", "--launcher", " ".join([*words, *mpirun_options])]


def calibrated(bench: Bench, shape: str, *mpirun_options: str) -> Path:
    """Measures once on the star, and fits those samples to each shape. Files are kept."""
    machine = bench.folder / ("-".join([shape, *mpirun_options[1:]]) + ".toml")
    if machine.exists():
        return machine
    base = bench.folder / f"{shape}-nominal.toml"
    base.write_bytes(subprocess.check_output([TESTBED, "machine", shape, str(HOSTS)]))
    source: list[Word]
    if shape == "star":
        source = ["-n", 2 if mpirun_options else HOSTS, "--budget", "10s",
                  *on_testbed(shape, *mpirun_options)]
    else:
        source = ["--from", f"{calibrated(bench, 'star')}.samples"]
    bench.measure(f"calibrate {shape}",
                  [bench.tryst_path, "calibrate", "-m", base, "-o", machine, "--ppn", 1, *source])
    return machine


def validated(bench: Bench, label: str, *arguments: Word) -> list[Row]:
    # No error counts as bad, which saves the launch that looks into such cases.
    command: list[Word] = [bench.tryst_path, "validate", *arguments, "--max-error", "1000%"]
    rows: list[Row] = json.loads(bench.measure(label, [*command, "--json"]).output)["cases"]
    for row in rows:
        name = row["name"].replace(f"{TRAFFIC} ", "")
        bench.notes.append(f"| {label} | {name} | {row['measured_s'] * 1e3:.4g} ms "
                           f"| {row['noise']:.1%} | {row['predicted_s'] * 1e3:.4g} ms "
                           f"| {row['error']:+.1%} |")
    return rows


def among_hosts(bench: Bench, shape: str, label: str, budget: str, *arguments: Word) -> list[Row]:
    return validated(bench, label, *arguments, "-m", calibrated(bench, shape), "-n", HOSTS,
                     "--budget", budget, *on_testbed(shape))


def summarise(bench: Bench, label: str, rows: Sequence[Row], median: float, worst: float) -> None:
    errors = [abs(row["error"]) for row in rows if not row["fitted"]]
    is_met = statistics.median(errors) <= median and max(errors) <= worst
    bench.notes.append(f"{label}, {len(errors)} cases: {statistics.median(errors):.1%} / "
                       f"{max(errors):.1%} (target {median:.0%} / {worst:.0%}: "
                       f"{'met' if is_met else 'missed'})")


def draws(kind: str, numbers: range) -> list[Word]:
    return [TRAFFIC, "-p", f"kind={kind}", "--vary", "draw=" + ",".join(map(str, numbers))]


@case("accuracy-development", "the collectives on which the model was developed", slow=True)
def development(bench: Bench) -> None:
    rows = among_hosts(bench, "star", "star", "7s", "allreduce", "-p", "size=256KiB",
                       "--vary", "algorithm=ring,recursive_doubling,rabenseifner")
    rows += among_hosts(bench, "star", "star", "6s", "alltoall", "-p", "size=128KiB",
                        "--vary", "algorithm=linear,pairwise")
    summarise(bench, "Development", rows, 0.05, 0.15)


@case("accuracy-bulk", "bulk flows on each shape, mapped in order and at random", slow=True)
def bulk(bench: Bench) -> None:
    rows: list[Row] = []
    for shape in ("star", "dumbbell", "ring"):
        for mapping in ("block", "random"):
            rows += among_hosts(bench, shape, f"{shape}, {mapping}", "0s",
                                *draws("bulk", range(3)), "--map", mapping)
    summarise(bench, "Bulk flows", rows, 0.02, 0.05)


@case("accuracy-rendezvous", "random exchanges and collectives of long messages", slow=True)
def rendezvous(bench: Bench) -> None:
    rows = among_hosts(bench, "star", "star", "17s", *draws("exchanges", range(101, 113)))
    rows += among_hosts(bench, "star", "star", "17s", *draws("collective", range(101, 111)))
    summarise(bench, "Rendezvous", rows, 0.05, 0.20)


@case("accuracy-overlap", "a send behind a computation: plain, polled, with a thread", slow=True)
def overlap(bench: Bench) -> None:
    send: list[Word] = ["overlap", "-p", "size=160KiB", "-p", "both_ways=false", "--budget", "2s",
                        "--vary", "compute=30ms,70ms"]
    thread = ("--mca", "btl_tcp_progress_thread", "1")
    rows = validated(bench, "no thread", *send, "--vary", "poll_every=0s,1ms",
                     "-m", calibrated(bench, "star"), *on_testbed("star"))
    rows += validated(bench, "thread", *send, "-m", calibrated(bench, "star", *thread),
                      *on_testbed("star", *thread))
    summarise(bench, "Overlap", rows, 0.05, 0.10)


@case("accuracy-local", "two ranks over shared memory and TCP, with each library", slow=True)
def local(bench: Bench) -> None:
    open_mpi = ("mpirun.openmpi --allow-run-as-root --mca oob_tcp_if_include lo --mca pml ob1 "
                "--mca btl self,tcp --mca btl_tcp_if_include lo -n {n}")
    mpich = "UCX_TLS=self,tcp UCX_NET_DEVICES=lo MPIR_CVAR_NOLOCAL=1 mpirun.mpich -iface lo " \
            "-bind-to core -n {n}"
    set_ups = {"Open MPI, shared memory": ["--mpi", "openmpi"],
               "MPICH, shared memory": ["--mpi", "mpich"],
               "Open MPI, TCP": ["--mpi", "openmpi", "--launcher", open_mpi],
               "MPICH, TCP": ["--mpi", "mpich", "--launcher", mpich]}
    for label, options in set_ups.items():
        bench.measure(f"calibrate {label}", [bench.tryst_path, "calibrate", "-o", "local.toml",
                                             "--budget", "3s", *options])
        rows = validated(bench, label, "-m", "local.toml", "--budget", "1s", *options)
        summarise(bench, label, rows, 0.15, 0.30)

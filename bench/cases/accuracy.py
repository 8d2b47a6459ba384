"""Predictions beside real MPI, on the testbed and within this computer: docs/accuracy.md."""

import json
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from accuracy_page import median_and_worst, publish, verdict
from frame import ROOT, Bench, Word, case

TESTBED = ROOT / "validate/testbed/tryst-testbed"
TRAFFIC = ROOT / "bench/patterns/random_traffic.lua"
HOSTS = 8
THREAD = ("--mca", "btl_tcp_progress_thread", "1")

Json = dict[str, Any]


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
    samples = Path(f"{machine if shape == 'star' else calibrated(bench, 'star')}.samples")
    source: list[Word] = ["--from", samples] if samples.exists() else [
        "-n", 2 if mpirun_options else HOSTS, "--budget", "10s",
        *on_testbed(shape, *mpirun_options)]
    bench.measure(f"calibrate {shape}",
                  [bench.tryst_path, "calibrate", "-m", base, "-o", machine, "--ppn", 1, *source])
    return machine


def validated(bench: Bench, label: str, *arguments: Word) -> list[Json]:
    # No error counts as bad, which saves the launch that looks into such cases.
    command: list[Word] = [bench.tryst_path, "validate", *arguments, "--max-error", "1e9%"]
    return list(json.loads(bench.measure(label, [*command, "--json"]).output)["cases"])


def measured(bench: Bench, label: str, scenario: Sequence[Word], *launch: Word) -> list[Json]:
    """The cases of one launch that are predictions, each with SimGrid's error as well."""
    rows = validated(bench, label, *scenario, *launch)
    for row, peer in zip(rows, validated(bench, "SimGrid", *scenario, "--on", "simgrid")):
        row["simgrid_error"] = peer["measured_s"] / row["measured_s"] - 1
        row["name"] = f"{label}: " + row["name"].replace(f"{TRAFFIC} ", "")
    return [row for row in rows if not row["fitted"]]


def among_hosts(bench: Bench, shape: str, mapping: str, budget: str, *workload: Word) -> list[Json]:
    scenario = [*workload, "-m", calibrated(bench, shape), "-n", HOSTS, "--map", mapping]
    return measured(bench, f"{shape}, {mapping}", scenario, "--budget", budget, *on_testbed(shape))


def note_cases(bench: Bench, rows: Sequence[Json]) -> None:
    for row in rows:
        peer = f", SimGrid {row['simgrid_error']:+.1%}" if "simgrid_error" in row else ""
        bench.notes.append(f"{row['name']}: {row['measured_s'] * 1e3:.4g} ms, "
                           f"noise {row['noise']:.1%}, Tryst {row['error']:+.1%}{peer}")


def summary(rows: Sequence[Json], median: float, worst: float) -> list[str]:
    errors = [row["error"] for row in rows]
    return [str(len(rows)), median_and_worst([row["noise"] for row in rows]),
            median_and_worst(errors), verdict(errors, median, worst)]


def publish_testbed(bench: Bench, name: str, rows: Sequence[Json], *target: float) -> None:
    note_cases(bench, rows)
    publish(bench, name, ["Cases", "Noise", "Tryst", "Target", "SimGrid"],
            [[*summary(rows, *target), median_and_worst([row["simgrid_error"] for row in rows])]])


def draws(kind: str, *numbers: int) -> list[Word]:
    return [TRAFFIC, "-p", f"kind={kind}", "--vary", "draw=" + ",".join(map(str, numbers))]


@case("accuracy-development", "the collectives on which the model was developed", slow=True)
def development(bench: Bench) -> None:
    rows = among_hosts(bench, "star", "block", "7s", "allreduce", "-p", "size=256KiB",
                       "--vary", "algorithm=ring,recursive_doubling,rabenseifner")
    rows += among_hosts(bench, "star", "block", "6s", "alltoall", "-p", "size=128KiB",
                        "--vary", "algorithm=linear,pairwise")
    publish_testbed(bench, "development", rows, 0.05, 0.15)


@case("accuracy-bulk", "bulk flows on each shape, mapped in order and at random", slow=True)
def bulk(bench: Bench) -> None:
    rows: list[Json] = []
    for shape in ("star", "dumbbell", "ring"):
        for mapping in ("block", "random"):
            rows += among_hosts(bench, shape, mapping, "3s", *draws("bulk", 0, 301, 302))
    publish_testbed(bench, "bulk", rows, 0.02, 0.05)


@case("accuracy-rendezvous", "random exchanges and collectives of long messages", slow=True)
def rendezvous(bench: Bench) -> None:
    rows = among_hosts(bench, "star", "block", "20s", *draws("exchanges", *range(301, 313)))
    rows += among_hosts(bench, "star", "block", "20s", *draws("collective", *range(301, 311)))
    publish_testbed(bench, "rendezvous", rows, 0.05, 0.20)


@case("accuracy-overlap", "a send behind a computation: plain, polled, with a thread", slow=True)
def overlap(bench: Bench) -> None:
    # The calibrated jitter is that of eight ranks on shared cores, and here there are two.
    send: list[Word] = ["overlap", "-p", "size=160KiB", "-p", "both_ways=false",
                        "--vary", "compute=30ms,70ms", "--set", "mpi.wakeup_jitter=0s"]
    rows = measured(bench, "no thread",
                    [*send, "--vary", "poll_every=0s,1ms", "-m", calibrated(bench, "star")],
                    *on_testbed("star"))
    rows += measured(bench, "thread", [*send, "-m", calibrated(bench, "star", *THREAD)],
                     *on_testbed("star", *THREAD))
    publish_testbed(bench, "overlap", rows, 0.05, 0.10)


@case("accuracy-incast", "an empty round trip behind an incast, by flows and packets", slow=True)
def incast(bench: Bench) -> None:
    computing_s = 0.5
    scenario: list[Word] = [ROOT / "bench/patterns/behind_incast.lua", "-n", 6,
                            "-m", calibrated(bench, "star"), "-p", f"total={computing_s}s"]
    starts = ("10ms", "30ms", "60ms")
    rows = validated(bench, "real", *scenario, "--vary", "start=" + ",".join(starts),
                     *on_testbed("star"))
    table = []
    for start, row in zip(starts, rows):
        packets = bench.tryst("packets", *scenario, "-p", f"start={start}", "--set",
                              "network.model=packet", "--set", "network.packet_size=1448B")
        times = (row["measured_s"], row["predicted_s"], packets.simulated_s)
        table.append([start.replace("ms", " ms"),
                      *(f"{(time - computing_s) * 1e3:.1f} ms" for time in times)])
    publish(bench, "incast", ["Sent after", "Measured", "Flow model", "Packet model"], table)


@case("accuracy-local", "two ranks over shared memory and TCP, with each library", slow=True)
def local(bench: Bench) -> None:
    open_mpi = ("mpirun.openmpi --allow-run-as-root --mca oob_tcp_if_include lo --mca pml ob1 "
                "--mca btl self,tcp --mca btl_tcp_if_include lo -n {n}")
    mpich = ("UCX_TLS=self,tcp UCX_NET_DEVICES=lo MPIR_CVAR_NOLOCAL=1 mpirun.mpich -iface lo "
             "-bind-to core -n {n}")
    set_ups = {"Open MPI, shared memory": ["--mpi", "openmpi"],
               "MPICH, shared memory": ["--mpi", "mpich"],
               "Open MPI, TCP": ["--mpi", "openmpi", "--launcher", open_mpi],
               "MPICH, TCP": ["--mpi", "mpich", "--launcher", mpich]}
    workloads: dict[str, list[Word]] = {"standard suite": [],
                                        "drawn": draws("pair", *range(301, 315))}
    table = []
    for number, (label, options) in enumerate(set_ups.items()):
        machine = f"local-{number}.toml"
        bench.measure(f"calibrate {label}",
                      [bench.tryst_path, "calibrate", "-o", machine, "--budget", "4s", *options])
        for name, workload in workloads.items():
            rows = validated(bench, name, *workload, "-m", machine, "--budget", "1s", *options)
            note_cases(bench, rows)
            table.append([label, name, *summary([row for row in rows if not row["fitted"]],
                                                0.15, 0.30)])
    publish(bench, "local", ["Set-up", "Work", "Cases", "Noise", "Tryst", "Target"], table)

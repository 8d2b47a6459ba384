"""The cost of recording and of replay, and whether real applications come out right."""

import json
import re
import shlex
import shutil
import statistics
import subprocess
from pathlib import Path
from typing import Any

from frame import ROOT, Bench, Failure, Word, case

MPIRUN = ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--mca", "oob_tcp_if_include",
          "lo", "--mca", "btl", "self,vader"]
MELT = ["lmp", "-in", "/usr/share/lammps/examples/melt/in.melt", "-log", "none"]


def output_of(bench: Bench, *command: Word) -> str:
    """For a step that is not timed."""
    done = subprocess.run([str(word) for word in command], cwd=bench.folder, capture_output=True,
                          text=True, stdin=subprocess.DEVNULL, timeout=bench.time_limit_s,
                          check=False)
    if done.returncode != 0:
        raise Failure(f"{command[0]} ended with {done.returncode}:\n{done.stderr}")
    return done.stdout


def json_of(bench: Bench, *arguments: Word) -> Any:
    return json.loads(output_of(bench, bench.tryst_path, *arguments, "--json"))


def record(bench: Bench, trace: str, *command: Word) -> str:
    return output_of(bench, bench.tryst_path, "record", "-o", trace, "--", *MPIRUN, *command)


def note(bench: Bench, figure: str, target: str, is_met: bool) -> None:
    bench.notes.append(f"{figure} (target {target}: {'met' if is_met else 'missed'})")


def lacks(bench: Bench, program: str, packages: str) -> bool:
    if not shutil.which(program):
        bench.notes.append(f"Install {packages} for this case.")
    return not shutil.which(program)


@case("record-cost", "what recording in wall time adds to a call")
def record_cost(bench: Bench) -> None:
    output_of(bench, "mpicc.openmpi", "-O2", "-o", "calls", ROOT / "bench/traces/calls.c")
    bare = float(output_of(bench, *MPIRUN, "-n", 1, "./calls"))
    added = float(record(bench, "calls-trace", "-n", 1, "./calls")) - bare
    note(bench, f"Recording adds {added:.0f} ns to a call of {bare:.0f} ns", "300 ns", added < 300)


@case("replay", "a halo on 64 ranks from its trace, and the same ten times as long")
def replay(bench: Bench) -> None:
    runs = []
    for iterations in (500, 5000):
        trace = f"halo-{iterations}.tryst"
        if not (bench.folder / trace).exists():
            output_of(bench, bench.tryst_path, "trace", "convert", "halo", "-n", 64, "-m", "loggp",
                      "-p", f"iterations={iterations}", "-o", trace)
        runs.append(bench.tryst(f"{iterations} iterations", trace, "-m", "loggp",
                                "--set", "network.model=latency"))
    rate = json_of(bench, "trace", "info", trace)["calls"] / runs[1].wall_s
    note(bench, f"{rate / 1e6:.2f} million calls a second", "2 million", rate >= 2e6)
    growth = runs[1].memory_mib / runs[0].memory_mib
    note(bench, f"{growth:.2f}x the memory", "the same, within 5%", growth < 1.05)


def monitored(files: list[Path]) -> set[tuple[int, ...]]:
    """Source, destination, bytes and messages of the program's own sends."""
    return {tuple(map(int, fields)) for file in files
            for fields in re.findall(r"^E\t(\d+)\t(\d+)\t(\d+) bytes\t(\d+) msgs", file.read_text(),
                                     re.MULTILINE)}


def check_counts(bench: Bench, name: str, *program: Word) -> None:
    # The monitoring counts the messages of Open MPI's linear alltoall as the program's own, so the
    # pairwise one is chosen.
    settings = {"pml_monitoring_enable": 2, "pml_monitoring_enable_output": 3,
                "pml_monitoring_filename": name, "coll_tuned_use_dynamic_rules": 1,
                "coll_tuned_alltoall_algorithm": 2}
    record(bench, name, "-n", 4,
           *(str(word) for item in settings.items() for word in ("--mca", *item)), *program)
    info = json_of(bench, "trace", "info", name)
    ours = {(pair["source"], pair["destination"], pair["bytes"], pair["messages"])
            for pair in info["traffic"]}
    differing = ours ^ monitored(list(bench.folder.glob(f"{name}.*.prof")))
    bench.tryst(f"Replay of {name}", name)
    note(bench, f"{name}: {info['calls']:,} calls, {sum(info['unmodelled'].values())} unmodelled; "
         f"{len({pair[:2] for pair in differing})} of {len(ours)} pairs differ from Open MPI's",
         "none", not differing and not info["unmodelled"])


@case("record-counts", "LAMMPS and HPCC on 4 ranks, against Open MPI's monitoring", slow=True)
def record_counts(bench: Bench) -> None:
    if not lacks(bench, "lmp", "lammps and lammps-examples"):
        check_counts(bench, "melt", *MELT)
    if not lacks(bench, "hpcc", "hpcc"):
        shutil.copy("/usr/share/doc/hpcc/examples/_hpccinf.txt", bench.folder / "hpccinf.txt")
        check_counts(bench, "hpcc", "hpcc")


def testbed(bench: Bench, verb: str, hosts: int, rate: int) -> list[Word]:
    return [bench.tryst_path.with_name("tryst-testbed"), verb, "star", hosts, "--rate", rate]


def calibrated(bench: Bench, rate: int) -> str:
    """A machine file for 8 hosts. It is kept, since measuring takes a while."""
    machine = f"testbed-{rate}.toml"
    if not (bench.folder / machine).exists():
        bench.write("star.toml", output_of(bench, *testbed(bench, "machine", 8, rate)))
        launcher = shlex.join(map(str, testbed(bench, "run", 8, rate))) + " --hostfile {hostfile}"
        output_of(bench, bench.tryst_path, "calibrate", "-m", "star.toml", "-o", machine,
                  "--hosts", "node[0-7]", "--launcher", launcher, "--ppn", 1, "--budget", "5s")
    return machine


def real_melt_s(bench: Bench, ranks: int, rate: int) -> float:
    """From MPI_Init to MPI_Finalize, as a prediction is. The recorder is only the stopwatch."""
    output_of(bench, bench.tryst_path, "record", "-o", "timed", "--clock", "wall", "--",
              *testbed(bench, "run", ranks, rate), *MELT)
    info = json_of(bench, "trace", "info", "timed")
    return float(info["compute_s"] + info["mpi_s"]) / ranks


@case("melt-testbed", "LAMMPS, recorded over shared memory and predicted on the testbed", slow=True)
def melt_testbed(bench: Bench) -> None:
    if lacks(bench, "lmp", "lammps and lammps-examples"):
        return
    for ranks in (4, 8):
        record(bench, f"melt-{ranks}", "-n", ranks, *MELT)
        for rate in (25, 50):
            machine = calibrated(bench, rate)
            predicted = json_of(bench, "run", f"melt-{ranks}", "-m", machine)["time_s"]
            real = statistics.median(real_melt_s(bench, ranks, rate) for _ in range(bench.repeats))
            error = predicted / real - 1
            note(bench, f"{ranks} ranks at {rate} Mbit/s: {predicted:.2f} s predicted, "
                 f"{real:.2f} s measured, {error:+.1%}", "10%", abs(error) <= 0.1)

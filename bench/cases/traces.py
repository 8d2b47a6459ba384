"""The cost of recording and of replay, and whether real applications come out right."""

import re
import shutil
import statistics
from pathlib import Path

from frame import ROOT, Bench, Word, case
from recording import MELT, MPIRUN, calibrated, json_of, lacks, note, output_of, real_melt_s, record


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


@case("melt-testbed", "LAMMPS, recorded over shared memory and predicted on the testbed", slow=True)
def melt_testbed(bench: Bench) -> None:
    if lacks(bench, "lmp", "lammps and lammps-examples"):
        return
    for ranks in (4, 8):
        record(bench, f"melt-{ranks}", "-n", ranks, *MELT)
        for rate in (25, 50):
            machine = calibrated(bench, rate)
            predicted = json_of(bench, "run", f"melt-{ranks}", "-m", machine,
                                "-p", "interruptions=keep")["time_s"]
            real = statistics.median(real_melt_s(bench, ranks, rate) for _ in range(bench.repeats))
            error = predicted / real - 1
            note(bench, f"{ranks} ranks at {rate} Mbit/s: {predicted:.2f} s predicted, "
                 f"{real:.2f} s measured, {error:+.1%}", "10%", abs(error) <= 0.1)

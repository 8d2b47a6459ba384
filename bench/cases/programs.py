"""Programs inside the simulator: how large, how fast, and whether they come out right."""

import json
import re
import shutil
import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from frame import ROOT, Bench, Word, case
from recording import MELT, calibrated, json_of, lacks, note, output_of, real_melt_s, record

HALO = ROOT / "examples/programs/halo.c"
SCALAPACK = Path("/usr/lib/x86_64-linux-gnu/scalapack")
PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-1023" speed="1Gf" bw="12GBps" lat="1us"/>
</platform>
"""
WATER = """integrator = md
nsteps = 100
nstcalcenergy = 100
coulombtype = pme
rcoulomb = 0.8
rvdw = 0.8
"""


def available_mib() -> float:
    found = re.search(r"MemAvailable: +(\d+)", Path("/proc/meminfo").read_text())
    return int(found[1]) / 1024 if found else 0


@contextmanager
def whole_memory(bench: Bench) -> Iterator[None]:
    """Gives the timing within it the memory of all its processes, as the computer misses it."""
    readings = [available_mib()]
    is_over = threading.Event()

    def watch() -> None:
        while not is_over.wait(0.1):
            readings.append(available_mib())

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
    bench.timings[-1].memory_mib = readings[0] - min(readings)


def run_whole(bench: Bench, label: str, options: list[Word], *program: Word) -> None:
    with whole_memory(bench):
        bench.measure(label, [bench.tryst_path, "run", *options, "--json", "--", *program],
                      lambda output: float(json.loads(output)["time_s"]))


def inside(bench: Bench, options: list[Word], *program: Word) -> str:
    return output_of(bench, bench.tryst_path, "run", "-m", "lumi", *options, "--", *program)


@case("program-halo", "a C halo exchange of 20 steps, on 4,096 ranks and beside SimGrid on 1,024")
def program_halo(bench: Bench) -> None:
    output_of(bench, bench.tryst_path.with_name("tryst-cc"), "-O2", HALO, "-o", "halo")
    run_whole(bench, "4,096 ranks", ["-m", "lumi", "-n", 4096, "--ppn", 128], "./halo", 32)
    large = bench.timings[-1]
    note(bench, f"{large.wall_s:.0f} s and {large.memory_mib:,.0f} MiB", "60 s and 4 GiB",
         large.wall_s < 60 and large.memory_mib < 4096)
    run_whole(bench, "1,024 ranks", ["-m", "lumi", "-n", 1024, "--ppn", 128], "./halo", 32)
    ours = bench.timings[-1]
    if bench.with_peers and not lacks(bench, "smpirun", "libsimgrid-dev"):
        output_of(bench, "smpicc", "-O2", HALO, "-o", "halo-smpi")
        platform = bench.write("cluster.xml", PLATFORM)
        theirs = bench.measure("SimGrid", ["smpirun", "-np", 1024, "-platform", platform,
                                           "./halo-smpi", 32])
        bench.compare("SimGrid's time over Tryst's", ours, [theirs], 1)


@case("program-lammps", "LAMMPS on 512 ranks", slow=True)
def program_lammps(bench: Bench) -> None:
    if not lacks(bench, "lmp", "lammps and lammps-examples"):
        run_whole(bench, "melt, 250 steps", ["-m", "archer2", "-n", 512, "--ppn", 128], *MELT)


@case("program-netpipe", "NetPIPE's own figures, against the pingpong pattern")
def program_netpipe(bench: Bench) -> None:
    for program in ("NPopenmpi", "NPmpich2"):
        if lacks(bench, program, "netpipe-openmpi and netpipe-mpich2"):
            continue
        inside(bench, ["-n", 2], program, "-n", 100, "-p", 0, "-u", 1 << 20, "-o", "netpipe.txt")
        errors = []
        for line in (bench.folder / "netpipe.txt").read_text().splitlines():
            size, _, seconds = line.split()
            pattern = json_of(bench, "run", "pingpong", "-m", "lumi", "-n", 2, "-p", f"size={size}",
                              "-p", "iterations=100")
            errors.append(abs(float(seconds) / (pattern["time_s"] / 200) - 1))
        note(bench, f"{program}, {len(errors)} sizes: median {statistics.median(errors):.1%}, "
             f"worst {max(errors):.1%}", "2%", max(errors) <= 0.02)


def compare_traffic(bench: Bench, name: str, *program: Word) -> None:
    """Of a run that has been saved under that name."""
    record(bench, f"{name}-real", "-n", 4, *program)
    ours, real = (json_of(bench, "trace", "info", trace)["traffic"]
                  for trace in (name, f"{name}-real"))
    differing = sum(pair not in real for pair in ours)
    note(bench, f"{name}: {differing} of {len(ours)} pairs differ from a recording in messages or "
         "bytes", "none", ours == real)


def saving(name: str) -> list[Word]:
    """On one node, as the recording is."""
    return ["-n", 4, "--ppn", 4, "--save-trace", name]


def last_thermo(output: str) -> str:
    return str(re.findall(r"^ +250 .*", output, re.MULTILINE)[0])


@case("program-apps-lammps", "LAMMPS as packaged", slow=True)
def check_lammps(bench: Bench) -> None:
    if lacks(bench, "lmp", "lammps and lammps-examples"):
        return
    ours = last_thermo(inside(bench, saving("melt"), *MELT))
    real = last_thermo(record(bench, "melt-real", "-n", 4, *MELT))
    note(bench, f"The last step: {' '.join(ours.split())}", "as on Open MPI", ours == real)
    compare_traffic(bench, "melt", *MELT)


@case("program-apps-gromacs", "GROMACS as packaged, on a box of water", slow=True)
def check_gromacs(bench: Bench) -> None:
    if lacks(bench, "gmx_mpi", "gromacs"):
        return
    bench.write("water.mdp", WATER)
    bench.write("water.top", '#include "oplsaa.ff/forcefield.itp"\n#include "oplsaa.ff/spc.itp"\n'
                "[ system ]\nwater\n[ molecules ]\n")
    quietly = ["-quiet", "-nobackup"]
    output_of(bench, "gmx", *quietly, "solvate", "-cs", "spc216", "-box", "3.5", "-p", "water.top")
    output_of(bench, "gmx", *quietly, "grompp", "-f", "water", "-c", "out", "-p", "water",
              "-maxwarn", 2)
    mdrun: list[Word] = ["gmx_mpi", *quietly, "mdrun", "-ntomp", 1, "-dlb", "no", "-notunepme"]
    inside(bench, saving("gromacs"), *mdrun, "-g", "ours")
    compare_traffic(bench, "gromacs", *mdrun, "-g", "real")
    ours, real = (float(re.findall(r"Total Energy.*\n(.*)", (bench.folder / log).read_text())[-1]
                        .split()[0]) for log in ("ours.log", "real.log"))
    note(bench, f"The last energy: {ours:g} against {real:g}", "0.1%", abs(ours / real - 1) < 1e-3)


@case("program-apps-hpcc", "HPCC as packaged", slow=True)
def check_hpcc(bench: Bench) -> None:
    if lacks(bench, "hpcc", "hpcc"):
        return
    shutil.copy("/usr/share/doc/hpcc/examples/_hpccinf.txt", bench.folder / "hpccinf.txt")
    results = bench.write("hpccoutf.txt", "")
    run_whole(bench, "HPCC", ["-m", "lumi", "-n", 4, "--ppn", 2], "hpcc")
    note(bench, "Its own checks", "Success=1", "Success=1" in results.read_text())


@case("program-apps-scalapack", "ScaLAPACK's tests as packaged, with both ABIs", slow=True)
def check_scalapack(bench: Bench) -> None:
    if not SCALAPACK.exists():
        bench.notes.append("Install scalapack-mpi-test for this case.")
    for folder in sorted(SCALAPACK.glob("*-tests")):
        for data in folder.glob("*.dat"):
            shutil.copy(data, bench.folder)
        passed = failed = 0
        for name in ("xdlu", "xzllt", "xsqr", "xdinv", "xdhrd", "xctrd"):
            output = inside(bench, saving(name), folder / name)
            passed += sum(map(int, re.findall(r"(\d+) tests completed and passed", output)))
            failed += sum(map(int, re.findall(r"(\d+) tests completed and failed", output)))
        note(bench, f"{folder.name}: {passed} passed, {failed} failed", "none",
             passed > failed == 0)
        if "openmpi" in folder.name:
            # The solvers refine until they converge, which depends on how sums are rounded.
            compare_traffic(bench, "xdhrd", folder / "xdhrd")


@case("program-testbed", "LAMMPS inside the simulator, predicting the testbed", slow=True)
def program_testbed(bench: Bench) -> None:
    if lacks(bench, "lmp", "lammps and lammps-examples"):
        return
    for ranks, rate in ((4, 25), (4, 50), (8, 25)):
        options: list[Word] = ["-m", calibrated(bench, rate), "-n", ranks,
                               "-p", "interruptions=keep"]
        run_whole(bench, f"{ranks} ranks at {rate} Mbit/s", options, *MELT)
        predicted = bench.timings[-1].simulated_s or 0
        real = statistics.median(real_melt_s(bench, ranks, rate) for _ in range(bench.repeats))
        error = predicted / real - 1
        note(bench, f"{ranks} ranks at {rate} Mbit/s: {predicted:.2f} s predicted, "
             f"{real:.2f} s measured, {error:+.1%}", "10%", abs(error) <= 0.1)

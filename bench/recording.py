"""What the cases that record real programs share."""

import json
import shlex
import shutil
import subprocess
from typing import Any

from frame import Bench, Failure, Word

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


def testbed(bench: Bench, verb: str, hosts: int, rate: int) -> list[Word]:
    return [bench.tryst_path.with_name("tryst-testbed"), verb, "star", hosts, "--rate", rate]


def calibrated(bench: Bench, rate: int) -> str:
    """A machine file for 8 hosts. It is kept, since measuring takes a while."""
    machine = f"testbed-{rate}.toml"
    if not (bench.folder / machine).exists():
        bench.write("uncalibrated.toml", output_of(bench, *testbed(bench, "machine", 8, rate)))
        launcher = shlex.join(map(str, testbed(bench, "run", 8, rate))) + " --hostfile {hostfile}"
        output_of(bench, bench.tryst_path, "calibrate", "-m", "uncalibrated.toml", "-o", machine,
                  "--hosts", "node[0-7]", "--launcher", launcher, "--ppn", 1, "--budget", "5s")
    return machine


def real_melt_s(bench: Bench, ranks: int, rate: int) -> float:
    """From MPI_Init to MPI_Finalize, as a prediction is. The recorder is only the stopwatch."""
    output_of(bench, bench.tryst_path, "record", "-o", "timed", "--clock", "wall", "--",
              *testbed(bench, "run", ranks, rate), *MELT)
    info = json_of(bench, "trace", "info", "timed")
    return float(info["compute_s"] + info["mpi_s"]) / ranks

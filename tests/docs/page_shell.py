"""Runs a page's commands in one shell, as a reader would in a fresh checkout."""

import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from markdown_page import ROOT

INPUTS = ("examples", "machines", "traces/samples")
QUICK_PROGRAMS = Path(__file__).resolve().parent / "bin"

# Whether a run lasts long enough to report its progress depends on the computer.
PROGRESS = re.compile(r"\[\d+ s\] ")

PRELUDE = """
set -o pipefail
note() { local code=$?; echo $code >"$1"; return $code; }
"""

# For a page's own mpirun: CI runs as root, and nothing may leave the computer.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
}


@dataclass
class Outcome:
    status: int | None  # None if the shell did not get past the command
    printed: list[str]


class Shell:
    def __init__(self, scratch: Path, programs: Path, name: str, start: str):
        self.name = name
        self.folder = scratch / "tryst"
        self._start = self.folder / start
        self._logs = scratch
        self._environment = os.environ | OPEN_MPI | {
            "PATH": os.pathsep.join([str(QUICK_PROGRAMS), str(programs), os.environ["PATH"]]),
            "BUILT_TRYST": str(programs / "tryst"),
        }
        for name in INPUTS:
            shutil.copytree(ROOT / name, self.folder / name, symlinks=True)
        (self.folder / "scripts").mkdir()
        (self.folder / "scripts/run").symlink_to(QUICK_PROGRAMS / "run")
        (self.folder / "build").mkdir()
        (self.folder / "build/bin").symlink_to(QUICK_PROGRAMS)
        self._inputs = self._files()

    def run(self, commands: list[str]) -> list[Outcome]:
        script = [PRELUDE]
        for index, command in enumerate(commands):
            log = shlex.quote(str(self._logs / str(index)))
            script.append(f"{{ {command}\n}} >{log}.out 2>&1; note {log}.status")
        subprocess.run([self.name, "-c", "\n".join(script)], cwd=self._start, env=self._environment,
                       stdin=subprocess.DEVNULL, check=False)
        return [self._outcome(self._logs / str(index)) for index in range(len(commands))]

    def written(self, name: str) -> Path | None:
        """The file of this name that the commands made, in whichever folder."""
        return next((file for file in self._files() - self._inputs if file.name == name), None)

    def _files(self) -> set[Path]:
        return set(self.folder.rglob("*"))

    @staticmethod
    def _outcome(log: Path) -> Outcome:
        if not log.with_suffix(".status").exists():
            return Outcome(None, [])
        text = log.with_suffix(".out").read_text(encoding="utf-8")
        return Outcome(int(log.with_suffix(".status").read_text()),
                       [line.rstrip() for line in text.splitlines() if not PROGRESS.match(line)])

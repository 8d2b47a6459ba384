"""A test that runs in an empty folder of its own."""

import contextlib
import subprocess
import tempfile
import unittest
from pathlib import Path

from tryst import _core

ROOT = Path(__file__).resolve().parents[2]


class InScratch(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))


def command_line(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([_core.programs_folder / "tryst", *words], capture_output=True, text=True)


def compiled(body: str) -> str:
    """A program whose main has `body` between MPI_Init and MPI_Finalize."""
    Path("program.c").write_text(
        "#include <mpi.h>\n#include <stdlib.h>\n"
        f"int main(int argc, char **argv) {{ MPI_Init(&argc, &argv); {body} MPI_Finalize(); }}\n"
    )
    subprocess.run([_core.programs_folder / "tryst-cc", "program.c", "-o", "program"], check=True)
    return "./program"

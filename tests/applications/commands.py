"""Runs the tryst that TRYST names, in a folder of the test's own."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

PROGRAMS = Path(__file__).resolve().parent / "programs"
MPIRUN = ("timeout 60 mpirun.openmpi --allow-run-as-root --oversubscribe "
          "--mca oob_tcp_if_include lo --mca btl self,vader --mca pml ob1")
# A message takes 1 us, and 1 ns more for each byte. All else is free.
MACHINE = """format = 1
network = { latency = "1us", injection_bandwidth = "1GB/s" }
"""


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("hand.toml", MACHINE)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def execute(self, words: list[str], status: int = 0) -> str:
        """Gives stdout, or stderr if it is to fail."""
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True,
                              stdin=subprocess.DEVNULL, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stderr if status else done.stdout

    def tryst(self, line: str, status: int = 0) -> str:
        return self.execute([os.environ["TRYST"], *shlex.split(line)], status)

    def json_of(self, line: str) -> Any:
        return json.loads(self.tryst(line + " -m hand.toml --json"))

    def require(self, program: str) -> None:
        if not shutil.which(program):
            self.skipTest(f"there is no {program}")

    def record(self, source: str, options: str = "-g -O2", compiler: str = "mpicc") -> None:
        """Records the program on two ranks as T, and removes it."""
        self.require(f"{compiler}.openmpi")
        self.execute([f"{compiler}.openmpi", *options.split(), "-o", "program",
                      str(PROGRAMS / source)])
        self.tryst(f"record -o T -- {MPIRUN} -n 2 ./program")
        (self.folder / "program").unlink()

    def assert_close(self, value: float, expected: float, within: float = 1e-6) -> None:
        self.assertAlmostEqual(value, expected, delta=within * abs(expected))


def line_of(source: str, mark: str) -> int:
    """The number of the program's line that ends with that word in a comment."""
    lines = (PROGRAMS / source).read_text().splitlines()
    return next(number for number, text in enumerate(lines, 1) if text.endswith(f" {mark}"))

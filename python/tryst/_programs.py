"""Starts the programs that a wheel holds within its package, where no PATH leads."""

import os
import signal
import sys
from pathlib import Path

from tryst import _core


def start() -> None:
    # Python ignores it, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = str(_core.programs_folder / Path(sys.argv[0]).name)
    os.execv(program, [program, *sys.argv[1:]])

"""Tryst simulates MPI programs on HPC networks.

>>> import tryst
>>> tryst.run("halo", machine="lumi", ranks=512, ppn=128, params={"size": "64KiB"}).time_s

Each function runs the command of the same name, and gives its findings as a typed object.
"""

from tryst import _core
from tryst.commands import advise, calibrate, command, map, run, sweep, tolerance, tune, validate
from tryst.errors import BadInput, Deadlock, Error, ProgramFailed, TrystWarning
from tryst.records import Result, Table
from tryst.results.accuracy import Calibration, Validation
from tryst.results.run import Run
from tryst.results.sweep import Sweep
from tryst.results.what_if import Advice, Remapping, Tolerance, Tuning

__version__ = _core.version

__all__ = [
    "Advice",
    "BadInput",
    "Calibration",
    "Deadlock",
    "Error",
    "ProgramFailed",
    "Remapping",
    "Result",
    "Run",
    "Sweep",
    "Table",
    "Tolerance",
    "TrystWarning",
    "Tuning",
    "Validation",
    "advise",
    "calibrate",
    "command",
    "map",
    "run",
    "sweep",
    "tolerance",
    "tune",
    "validate",
]

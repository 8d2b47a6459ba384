"""Runs a command line, and turns how it ends into a result, warnings or an exception."""

import json
import logging
import os
import shlex
import sys
import threading
import warnings
from typing import TypeVar

from tryst import _core
from tryst.errors import BadInput, Deadlock, ProgramFailed, TrystWarning
from tryst.records import Result

Kind = TypeVar("Kind", bound=Result)

ERRORS_BY_STATUS = {2: BadInput, 3: Deadlock, 4: ProgramFailed}

one_at_a_time = threading.Lock()
# A child that was forked in mid-command would inherit the lock, and half of that command's state.
os.register_at_fork(
    before=one_at_a_time.acquire,
    after_in_parent=one_at_a_time.release,
    after_in_child=one_at_a_time.release,
)


def is_in_notebook() -> bool:
    return "ipykernel" in sys.modules


def show_notes(notes: str) -> None:
    print(notes, end="", file=sys.stderr, flush=True)


def execute(kind: type[Kind], words: list[str], wants_chart: bool = False) -> Kind:
    logging.getLogger("tryst").debug("tryst %s", shlex.join(words))
    can_redraw = is_in_notebook() or sys.stderr.isatty()
    with one_at_a_time:
        # A simulated program writes to the same descriptor.
        sys.stdout.flush()
        outcome = _core.execute([*map(os.fsencode, words)], show_notes, can_redraw, wants_chart)
    for warning in outcome["warnings"]:
        warnings.warn(warning, TrystWarning, stacklevel=3)
    if error := ERRORS_BY_STATUS.get(outcome["status"]):
        raise error(outcome["error"])
    return kind(json.loads(outcome["json"] or "{}"), outcome["text"], outcome["chart"] or None)

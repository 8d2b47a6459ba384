from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

programs_folder: Path
version: str

class Outcome(TypedDict):
    status: int
    text: str
    json: str
    chart: str
    error: str
    warnings: list[str]

def execute(
    arguments: list[bytes], show_notes: Callable[[str], None], can_redraw: bool, wants_chart: bool
) -> Outcome: ...

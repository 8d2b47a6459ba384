"""The result of a sweep."""

import math
from typing import TYPE_CHECKING

from tryst.records import Json, Record, Result, Table, frame_of
from tryst.results.run import Run, Trust

if TYPE_CHECKING:
    from pandas import DataFrame


class Axis(Record):
    """A key that varies. `numbers` has its values in `unit`, if they are all of one kind."""

    key: str
    values: list[str]
    numbers: list[float] | None
    finite_numbers: list[float | None] | None
    unit: str | None
    follows: str | None

    def cells(self) -> list[float] | list[str]:
        """Its values as a frame has them."""
        if self.finite_numbers:
            return [math.inf if number is None else number for number in self.finite_numbers]
        return self.numbers or self.values


class SweepRun(Run):
    """It has the figures of a Run only if `status` is "done"."""

    settings: dict[str, str]
    status: str
    error: str | None


class SeedGroup(Record):
    """The runs that differ only in their seed. `low_s` to `high_s` is the mean's 95% interval."""

    settings: dict[str, str]
    runs: int
    finished: int
    mean_s: float | None
    low_s: float | None
    high_s: float | None
    min_s: float | None
    max_s: float | None


class Sweep(Result):
    workload: str
    machine: str
    axes: Table[Axis]
    runs: Table[SweepRun]
    over_seeds: Table[SeedGroup] | None
    trust: Trust

    def to_pandas(self) -> "DataFrame":
        """A row for each run, with a column for each key, in seconds and bytes.

        A figure that has a key's name, such as `messages`, gets the prefix "run.".
        """
        numbers = {
            axis.key: dict(zip(axis.values, axis.cells(), strict=True)) for axis in self.axes
        }
        rows = []
        for run in self.runs:
            row: Json = {key: numbers[key][value] for key, value in run.settings.items()}
            for name, figure in figures_of(run).items():
                row[f"run.{name}" if name in numbers else name] = figure
            rows.append(row)
        return frame_of(rows)


def figures_of(run: SweepRun) -> Json:
    if run.status != "done":
        return {"status": run.status, "error": run.error}
    return {
        "status": run.status,
        "time_s": run.time_s,
        **run.mean_rank.json,
        "messages": run.messages,
        "bytes": run.bytes,
        "hop_bytes": run.hop_bytes,
        "unexpected_messages": run.unexpected_messages,
        "reasons": run.reasons,
        "error": None,
    }

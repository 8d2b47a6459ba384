"""A workload with its options, from which a study derives variants and runs them."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import tryst

Axes = Mapping[str, Sequence[Any]]


class Estimate(NamedTuple):
    mean: float
    # Half the width of the mean's 95% interval.
    error: float


class Job:
    """The options are the keywords of `tryst.run`."""

    def __init__(self, workload: str | Path, **options: Any) -> None:
        self.workload = workload
        self.options = options

    def but(self, **changes: Any) -> "Job":
        """With other options. `params`, `settings` and `env` are added to."""
        merged = {name: self.options.get(name, {}) | value if isinstance(value, dict) else value
                  for name, value in changes.items()}
        return Job(self.workload, **self.options | merged)

    def run(self) -> tryst.Run:
        return tryst.run(self.workload, **self.options)

    def sweep(self, axes: Axes) -> dict[Any, tryst.Run]:
        """The runs by their tuple of values; with one axis, by its value."""
        return dict(zip(combinations(axes), self._swept(axes).runs, strict=True))

    def times(self, axes: Axes) -> dict[Any, float]:
        """As `sweep`, but only the simulated seconds."""
        return {key: run.time_s for key, run in self.sweep(axes).items()}

    def over_seeds(self, seeds: int, axes: Axes) -> dict[Any, Estimate]:
        """As `times`, but the mean over several seeds."""
        groups = [group.json for group in self.but(seeds=seeds)._swept(axes).over_seeds or []]
        return {key: Estimate(group["mean_s"], group["high_s"] - group["mean_s"])
                for key, group in zip(combinations(axes), groups, strict=True)}

    def _swept(self, axes: Axes) -> tryst.Sweep:
        sweep = tryst.sweep(self.workload, vary=axes, **self.options)
        for run in sweep.runs:
            if run.status != "done":
                raise tryst.Error(f"The run with {run.settings} did not finish: {run.error}")
        return sweep


def combinations(axes: Axes) -> list[Any]:
    return [values if len(axes) > 1 else values[0] for values in itertools.product(*axes.values())]

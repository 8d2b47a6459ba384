"""The results of advise, tune, map and tolerance."""

from typing import TYPE_CHECKING

from tryst.records import Json, Record, Result, Table, frame_of
from tryst.results.run import Place, Trust

if TYPE_CHECKING:
    from pandas import DataFrame


class Remedy(Record):
    """A change to the job. `gain` is the fraction of the time that it saves."""

    topic: str
    title: str
    time_s: float | None
    gain: float | None
    failure: str | None
    reason: str | None
    job_script: list[str] | None
    risk: str | None
    run_options: str | None


class Combination(Record):
    suggestions: list[int]
    time_s: float
    gain: float


class Advice(Result):
    workload: str
    machine: str
    library: str
    library_is_assumed: bool
    seeds: int
    time_s: float
    suggestions: Table[Remedy]
    together: Combination
    no_help: Table[Remedy]
    beyond: Table[Remedy]
    not_tried: list[Json]
    complete: bool
    untried: list[Json]
    sensitivity: Json
    trust: Trust
    warnings: list[str]

    def to_pandas(self) -> "DataFrame":
        """A row for each suggestion, best first."""
        return self.suggestions.to_pandas()


class Trial(Record):
    """An algorithm with its radix. One that was dropped early has only `least_time_s`."""

    algorithm: str | None
    k: int
    segment: int | None
    ran: str | None
    fallback: bool | None
    time_s: float | None
    speedup: float | None
    least_time_s: float | None
    environment: dict[str, str] | None


class TuningCase(Record):
    collective: str
    ranks: int
    size: int
    default: Trial
    winner: Trial
    trials: Table[Trial]
    dropped: Table[Trial] | None
    sensitivity: Json | None


class Tuning(Result):
    machine: str
    selection: str | None
    cases: Table[TuningCase]
    complete: bool
    untried: list[Json] | None
    mean_speedup: float
    least_speedup: float
    environment: dict[str, str]
    risks: list[str]
    file: str | None
    sensitivity: Json | None
    trust: Trust
    warnings: list[str]

    def to_pandas(self) -> "DataFrame":
        """A row for each collective, number of ranks and size, with its default and its winner."""
        shown = ("collective", "ranks", "size", "default", "winner")
        return frame_of([{name: case.json[name] for name in shown} for case in self.cases])


class MappingFigures(Record):
    hop_bytes: int
    bytes: int
    bytes_between_nodes: int
    heaviest_link_bytes: int
    heaviest_link: str | None
    time_s: float | None


class Rerouting(MappingFigures):
    routes: list[Json]


class Remapping(Result):
    workload: str
    machine: str
    ranks: int
    nodes: int
    seed: int
    objective: str
    before: MappingFigures
    after: MappingFigures
    rerouted: Rerouting | None
    file: str
    launch: str | None
    trust: Trust

    def to_pandas(self) -> "DataFrame":
        """The rows "before" and "after"."""
        return frame_of([self.before.json, self.after.json]).set_axis(["before", "after"])


class Limit(Record):
    """What causes this slowdown. A figure is None if no value of it does."""

    slowdown: float
    added_latency_s: float | None
    bandwidth_fraction: float | None


class CurvePoint(Limit):
    time_s: float


class StrainedSite(Place):
    added_s: float
    share: float


class Strain(Record):
    """The time as the network gets worse in one way, and the sites that give way first."""

    curve: Table[CurvePoint]
    sites: Table[StrainedSite]


class Tolerance(Result):
    workload: str
    machine: str
    ranks: int
    nodes: int
    time_s: float
    limits: Table[Limit]
    latency: Strain
    bandwidth: Strain
    trust: Trust
    warnings: list[str]

    def to_pandas(self) -> "DataFrame":
        """A row for each slowdown."""
        return self.limits.to_pandas()

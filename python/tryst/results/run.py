"""The result of a run."""

from tryst.records import Json, Record, Result, Table


class Trust(Record):
    """How far the machine has been checked against measurements of this kind of run."""

    checked: bool
    note: str
    caveats: list[str]
    median_error: float | None
    max_error: float | None
    cases: int | None
    work: str | None
    nodes: int | None
    ranks_per_node: int | None


class TimeSplit(Record):
    compute_s: float
    mpi_s: float
    waiting_s: float


class ProtocolUse(Record):
    messages: int
    bytes: int


class Link(Record):
    name: str
    bytes: int
    utilisation: float


class AlgorithmChoice(Record):
    collective: str
    ranks: int
    size: int
    largest_size: int
    algorithm: str
    k: int
    segment: int
    reason: str
    fallback: bool


class Place(Record):
    """A place in the workload's source, as far as it is known."""

    call: str | None
    function: str | None
    file: str | None
    line: int | None
    wrapper: str | None


class AwaitedSite(Place):
    waiting_s: float


class Site(Place):
    """An MPI call in the source, summed over the ranks."""

    calls: int
    bytes: int
    time_s: float
    waiting_s: float
    reasons: dict[str, float]
    critical_path_share: float | None
    waits_for: Table[AwaitedSite]


class PathPart(Place):
    reason: str
    time_s: float


class CriticalPath(Record):
    time_s: float
    parts: Table[PathPart]
    crossings: int
    last_ranks: list[int]


class Region(Record):
    name: str
    ranks: int
    visits: int
    start_s: float
    end_s: float
    whole_run_s: float


class Loop(Record):
    steps: int
    step_s: float
    time_s: float


class Run(Result):
    """One simulation. `chart` is its message sequence chart in SVG, if one was drawn."""

    workload: str
    machine: str
    ranks: int
    nodes: int
    seed: int
    time_s: float
    mean_rank: TimeSplit
    reasons: dict[str, float]
    messages: int
    bytes: int
    hop_bytes: int
    protocols: dict[str, ProtocolUse]
    unexpected_messages: int
    resent_messages: int
    control_messages: int
    shortages: list[Json]
    busiest_links: Table[Link]
    algorithms: Table[AlgorithmChoice]
    trust: Trust
    warnings: list[str]

    # These three need explain=True in a large run.
    sites: Table[Site] | None
    critical_path: CriticalPath | None
    overlap: float | None

    # By rank, with per_rank=True.
    finish_s: list[float] | None
    region_s: list[float] | None
    compute_s: list[float] | None
    mpi_s: list[float] | None
    waiting_s: list[float] | None
    rank_reasons: list[dict[str, float]] | None

    region: Region | None
    regions: list[str] | None
    loop: Loop | None
    interruptions: dict[str, float] | None
    environment: list[Json] | None
    offload: Json | None
    deaths: list[Json] | None
    versus: "Run | None"

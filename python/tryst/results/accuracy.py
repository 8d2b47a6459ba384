"""The results of calibrate and validate. An error is a fraction of the measured time."""

from typing import TYPE_CHECKING

from tryst.records import Json, Record, Result, Table, frame_of

if TYPE_CHECKING:
    from pandas import DataFrame


class FittedCase(Record):
    name: str
    measured_s: float
    error: float


class Fit(Record):
    """The machine's keys that were fitted, with their values as its file has them."""

    hosts: list[str]
    values: dict[str, str]
    intervals: dict[str, Json]
    cases: Table[FittedCase]
    median_error: float
    max_error: float


class Calibration(Result):
    file: str
    base: str
    library: str
    within_node: Fit | None
    between_nodes: Fit | None
    samples: str | None
    warnings: list[str]

    def to_pandas(self) -> "DataFrame":
        """A row for each case that was fitted."""
        fits = {"within_node": self.within_node, "between_nodes": self.between_nodes}
        return frame_of(
            [{"fit": name} | case.json for name, fit in fits.items() if fit for case in fit.cases]
        )


class Comparison(Record):
    name: str
    measured_s: float
    measured_p10_s: float
    measured_p90_s: float
    samples: int
    noise: float | None
    predicted_s: float
    predicted_p10_s: float
    predicted_p90_s: float
    seeds: int
    error: float
    fitted: bool
    parting: Json | None


class Validation(Result):
    machine: str
    library: str
    ranks: int
    nodes: int
    hosts: list[str]
    cases: Table[Comparison]
    median_error: float
    max_error: float
    median_noise: float | None
    ranking: Json
    warnings: list[str]

    def to_pandas(self) -> "DataFrame":
        """A row for each case, measured and predicted."""
        return self.cases.to_pandas()

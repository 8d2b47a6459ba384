"""Fits a machine to published measurements, and scores it on others."""

import csv
import json
import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from accuracy_page import median_and_worst, publish, verdict
from frame import Bench, Failure, Word

Row = dict[str, str]
Json = dict[str, Any]


def data_set(name: str) -> Path:
    if "TRYST_DATA" not in os.environ:
        raise Failure(f"Set TRYST_DATA to the folder that holds {name}.")
    return Path(os.environ["TRYST_DATA"]).resolve() / name


def run_json(bench: Bench, label: str, *arguments: Word) -> Any:
    timing = bench.measure(label, [bench.tryst_path, *arguments, "--json"])
    if timing.is_cut_off:
        raise Failure(f"{label} passed the time limit.")
    return json.loads(timing.output)


def fit(bench: Bench, name: str, *arguments: Word) -> Path:
    machine = bench.folder / f"{name}.toml"
    fitted = run_json(bench, f"fit {name}", "calibrate", "-o", machine, *arguments)
    for way in "within_node", "between_nodes":
        if fitted[way]:
            errors = [item["error"] for item in fitted[way]["cases"]]
            bench.notes.append(f"{name} is fitted to {median_and_worst(errors)}")
    return machine


def predict(bench: Bench, label: str, machine: Path, *arguments: Word) -> list[Json]:
    return list(run_json(bench, label, "validate", "-m", machine, *arguments)["cases"])


def scored(label: str, cases: Sequence[Json], target: float | None = None) -> list[str]:
    errors = [item["error"] for item in cases]
    return [label, str(len(cases)), median_and_worst(errors),
            verdict(errors, target) if target else ""]


def publish_scores(bench: Bench, name: str, rows: Sequence[Sequence[str]]) -> None:
    publish(bench, name, ["Predicted", "Cases", "Error", "Target"], rows)


def read_rows(path: Path) -> list[Row]:
    with path.open() as source:
        return list(csv.DictReader(source))


def write_rows(bench: Bench, name: str, rows: Iterable[Row]) -> Path:
    """As a table for --from."""
    rows = list(rows)
    columns = dict.fromkeys(["pattern", "algorithm", *(key for row in rows for key in row)])
    path = bench.folder / f"{name}.csv"
    with path.open("w") as out:
        writer = csv.DictWriter(out, list(columns))
        writer.writeheader()
        writer.writerows(rows)
    return path


def short_file(bench: Bench, name: str, cores: int, sockets: int, numa_per_socket: int,
               nics: int, rate: str, library: str) -> Path:
    """All that a user should have to write."""
    return bench.write(f"{name}-short.toml", f"""format = 1
node = {{ cores = {cores}, sockets = {sockets}, numa_per_socket = {numa_per_socket} }}
nic.per_node = {nics}
network.injection_bandwidth = "{rate}"
collectives.selection = "{library}"
""")


def nodes_of(row: Row) -> int:
    return math.ceil(int(row["ranks"]) / int(row["ppn"]))


def archer2_rows(table: str, bind: str) -> list[Row]:
    return [row | {"bind": bind} for row in read_rows(data_set("archer2-imb-scaling") / table)]


def abci_rows(*buffers: str) -> list[Row]:
    return [row for row in read_rows(data_set("abci-v-mpi-nccl") / "table.csv")
            if row["buffer"] in (buffers or ("host",))]

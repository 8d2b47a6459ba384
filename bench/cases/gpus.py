"""GPU buffers in MPI, and NCCL: fitted on small jobs, and scored on larger ones."""

from collections.abc import Sequence

from accuracy_page import median_and_worst, publish, verdict
from frame import Bench, case
from predictions import Json, Row, abci_rows, fit, nodes_of, predict, short_file, write_rows
from straight_line import line_errors

# NCCL's bcast is left out: nccl-tests gives the root's rate for it, and no call's time.
SERIES = {"MPI allreduce": ("mpi", "allreduce"), "MPI bcast": ("mpi", "bcast"),
          "NCCL allreduce": ("nccl", "allreduce")}


def rows_of(rows: Sequence[Row], series: str) -> list[Row]:
    return [row for row in rows
            if row["buffer"] == "gpu" and (row["library"], row["pattern"]) == SERIES[series]]


def winners(mpi: Sequence[Json], nccl: Sequence[Json]) -> list[str]:
    """How often Tryst names the faster, where the two were over 20% apart."""
    def call(item: Json) -> list[str]:
        return [word for word in item["name"].split() if not word.startswith(("buffer", "library"))]

    rivals = {tuple(call(item)): item for item in nccl}
    ratios = [[item[time] / rivals[tuple(call(item))][time]
               for time in ("measured_s", "predicted_s")]
              for item in mpi if tuple(call(item)) in rivals]
    verdicts = [(measured > 1) == (predicted > 1) for measured, predicted in ratios
                if max(measured, 1 / measured) > 1.2]
    share = sum(verdicts) / len(verdicts)
    return ["The faster allreduce", str(len(verdicts)), f"{share:.0%} right", "",
            f"90%: {'met' if share >= 0.9 else '**missed**'}"]


@case("gpus-abci", "ABCI V, on four GPUs a node: MPI and NCCL from 4 nodes to 32", slow=True)
def abci(bench: Bench) -> None:
    rows = [row | {"bind": "sockets"} for row in abci_rows("host", "gpu")]
    known = [row for row in rows if nodes_of(row) <= 4]
    wanted = [row for row in rows if nodes_of(row) >= 8]
    short = short_file(bench, "abci-gpus", 40, 2, 1, 2, "12.5GB/s", "openmpi")
    short.write_text(short.read_text() + 'gpu = { per_node = 4, link_bandwidth = "48GB/s" }\n')
    machine = fit(bench, "abci-gpus", "-m", short, "--from", write_rows(bench, "known", known))

    table, cases = [], {}
    for series in SERIES:
        own = rows_of(wanted, series)
        cases[series] = predict(bench, series, machine, "--from", write_rows(bench, "wanted", own))
        errors = [item["error"] for item in cases[series]]
        line = line_errors(rows_of(known, series), own, nodes_of)
        table.append([series, str(len(errors)), median_and_worst(errors), median_and_worst(line),
                      verdict(errors, 0.15)])
    table.append(winners(cases["MPI allreduce"], cases["NCCL allreduce"]))
    publish(bench, "gpus-abci", ["On 8 to 32 nodes", "Cases", "Tryst", "Straight line", "Target"],
            table)

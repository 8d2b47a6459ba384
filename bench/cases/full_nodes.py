"""Full nodes of real machines: fitted on small jobs, and scored on larger ones beside a line."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from accuracy_page import median_and_worst, publish, verdict
from frame import ROOT, Bench, case
from predictions import (
    Row,
    abci_rows,
    archer2_rows,
    data_set,
    fit,
    nodes_of,
    predict,
    read_rows,
    short_file,
    write_rows,
)
from straight_line import Scale, line_errors

MANY_MESSAGES = str(ROOT / "bench/patterns/many_messages.lua")
# The benchmarks loop, so that their pairs fall out of step.
ROUND_TRIPS = 8


def without_series(rows: Sequence[Row]) -> Iterator[Row]:
    return ({key: cell for key, cell in row.items() if key != "series"} for row in rows)


def score(bench: Bench, label: str, machine: Path, known: Sequence[Row], wanted: Sequence[Row],
          scale: Scale, target: float) -> list[str]:
    table = write_rows(bench, "wanted", without_series(wanted))
    errors = [item["error"] for item in predict(bench, label, machine, "--from", table)]
    return [label, str(len(errors)), median_and_worst(errors),
            median_and_worst(line_errors(known, wanted, scale)), verdict(errors, target)]


def publish_beside_line(bench: Bench, name: str, rows: Sequence[Sequence[str]]) -> None:
    publish(bench, name, ["Predicted", "Cases", "Tryst", "Straight line", "Target"], rows)


def of_pattern(rows: Sequence[Row], pattern: str, nodes: range) -> list[Row]:
    return [row for row in rows if row["pattern"] == pattern and nodes_of(row) in nodes]


@case("full-archer2", "ARCHER2, 128 ranks a node: from 4 nodes to 32, and to another binding",
      slow=True)
def archer2(bench: Bench) -> None:
    rows = archer2_rows("table.csv", "numa")
    known = [row for row in rows if nodes_of(row) <= 4]
    machine = fit(bench, "archer2", "--from", write_rows(bench, "archer2-known", known),
                  "-m", short_file(bench, "archer2", 128, 2, 4, 2, "12.5GB/s", "mpich"))
    other = archer2_rows("table-rank-binding.csv", "cores")
    publish_beside_line(bench, "full-archer2", [
        score(bench, f"{pattern}, {label}", machine, known, of_pattern(table, pattern, nodes),
              nodes_of, target)
        for label, table, nodes, target in (("8 to 32 nodes", rows, range(8, 33), 0.15),
                                            ("other binding, 1 to 8 nodes", other, range(9), 0.25))
        for pattern in ("allreduce", "allgather", "alltoall")])


@case("full-abci", "ABCI V, 4 ranks a node: from 4 nodes to 32", slow=True)
def abci(bench: Bench) -> None:
    rows = [row | {"bind": "sockets"} for row in abci_rows()]
    known = [row for row in rows if nodes_of(row) <= 4]
    machine = fit(bench, "abci", "--from", write_rows(bench, "abci-known", known),
                  "-m", short_file(bench, "abci", 40, 2, 1, 2, "12.5GB/s", "openmpi"))
    publish_beside_line(bench, "full-abci", [
        score(bench, f"{pattern}, 8 to 32 nodes", machine, known,
              of_pattern(rows, pattern, range(8, 33)), nodes_of, 0.15)
        for pattern in ("allreduce", "bcast")])


def dane_allreduce_rows(library: str) -> Iterator[Row]:
    for path in sorted(data_set("dane-p2p-alltoall").glob(f"allreduce-{library}/*.out")):
        nodes = int(path.name.split("_")[1][1:])
        for doubles, time in re.findall(r"Size (\d+)\nPMPI_Allreduce Time (\S+)", path.read_text()):
            yield {"pattern": "allreduce", "ranks": str(112 * nodes), "ppn": "112",
                   "size": str(8 * int(doubles)), "element_size": "8", "time_s": time}


@case("full-dane", "Dane, 112 ranks a node: allreduce from 2 and 4 nodes to 32", slow=True)
def dane(bench: Bench) -> None:
    scores = []
    for label, library, table in (("MVAPICH", "mvapich", "mpich"),
                                  ("Open MPI", "openmpi", "openmpi")):
        rows = list(dane_allreduce_rows(library))
        known = [row for row in rows if nodes_of(row) <= 4]
        machine = fit(bench, f"dane-{library}", "--from", write_rows(bench, "known", known),
                      "-m", short_file(bench, "dane", 112, 2, 4, 1, "25GB/s", table))
        scores.append(score(bench, f"allreduce of {label}, 8 to 32 nodes", machine, known,
                            of_pattern(rows, "allreduce", range(8, 33)), nodes_of, 0.2))
    publish_beside_line(bench, "full-dane", scores)


def pairs_row(bench: Bench, series: str, pairs: int, distance: int, size: int, time: str) -> Row:
    """Core r plays with core r + distance, or with a core of another node if that is 0."""
    cores = [*range(pairs), *range(distance, distance + pairs)]
    bind = bench.write(f"cores-{pairs}-{distance}.txt", ",".join(map(str, cores)) + "\n").name
    return {"pattern": "pingpong", "ranks": str(2 * pairs), "pairs": str(pairs), "size": str(size),
            "ppn": str(2 * pairs if distance else pairs), "bind": bind if distance else "cores",
            "iterations": str(ROUND_TRIPS), "time_s": repr(ROUND_TRIPS * float(time)),
            "series": series}


def queue_row(bench: Bench, series: str, distance: int, depth: int, size: int, order: str,
              time: str) -> Row:
    row = pairs_row(bench, series, 1, distance, size, time)
    return row | {"pattern": MANY_MESSAGES, "pairs": "", "iterations": "", "depth": str(depth),
                  "order": order, "time_s": time}


def dane_rows(bench: Bench) -> Iterator[Row]:
    distances = {"On-NUMA": 7, "On-Socket": 28, "On-Node, Off-Socket": 56, "Off-Node": 0}
    place, test, pairs = "", "", 1
    for line in (data_set("dane-p2p-alltoall") / "microbench.out").read_text().splitlines():
        if line.endswith(":") and "Ping-Pong" in line:
            title = re.fullmatch(r"(.*) (MultiProc|Multi|Matching) Ping-Pong:", line)
            place, test = title.groups() if title else ("", "")
        elif line.startswith("Active Procs"):
            pairs = int(line.split()[-1])
        elif found := re.fullmatch(r"Size (\d+): (\S+)", line):
            if test == "MultiProc":
                yield pairs_row(bench, place, pairs, distances[place], int(found[1]), found[2])
            elif test:
                yield queue_row(bench, place, distances[place], int(found[1]), 1,
                                "same" if test == "Multi" else "reverse", found[2])


def first_block(path: Path) -> list[str]:
    return path.read_text().split("Pingpong for")[1].splitlines()


def median_of_jobs(rows: Sequence[Row]) -> list[Row]:
    times = defaultdict(list)
    for row in rows:
        times[tuple((row | {"time_s": ""}).items())].append(float(row["time_s"]))
    return [dict(key) | {"time_s": repr(statistics.median(each))} for key, each in times.items()]


def blue_waters_rows(bench: Bench) -> Iterator[Row]:
    """Pairs across sockets and across nodes; queues of messages of one int."""
    folder = data_set("bluewaters-queue-contention")
    for place, distance in ("node", 8), ("network", 0):
        for path in sorted(folder.glob(f"pingpong/{place}_*")):
            for ints, *times in (line.split() for line in first_block(path) if "\t" in line):
                for pairs, time in enumerate(times, 1):
                    yield pairs_row(bench, place, pairs, distance, 4 * int(ints), time)
    for name, distance, order in (("node_queue_min", 8, "same"), ("node_queue", 8, "reverse"),
                                  ("network_queue", 0, "reverse")):
        for path in sorted(folder.glob(f"queue_search/{name}_[0-9]*")):
            tests = re.findall(r"Num Msgs (\d+)\nSizeMsgs \1\n(\S+)", "\n".join(first_block(path)))
            for depth, time in tests:
                yield queue_row(bench, name, distance, int(depth), 4, order, time)


def crowds_and_queues(bench: Bench, name: str, rows: Sequence[Row], base: Path) -> list[list[str]]:
    def pairs_of(row: Row) -> int:
        return int(row["pairs"] or 0)

    def depth_of(row: Row) -> int:
        return int(row.get("depth", 0))

    known = [row for row in rows if pairs_of(row) <= 4 and depth_of(row) <= 512]
    machine = fit(bench, name.lower().replace(" ", "-"), "-m", base,
                  "--from", write_rows(bench, "known", without_series(known)))
    return [score(bench, f"{name}: {label}", machine, [row for row in known if scale(row)],
                  [row for row in rows if scale(row) >= least], scale, 0.15)
            for label, scale, least in (("7 pairs or more, from up to 4", pairs_of, 7),
                                        ("2,048 messages or more, from up to 512", depth_of, 2048))]


@case("full-pairs", "Dane and Blue Waters: many pairs from few, deep queues from shallow",
      slow=True)
def pairs_and_queues(bench: Bench) -> None:
    publish_beside_line(bench, "full-pairs", [
        *crowds_and_queues(bench, "Dane", list(dane_rows(bench)),
                           short_file(bench, "dane", 112, 2, 4, 1, "25GB/s", "mpich")),
        *crowds_and_queues(bench, "Blue Waters", median_of_jobs(list(blue_waters_rows(bench))),
                           short_file(bench, "blue-waters", 16, 2, 2, 1, "6GB/s", "mpich"))])


def call_of(row: Row) -> tuple[str, str, str]:
    return row["collective"], row["ranks"], row["size"]


def lrz_row(row: Row) -> Row:
    job = {"ranks": row["ranks"], "ppn": row["ppn"], "size": row["size"],
           "time_s": repr(float(row["time_us"]) * 1e-6)}
    if not row["compute_us"]:
        return job | {"pattern": row["collective"]}
    return job | {"pattern": "collective_overlap", "collective": row["collective"][1:],
                  "compute": row["compute_us"] + "us"}


@case("full-matching", "LRZ: what hardware tag matching changes in collectives", slow=True)
def tag_matching(bench: Bench) -> None:
    rows = [row for row in read_rows(data_set("lrz-tag-matching") / "osu.csv")
            if row["component"] == "ucc" and row["nodes"] == "4" and row["collective"][-1] != "v"]
    with_matching = {call_of(row): float(row["time_us"])
                     for row in rows if row["tag_matching"] == "on"}
    scores = []
    for label, overlaps in ("Blocking", False), ("Nonblocking, with computation", True):
        without = [row for row in rows if row["tag_matching"] == "off"
                   and bool(row["compute_us"]) == overlaps and call_of(row) in with_matching]
        measured = [with_matching[call_of(row)] / float(row["time_us"]) - 1 for row in without]
        table = write_rows(bench, "lrz", map(lrz_row, without))
        off, on = (predict(bench, f"{label}, {switch}", Path("mahti"), "--from", table,
                           "--env", f"UCX_RC_MLX5_TM_ENABLE={switch}") for switch in "ny")
        simulated = [after["predicted_s"] / before["predicted_s"] - 1
                     for before, after in zip(off, on)]
        scores.append([label, str(len(without)), *(
            "{1:+.1%} ({0:+.1%} to {2:+.1%})".format(*statistics.quantiles(changes, n=4))
            for changes in (measured, simulated))])
    publish(bench, "full-matching", ["Collectives", "Cases", "Measured", "Simulated"], scores)

"""Accuracy on published measurements that the fit never saw; see docs/measurements.md."""

import csv
import json
import os
import re
import statistics
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from frame import Bench, Failure, Word, case

Row = dict[str, str]
Json = dict[str, Any]

# PICO's names for algorithms, where Tryst's differ, without the word for whose code ran.
PICO_NAMES = {"k_bruck": "bruck", "brucks": "bruck",
              "neighbor": "neighbor_exchange", "ring_segmented": "segmented_ring",
              "basic_linear": "linear"}
WHOLE_VECTOR = {"allreduce", "bcast", "reduce"}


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
    for way in fitted["within_node"], fitted["between_nodes"]:
        if way:
            note_errors(bench, f"{name}, fitted", way["cases"])
    return machine


def predict(bench: Bench, label: str, machine: Path, *arguments: Word) -> list[Json]:
    return list(run_json(bench, label, "validate", "-m", machine, *arguments)["cases"])


def note_errors(bench: Bench, label: str, cases: Sequence[Json],
                target: float | None = None) -> None:
    errors = [abs(item["error"]) for item in cases]
    median = statistics.median(errors)
    note = f"{label}: {len(errors)} cases, median {median:.1%}, worst {max(errors):.0%}"
    if target:
        note += f" (target {target:.0%}: {'met' if median <= target else 'missed'})"
    bench.notes.append(note)


def size_of(item: Json) -> int:
    return int(re.findall(r"size=(\d+)", item["name"])[0])


def fit_csd3(bench: Bench, fabric: str) -> tuple[Path, Path]:
    folder = data_set("stackhpc-osu") / f"csd3/cclake-{fabric}-gcc9-ompi3-ucx"
    return folder, fit(bench, f"csd3-{fabric}", "--set", "collectives.selection=openmpi",
                       "--from", folder / "Osu_latency.out", folder / "Osu_bw.out")


@case("published-csd3", "OSU on CSD3: fit latency and bw, predict the rest", slow=True)
def csd3(bench: Bench) -> None:
    for fabric in ("ib", "roce"):
        folder, machine = fit_csd3(bench, fabric)

        def table(*names: str, options: Sequence[Word] = ()) -> list[Json]:
            files = [folder / f"{name}.out" for name in names]
            return predict(bench, names[0], machine, *options, "--from", *files)

        note_errors(bench, f"{fabric}, bibw", table("Osu_bibw"), 0.15)
        note_errors(bench, f"{fabric}, mbw_mr, 1 pair", table("Osu_mbw_mr__1"), 0.15)
        few = table("Osu_mbw_mr__2", "Osu_mbw_mr__4", "Osu_mbw_mr__8")
        note_errors(bench, f"{fabric}, mbw_mr, 2 to 8 pairs, up to 1 KiB",
                    [item for item in few if size_of(item) <= 1024], 0.15)
        note_errors(bench, f"{fabric}, mbw_mr, 2 to 8 pairs, above",
                    [item for item in few if size_of(item) > 1024])
        note_errors(bench, f"{fabric}, mbw_mr, 16 to 56 pairs",
                    table("Osu_mbw_mr__16", "Osu_mbw_mr__32", "Osu_mbw_mr_1_0"))
        note_errors(bench, f"{fabric}, IMB PingPong", table("IMB_PingPong"))
        for name in ("allreduce", "allgather", "alltoall"):
            note_errors(bench, f"{fabric}, {name}",
                        table(f"Osu_{name}", options=("-n", 64, "--ppn", 32)))


def pico_algorithm(row: Row) -> str:
    name = re.sub(r"^default-|_(over|mpich|ompi)$", "", row["algorithm"]).replace("-", "_")
    return PICO_NAMES.get(name, name)


def pico_table(bench: Bench, site: str, name: str, wanted: Callable[[Row], bool]) -> Path:
    """Writes the wanted rows that have an element for each rank as a table for --from."""
    path = bench.folder / f"{site}-{name}.csv"
    with (data_set("pico-collectives") / f"{site}.csv").open() as source, path.open("w") as out:
        out.write("pattern,algorithm,ranks,ppn,size,time_s\n")
        for row in filter(wanted, csv.DictReader(source)):
            pattern, ranks, count = row["collective"].lower(), int(row["ranks"]), int(row["count"])
            size = 4 * (count if pattern in WHOLE_VECTOR else count // ranks)
            if count >= ranks:
                out.write(f"{pattern},{pico_algorithm(row)},{ranks},{row['ranks_per_node']},{size},"
                          f"{float(row['median_ns']) * 1e-9:.6g}\n")
    return path


def runs_of(collective: str, ranks: int, code: str = "", ppn: int = 1) -> Callable[[Row], bool]:
    """Rows of a named algorithm that Tryst has too."""
    absent = {"default", "non_blocking", "sparbit", "allgather_reduce", "nonoverlapping", "rdbc",
              "trix3", "trix6"}
    return lambda row: (row["collective"] == collective.upper() and int(row["ranks"]) == ranks
                        and int(row["ranks_per_node"]) == ppn and row["algorithm"].endswith(code)
                        and pico_algorithm(row) not in absent)


def fit_pico(bench: Bench, site: str, collective: str, ranks: int, code: str) -> Path:
    name = f"{collective}-{ranks}{code}"
    table = pico_table(bench, site, name, runs_of(collective, ranks, code))
    return fit(bench, f"{site}-{name}", "--from", table)


def predict_pico(bench: Bench, site: str, machine: Path, collective: str, ranks: int, code: str,
                 target: float | None = None, ppn: int = 1) -> None:
    name = f"{collective}-{ranks}{code}" + (f"-ppn{ppn}" if ppn > 1 else "")
    table = pico_table(bench, site, name, runs_of(collective, ranks, code, ppn))
    note_errors(bench, f"{site}-{name}", predict(bench, name, machine, "--from", table), target)


@case("published-lumi-allreduce", "PICO on LUMI: from 8 nodes to 16 and 32", slow=True)
def lumi_allreduce(bench: Bench) -> None:
    machine = fit_pico(bench, "lumi", "allreduce", 8, "_over")
    for ranks in (16, 32):
        predict_pico(bench, "lumi", machine, "allreduce", ranks, "_over", 0.15)
    for ranks in (8, 16, 32):
        predict_pico(bench, "lumi", machine, "allreduce", ranks, "_mpich")


@case("published-lumi-allgather", "PICO on LUMI: from 16 nodes to 100 and 1,000", slow=True)
def lumi_allgather(bench: Bench) -> None:
    machine = fit_pico(bench, "lumi", "allgather", 16, "")
    for ranks in (100, 1000):
        predict_pico(bench, "lumi", machine, "allgather", ranks, "", 0.15)


@case("published-leonardo", "PICO on Leonardo: allreduce from 512 nodes to 1,024", slow=True)
def leonardo(bench: Bench) -> None:
    machine = fit_pico(bench, "leonardo", "allreduce", 512, "")
    predict_pico(bench, "leonardo", machine, "allreduce", 1024, "", 0.15)
    for ranks in (4, 8, 16, 128, 200):
        predict_pico(bench, "leonardo", machine, "allreduce", ranks, "")
    for ranks in (4, 32, 200, 254):
        predict_pico(bench, "leonardo", machine, "allgather", ranks, "")


@case("published-fugaku", "PICO on Fugaku: allreduce from 8 nodes to 64", slow=True)
def fugaku(bench: Bench) -> None:
    machine = fit_pico(bench, "fugaku", "allreduce", 8, "")
    predict_pico(bench, "fugaku", machine, "allreduce", 64, "")


@case("published-archer2", "OSU on ARCHER2: fit IMB's PingPong, predict collectives", slow=True)
def archer2(bench: Bench) -> None:
    pingpong = data_set("archer-imb") / "ARCHER2_CrayMPICH8015_pingpong"
    within = fit(bench, "archer2-within", "-m", "archer2", "--ppn", 2,
                 "--from", *pingpong.glob("*_intrasocket_*"))
    machine = fit(bench, "archer2", "-m", within, "--from", *pingpong.glob("*_internode_*"))
    for layer in ("OFI", "UCX"):
        for name, most_nodes in ("allreduce", 8), ("allgather", 2), ("alltoall", 1):
            cases = []
            for nodes in (2 ** i for i in range(most_nodes.bit_length())):
                files = data_set("archer2-osu").glob(f"{layer}/osu_{name}_{nodes}nodes_*")
                cases += predict(bench, f"{layer} {name} {nodes}", machine, "-n", 128 * nodes,
                                 "--ppn", 128, "--from", *files)
            note_errors(bench, f"{layer} {name}, up to {most_nodes} nodes", cases)

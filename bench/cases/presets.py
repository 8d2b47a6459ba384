"""Writes the presets of real machines: each description in bench/machines/, with fitted costs."""

import json
import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomllib
from accuracy_page import median_and_worst, publish, verdict
from frame import ROOT, Bench, Word, case
from pico import pico_table
from predictions import (
    Json,
    Row,
    abci_rows,
    archer2_rows,
    data_set,
    fit,
    nodes_of,
    predict,
    read_rows,
    write_rows,
)

NODE_COSTS = (r"node\.\w+_(latency|bandwidth)|mpi\.(copy|reduce)_\w+|"
              r"shared_memory\.(?!memory_bandwidth|eager_limit)\w+")
NETWORK_COSTS = (r"network\.latency|nic\.(inline_limit|fetch_latency)|"
                 r"mpi\.(send_overhead|recv_overhead|eager_copy_bandwidth)")


def flattened(table: Json, prefix: str = "") -> Json:
    flat: Json = {}
    for key, value in table.items():
        is_table = isinstance(value, dict)
        flat |= flattened(value, f"{prefix}{key}.") if is_table else {prefix + key: value}
    return flat


def toml_of(value: Any) -> str:
    if isinstance(value, str) and "\n" in value:
        return f'"""\n{value}"""'
    if isinstance(value, list) and value and not isinstance(value[0], int):
        return "[\n" + "".join(f"  {json.dumps(item)},\n" for item in value) + "]"
    return json.dumps(value)


class Preset:
    def __init__(self, bench: Bench, name: str):
        self.bench, self.name = bench, name
        self.tables = tomllib.loads((ROOT / f"bench/machines/{name}.toml").read_text())
        self.origins = {origin: flattened(keys)
                        for origin, keys in self.tables.pop("origin").items()}
        self.tables["trust"] = {}

    def take(self, machine: Path, keys: str, origin: str, source: str,
             known_as: str = "measured") -> None:
        """The values that were measured for a machine file, or that have another origin there."""
        fitted = tomllib.loads(machine.read_text())
        for key in flattened(fitted["origin"][known_as]):
            if re.fullmatch(keys, key):
                section, name = key.split(".")
                self.tables.setdefault(section, {})[name] = fitted[section][name]
                for sources in self.origins.values():
                    sources.pop(key, None)
                self.origins.setdefault(origin, {})[key] = source

    def borrow(self, machine: Path, keys: str, relative: str) -> None:
        self.take(machine, keys, "assumed", f"as measured on {relative}")

    def fit(self, source: str, fixed: Sequence[str], *arguments: Word) -> Path:
        """`fixed` are documented keys, which the fit must leave alone."""
        values = flattened(self.tables)
        machine = fit(self.bench, f"{self.name}-fitted", "-m", self.write(self.bench.folder),
                      *(f"--set={key}={values[key]}" for key in fixed), *arguments)
        self.take(machine, ".*", "measured", source)
        record = tomllib.loads(machine.read_text()).get("trust", {})
        if "unexplained" in record:
            self.tables["trust"]["unexplained"] = record["unexplained"]
        return machine

    def check(self, target: float | None, *arguments: Word) -> list[list[str]]:
        """Records the errors on rows that were not fitted, and returns them for the page."""
        by_pattern = defaultdict(list)
        for item in predict(self.bench, f"check {self.name}", self.write(self.bench.folder),
                            *arguments):
            path = re.findall(r"=(gpu|nccl)\b", item["name"])
            by_pattern["/".join([item["name"].split()[0], *path])].append(item)
        rows = []
        for pattern, cases in by_pattern.items():
            errors = [abs(item["error"]) for item in cases]
            ranks, ppn = max(tuple(map(int, re.findall(r"-n (\d+) --ppn (\d+)", item["name"])[0]))
                             for item in cases)
            self.tables["trust"].setdefault("checks", []).append(
                [pattern, len(errors), ranks // ppn, ppn, f"{statistics.median(errors):.1%}",
                 f"{max(errors):.1%}"])
            rows.append([f"`{self.name}`: {pattern}, up to {ranks // ppn} nodes of {ppn}",
                         str(len(errors)), median_and_worst(errors),
                         verdict(errors, target) if target else ""])
        return rows

    def write(self, folder: Path) -> Path:
        tables = dict(self.tables)
        for origin, keys in self.origins.items():
            tables[f"origin.{origin}"] = {json.dumps(key): source for key, source in keys.items()}
        text = f"# Written by bench/run presets, from bench/machines/{self.name}.toml.\n"
        for name, value in sorted(tables.items(), key=lambda item: isinstance(item[1], dict)):
            if isinstance(value, dict):
                text += f"\n[{name}]\n"
                text += "".join(f"{key} = {toml_of(each)}\n" for key, each in value.items())
            else:
                text += f"{name} = {toml_of(value)}\n"
        (folder / f"{self.name}.toml").write_text(text)
        return folder / f"{self.name}.toml"


def sendrecv_files(*node_counts: int) -> list[Path]:
    folder = data_set("archer2-imb-scaling") / "main"
    return [path for nodes in node_counts
            for path in sorted(folder.glob(f"IMB_Sendrecv_{nodes}nodes_*"))]


def pair_rows(distance: str, bind: str) -> list[Row]:
    folder = data_set("archer-imb") / "ARCHER2_CrayMPICH8015_pingpong"
    text = next(folder.glob(f"*_{distance}_*")).read_text()
    return [{"pattern": "pingpong", "ranks": "2", "ppn": "2", "size": size, "bind": bind,
             "time_s": repr(2e-6 * float(half))}
            for size, half in re.findall(r"^ +(\d+) +\d+ +([\d.]+) ", text, re.MULTILINE)]


def fit_archer2(preset: Preset, scores: list[list[str]]) -> Path:
    rows = archer2_rows("table.csv", "numa") + archer2_rows("table-rank-binding.csv", "cores")
    for row in rows:
        if row["pattern"] == "pingpong":
            row["time_s"] = repr(2 * float(row["time_s"]))
    rows += pair_rows("intranode", "sockets")
    rows += pair_rows("intranuma", preset.bench.write("two-caches.txt", "0,4\n").name)
    known = write_rows(preset.bench, "archer2-small", (row for row in rows if nodes_of(row) <= 4))
    machine = preset.fit("IMB on 1 to 4 nodes, by Andy Turner of EPCC",
                         ("mpi.eager_limit", "shared_memory.eager_limit",
                          "node.shared_cache_size", "nic.per_node"),
                         "--bind", "numa", "--ppn", 128, "--from", known, *sendrecv_files(1, 2, 4))
    larger = write_rows(preset.bench, "archer2-larger", (row for row in rows if nodes_of(row) == 8))
    scores += preset.check(0.2, "--bind", "numa", "--ppn", 128, "--from", larger,
                           *sendrecv_files(8, 16))
    return machine


def pico_rows(bench: Bench, site: str, code: str, *jobs: tuple[str, int]) -> Path:
    """Without their nodes, which are in another partition than the preset's."""
    rows: list[Row] = []
    for pattern, ranks in jobs:
        table = pico_table(bench, site, pattern, ranks, code)
        rows += (row | {"map": ""} for row in read_rows(table))
    return write_rows(bench, f"{site}-preset", rows)


def fit_lumi(preset: Preset, archer2: Path, scores: list[list[str]]) -> Path:
    # Its caches serve twice as many cores, over links of their own kind.
    keys = rf"(?!node\.cache_link_bandwidth)({NODE_COSTS})|collectives\.selection"
    preset.borrow(archer2, keys, "ARCHER2")
    known = pico_rows(preset.bench, "lumi", "_over", ("allreduce", 8), ("allgather", 16))
    machine = preset.fit("PICO on 8 and 16 nodes of LUMI-G, by HLC-Lab",
                         ("mpi.eager_limit", "network.injection_bandwidth"), "--from", known)
    scores += preset.check(0.2, "--from", pico_rows(
        preset.bench, "lumi", "_over", ("allreduce", 16), ("allreduce", 32), ("allgather", 100)))
    return machine


def fit_fugaku(preset: Preset, scores: list[list[str]]) -> None:
    lines = (data_set("fugaku-mpi-jl") / "point-to-point/riken_imb_pingpong.csv").read_text()
    rows = ({"pattern": "pingpong", "ranks": "2", "ppn": "1", "size": size,
             "time_s": repr(2 * float(half))}
            for size, half, _ in (line.split(",") for line in lines.splitlines()[1:]))
    preset.fit("RIKEN's IMB PingPong", ("mpi.send_overhead", "mpi.recv_overhead"),
               "--from", write_rows(preset.bench, "fugaku-pair", rows))
    scores += preset.check(None, "--from", pico_rows(preset.bench, "fugaku", "", ("allreduce", 8)))


def fit_csd3(bench: Bench) -> Path:
    folder = data_set("stackhpc-osu") / "csd3/cclake-ib-gcc9-ompi3-ucx"
    return fit(bench, "csd3-pair",
               "--from", *(folder / f"Osu_{name}.out" for name in ("latency", "bw", "bibw")))


def fit_abci(preset: Preset, scores: list[list[str]]) -> Path:
    # NCCL's bcast has the root's rate in the table, and no call's time.
    rows = [row for row in abci_rows("host", "gpu")
            if (row["library"], row["pattern"]) != ("nccl", "bcast")]
    known = write_rows(preset.bench, "abci-known", (row for row in rows if nodes_of(row) <= 4))
    peer_tests = sorted((data_set("abci-v-mpi-nccl") / "gpu-copies").iterdir())
    machine = preset.fit("OSU, nccl-tests and CUDA's peer test on 1 to 4 nodes, by AIST", (),
                         "--from", known, *peer_tests)
    preset.take(machine, r"(gpu|gpu_mpi|nccl)\..*", "assumed", "a usual value", "assumed")
    larger = write_rows(preset.bench, "abci-larger", (row for row in rows if nodes_of(row) > 4))
    scores += preset.check(0.2, "--from", larger)
    return machine


@case("presets", "fit the presets that have public data, and write them and their relatives",
      slow=True)
def presets(bench: Bench) -> None:
    preset = {name: Preset(bench, name)
              for name in ("abci", "archer2", "lumi", "lumi-g", "frontier", "mahti", "puhti",
                           "fugaku")}
    scores: list[list[str]] = []
    archer2 = fit_archer2(preset["archer2"], scores)
    lumi = fit_lumi(preset["lumi"], archer2, scores)
    fit_fugaku(preset["fugaku"], scores)
    preset["frontier"].borrow(lumi, r"(?!network\.injection_bandwidth).*", "LUMI-G")
    preset["mahti"].borrow(archer2, NODE_COSTS, "ARCHER2")
    preset["mahti"].borrow(fit_csd3(bench), NETWORK_COSTS, "CSD3")
    preset["puhti"].borrow(fit_abci(preset["abci"], scores), r"mpi\.(copy|reduce)_bandwidth",
                           "ABCI V")
    for each in preset.values():
        each.write(ROOT / "machines")
    publish(bench, "presets", ["Predicted", "Cases", "Error", "Target"], scores)

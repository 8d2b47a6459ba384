"""Placement and routing of three jobs on a dragonfly: steady state, flows and packets."""

import csv
import itertools

from chart import Bars
from lab import Lab

import tryst

MODELS = ["Steady state", "Flow", "Packet"]


def nodes_of(node_list: str) -> list[int]:
    spans = (part.split("-") for part in node_list.split(","))
    return [node for span in spans for node in range(int(span[0]), int(span[-1]) + 1)]


def study(lab: Lab) -> None:
    face, block, vector = (64, 4, 256) if lab.quick else (256, 16, 1024)
    jobs = [f"halo -n 128 -p size={face}KiB -p iterations=1",
            f"alltoall -n 64 -p size={block}KiB -p algorithm=linear",
            f"ring -n 64 -p size={vector}KiB -p shift=32 -p iterations=1"]
    allocations = ["compact", "scattered"] + ([] if lab.quick else ["round-robin"])
    routings = ["minimal", "adaptive"] + ([] if lab.quick else ["valiant"])
    matrices = [list(csv.reader(tryst.command("traffic", *job.split()).text.splitlines()))[1:]
                for job in jobs]

    def answers_us(allocation: str, routing: str) -> list[float]:
        """When the last job ends, by each model."""
        settings = {"network.routing": routing}
        runs = [tryst.command("jobs", *jobs, machine="machine.toml", allocation=allocation,
                              settings=settings | {"network.model": model}).json["jobs"]
                for model in ("flow", "packet")]
        placed = [nodes_of(job["node_list"]) for job in runs[0]]
        # The steady state takes one workload: all the jobs' traffic, from node to node.
        traffic = lab.scratch / "traffic.csv"
        traffic.write_text("".join(
            f"{nodes[int(source)]},{nodes[int(destination)]},{size}\n"
            for nodes, matrix in zip(placed, matrices)
            for source, destination, size in matrix))
        links = tryst.command("links", traffic, machine="machine.toml", settings=settings)
        return [1e6 * links.json["bottleneck_s"],
                *(1e6 * max(job["time_s"] for job in run) for run in runs)]

    us = {case: answers_us(*case) for case in itertools.product(allocations, routings)}
    lab.table(["Allocation", "Routing", *(f"{model}, us" for model in MODELS)],
              ([*case, *(f"{time:,.0f}" for time in row)] for case, row in us.items()))

    lab.finding("all three models find compact jobs with minimal routing the slowest",
                all(max(us, key=lambda case: us[case][model]) == ("compact", "minimal")
                    for model in range(len(MODELS))))
    lab.finding("with minimal routing the steady state is a lower bound",
                all(row[0] <= min(row) for case, row in us.items() if case[1] == "minimal"))
    lab.plot(Bars(title="Three jobs fill a dragonfly of 256 nodes",
                  y_label="Until the last job ends, \N{MICRO SIGN}s",
                  groups=[f"{allocation.replace('round-', 'r.-')}\n{routing}"
                          for allocation, routing in us],
                  series=dict(zip(MODELS, zip(*us.values())))))

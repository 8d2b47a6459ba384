"""Rubik's mappings for alltoalls within sub-communicators, on an 8x8x8 torus."""

from chart import Bars
from job import Job
from lab import Lab

MAPPINGS = ["block", "lines", "zigzag", "tilted"]
CASES = {"One group alone": "true", "All 32 groups at once": "false"}
SIZE = 256 << 10


def study(lab: Lab) -> None:
    job = Job("groups.lua", machine="mira", ranks=512, params={"size": SIZE},
              settings={"topology.dims": "8x8x8"})
    runs = job.sweep({"map": [f"{name}.map.lua" for name in MAPPINGS], "alone": [*CASES.values()]})
    hops = {name: (run := runs[f"{name}.map.lua", "false"]).hop_bytes / run.bytes
            for name in MAPPINGS}
    rates = {case: {name: 15 * SIZE / runs[f"{name}.map.lua", value].time_s / 1e9
                    for name in MAPPINGS} for case, value in CASES.items()}
    lab.table(["Mapping", "Mean hops", *(f"{case}, GB/s" for case in CASES)],
              ([name, f"{hops[name]:.2f}", *(f"{rates[case][name]:.2f}" for case in CASES)]
               for name in MAPPINGS))

    alone, together = rates.values()
    lab.finding("alone, the mapping with the most hops has the most bandwidth",
                max(MAPPINGS, key=hops.__getitem__) == max(MAPPINGS, key=alone.__getitem__))
    lab.finding("all at once, the zigzag has more hops and more bandwidth than the lines",
                hops["zigzag"] > hops["lines"] and together["zigzag"] > together["lines"])
    lab.finding("but none then beats the block, which has the fewest hops, by 5%",
                max(together.values()) < 1.05 * together["block"])
    lab.plot(Bars(title="Alltoall within groups of 16", y_label="GB/s from each rank",
                  groups=[f"{name}\n{hops[name]:.1f} hops" for name in MAPPINGS],
                  series={case: list(row.values()) for case, row in rates.items()}))

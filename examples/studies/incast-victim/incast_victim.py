"""A job beside an incast on a Slingshot dragonfly, with and without congestion control."""

import itertools
import random
from typing import NamedTuple

from chart import Bars
from lab import Lab

import tryst

TESTS = {"latency": "Ring, 8 B", "bandwidth": "Ring, 128 KiB", "allreduce": "Allreduce, 8 B"}
CONTROL = {"false": "Without control", "true": "With control"}
WORST_ON_SLINGSHOT = 1.3


class Outcome(NamedTuple):
    # The victim's time beside the incast over its time alone.
    impact: float
    incast_s: float
    incast_outlasts_victim: bool


def run(nodes: int, test: str, control: str) -> Outcome:
    """As in GPCNeT, a random fifth of the nodes run the victim."""
    shuffled = random.Random(0).sample(range(nodes), nodes)
    victims, aggressors = shuffled[:round(nodes / 5)], shuffled[round(nodes / 5):]
    warm_up_us = 10 * len(aggressors)
    jobs = [f"{script} -n {len(own)} --allocation {','.join(map(str, own))}" for script, own in (
        (f"victim.lua -p test={test} -p warm_up={warm_up_us}us --map random", victims),
        ("incast.lua", aggressors))]
    settings = {"network.model": "packet", "network.congestion_control": control}
    victim, incast = tryst.command("jobs", *jobs, machine="lumi", settings=settings).json["jobs"]
    return Outcome((1e6 * victim["time_s"] - warm_up_us) / (1e6 * victim["alone_s"] - warm_up_us),
                   incast["time_s"], incast["time_s"] > victim["time_s"])


def study(lab: Lab) -> None:
    sizes = [64] if lab.quick else [64, 512]
    cases = list(itertools.product(sizes, ["latency"] if lab.quick else TESTS))
    outcomes = {(*case, control): run(*case, control) for case in cases for control in CONTROL}
    without, with_control = ([outcomes[(*case, control)] for case in cases] for control in CONTROL)
    lab.table(["Nodes", "Victim", *CONTROL.values(), "The incast's time, with over without"],
              ([nodes, TESTS[test], f"{off.impact:.1f}", f"{on.impact:.2f}",
                f"{on.incast_s / off.incast_s:.2f}"]
               for (nodes, test), off, on in zip(cases, without, with_control)))

    lab.finding("the incast lasts for as long as the victim runs",
                all(outcome.incast_outlasts_victim for outcome in outcomes.values()))
    lab.finding("without control, the victim takes over twice as long",
                all(outcome.impact > 2 for outcome in without))
    lab.finding(f"with control, it takes at most {WORST_ON_SLINGSHOT} times as long",
                all(outcome.impact <= WORST_ON_SLINGSHOT for outcome in with_control))
    lab.finding("control costs the incast less than 15%",
                all(on.incast_s < 1.15 * off.incast_s for off, on in zip(without, with_control)))
    lab.plot(Bars(title="A job beside an incast on LUMI", log_y=True,
                  y_label="Time beside the incast over time alone",
                  groups=[TESTS[test].replace(", ", "\n") + f"\n{nodes} nodes"
                          for nodes, test in cases],
                  series={label: [outcomes[(*case, control)].impact for case in cases]
                          for control, label in CONTROL.items()},
                  levels={"Published for Slingshot": (1, WORST_ON_SLINGSHOT)}))

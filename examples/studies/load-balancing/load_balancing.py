"""Four load balancers and none, on a stencil whose hot region drifts across a torus."""

from chart import Bars, Lines
from job import Job
from lab import Lab

BALANCERS = ["none", "greedy", "refine", "topology", "hierarchical"]
STEPS = 21


def job(side: int) -> Job:
    return Job("load_balance", machine="torus", ranks=side ** 3, params={"group": side * side},
               settings={"topology.dims": f"{side}x{side}x{side}"})


def study(lab: Lab) -> None:
    side, sides = (3, [4, 6]) if lab.quick else (6, [4, 8, 16])
    stencil = job(side).but(params={"iterations": STEPS}, settings={"network.flow_tolerance": 0.05})
    estimates = stencil.over_seeds(2 if lab.quick else 3, {"balancer": BALANCERS})
    step_ms = {name: 1e3 * time.mean / STEPS for name, time in estimates.items()}
    error_ms = {name: 1e3 * time.error / STEPS for name, time in estimates.items()}

    # With no work and empty faces, what is left of two steps is one balancing.
    idle = {"params": {"iterations": 2, "compute": "0s", "size": 0},
            "settings": {"network.model": "latency"}}
    once = {size: job(size).but(**idle).sweep({"balancer": BALANCERS[1:]}) for size in sides}
    largest = once[sides[-1]]

    lab.table([f"Balancer, {side ** 3} ranks", "ms a step"],
              ([name, f"{step_ms[name]:.2f} +- {error_ms[name]:.2f}"] for name in BALANCERS))
    lab.table([f"One balancing, {sides[-1] ** 3:,} ranks", "ms", "GB moved", "Hops a byte"],
              ([name, f"{1e3 * run.time_s:.2f}", f"{run.bytes / 1e9:.2f}",
                f"{run.hop_bytes / run.bytes:.2f}"] for name, run in largest.items()))

    def ranked(field: str) -> list[str]:
        return sorted(largest, key=lambda name: float(largest[name].json[field]))

    lab.finding("every balancer beats none", max(step_ms, key=step_ms.__getitem__) == "none")
    lab.finding("greedy moves the most", ranked("bytes")[-1] == "greedy")
    lab.finding("the topology-aware one has the fewest hop-bytes",
                ranked("hop_bytes")[0] == "topology")
    lab.finding("on the most ranks the hierarchical one is over soonest",
                ranked("time_s")[0] == "hierarchical")
    lab.plot(Bars(title=f"{STEPS} steps on {side ** 3} ranks", y_label="ms a step",
                  groups=BALANCERS, series={"Time": [*step_ms.values()]},
                  errors={"Time": [*error_ms.values()]}),
             Lines(title="One balancing", x_label="Ranks", x=[size ** 3 for size in sides],
                   y_label="ms", log_x=True, log_y=True,
                   series={name: [1e3 * once[size][name].time_s for size in sides]
                           for name in largest}))

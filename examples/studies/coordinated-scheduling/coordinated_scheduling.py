"""Coordinated scheduling: the same noise, taken by all nodes at once or by each in its own time."""

from statistics import mean

from chart import Lines
from job import Job
from lab import Lab, crossing

# The share of a core's time that was measured to be lost.
DUTY_CYCLES = {"Piz Daint, 0.67%": 0.0067, "Alps, 0.1%": 0.001}
PUBLISHED = 3


def study(lab: Lab) -> None:
    sizes = [16, 256] if lab.quick else [16, 64, 256, 1024, 4096]
    lengths_us = [10, 100, 1000] if lab.quick else [5, 10, 20, 50, 100, 200, 500, 1000]
    seeds = range(1 if lab.quick else 3)

    def allreduce_s(nodes: int, length_us: int = 0, duty: float = 1,
                    timing: dict[str, str] | None = None) -> float:
        # Fewer nodes need more calls to meet as many detours.
        calls = (20_000 if lab.quick else 160_000) // nodes
        job = Job("allreduce", machine="torus", ranks=nodes, settings={"network.model": "latency"},
                  params={"size": 8, "algorithm": "recursive_doubling", "iterations": calls})
        if length_us == 0:
            return job.run().time_s / calls
        noise = {"noise.kind": "random", "noise.duration": f"{length_us}us",
                 "noise.period": f"{round(length_us / duty)}us", **(timing or {})}
        return mean(job.but(settings=noise).times({"seed": seeds}).values()) / calls

    aligned = {"noise.aligned": "true"}
    daint, largest = max(DUTY_CYCLES.values()), sizes[-1]
    curves = {name: [allreduce_s(largest, length, duty)
                     / allreduce_s(largest, length, duty, aligned) for length in lengths_us]
              for name, duty in DUTY_CYCLES.items()}
    lab.table([f"Speed-up on {largest:,} nodes", *(f"{length} µs" for length in lengths_us)],
              ([name, *(f"{value:.2f}" for value in curve)] for name, curve in curves.items()))

    ways = {"Uncoordinated": None, "Coordinated": aligned,
            "Coordinated, clocks within 1 ms": aligned | {"noise.clock_error": "1ms"}}
    quiet = {nodes: allreduce_s(nodes) for nodes in sizes}
    slowdown = {way: [allreduce_s(nodes, 100, daint, timing) / quiet[nodes] for nodes in sizes]
                for way, timing in ways.items()}
    lab.table(["Slowdown by 100 µs in 15 ms", *(f"{nodes:,} nodes" for nodes in sizes)],
              ([way, *(f"{value:.2f}" for value in curve)] for way, curve in slowdown.items()))

    lab.finding("uncoordinated noise costs more on more nodes",
                slowdown["Uncoordinated"][-1] > 1.3 * slowdown["Uncoordinated"][0])
    lab.finding("coordinated, it costs under 10% at any size", max(slowdown["Coordinated"]) < 1.1)
    if not lab.quick:
        for name, curve in curves.items():
            length = crossing(lengths_us, curve, PUBLISHED)
            lab.finding(f"at the level of {name}, detours of {length:.0f} µs give {PUBLISHED}x",
                        length > 0)
    lab.plot(Lines(title=f"What coordination gains on {largest:,} nodes", y_label="Speed-up",
                   x_label="Length of a detour, µs", x=lengths_us, log_x=True, log_y=True,
                   series=curves, levels={"Published": PUBLISHED}),
             Lines(title="Detours of 100 µs that take 0.67% of the time", x_label="Nodes",
                   y_label="Slowdown of an allreduce", x=sizes, log_x=True, series=slowdown))

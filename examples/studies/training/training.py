"""Data-parallel training: what fusing gradients gains, and what a failure costs."""

from math import sqrt

from chart import Lines, size_name
from job import Job
from lab import Lab

STEP_S, CHECKPOINT_S, MTBF_S = 0.09, 0.5, 30
WORKERS = SPARES = 16


def fusion(lab: Lab) -> Lines:
    buffers = [1 << 20, 16 << 20] if lab.quick else [256 << 10 << 2 * step for step in range(5)]
    cycles = ["1ms", "5ms", "60ms"]
    job = Job("training", machine="dragonfly", ranks=32 if lab.quick else 64,
              params={"tensors": 400, "forward": "10ms", "backward": "20ms", "algorithm": "ring"})
    times = job.times({"cycle": cycles, "fusion": buffers})
    step_ms = {cycle: [1e3 * times[cycle, size] for size in buffers] for cycle in cycles}
    lab.table(["Step, ms, by fusion buffer", *map(size_name, buffers)],
              ([f"Cycle of {cycle}", *(f"{value:.1f}" for value in curve)]
               for cycle, curve in step_ms.items()))
    lab.finding("a large buffer beats a small one at every cycle",
                all(curve[-1] < curve[0] for curve in step_ms.values()))
    lab.finding("waiting for all gradients gives up the overlap",
                step_ms["60ms"][-1] > step_ms["5ms"][-1])
    return Lines(title="Fusion", x_label="Fusion buffer", y_label="Step, ms", x=buffers, log_x=True,
                 ticks=[size_name(size) for size in buffers], levels={"GPU alone": 30},
                 series={f"Cycle of {cycle}": curve for cycle, curve in step_ms.items()})


def failures(lab: Lab) -> Lines:
    intervals = [4, 60] if lab.quick else [8, 15, 30, 60, 120, 240, 480]
    steps, seeds = (500, 2) if lab.quick else (1000, 20)
    safe = Job("elastic_training", machine="dragonfly", ranks=WORKERS + SPARES,
               params={"iterations": steps, "step_time": f"{STEP_S}s", "fusion": "100MB",
                       "algorithm": "rabenseifner"}, settings={"network.model": "latency"})
    at_risk = safe.but(settings={"failures.mtbf": f"{MTBF_S}s", "failures.detection_delay": "1s"})
    restarting = at_risk.but(
        params={"spares": SPARES, "recovery": "restart", "checkpoint_time": f"{CHECKPOINT_S}s"})

    undisturbed = safe.but(params={"spares": SPARES}).run().time_s
    restarts = restarting.over_seeds(seeds, {"checkpoint_every": intervals})
    elastic = at_risk.over_seeds(seeds, {"spares": [SPARES]})
    elastic |= at_risk.but(ranks=WORKERS).over_seeds(seeds, {"spares": [0]})
    names = {SPARES: "Elastic, with spares", 0: "Elastic, shrinking"}
    runs = {names[spares]: time for spares, time in elastic.items()}
    levels = {name: time.mean for name, time in runs.items()}
    runs |= {f"Restart, checkpoint every {every} steps": time for every, time in restarts.items()}
    lab.table(["Recovery", "Time, s"],
              [["No failure", f"{undisturbed:.0f}"],
               *([name, f"{time.mean:.0f} ± {time.error:.0f}"] for name, time in runs.items())])

    means = [time.mean for time in restarts.values()]
    lab.finding("elastic training with spares beats every restart",
                elastic[SPARES].mean < min(means))
    if not lab.quick:
        # Only the workers' half of the failures costs steps.
        young = sqrt(2 * CHECKPOINT_S * 2 * MTBF_S) / (undisturbed / steps)
        best = intervals[means.index(min(means))]
        lab.finding(f"the best interval, {best}, is within a factor of two of Young's {young:.0f}",
                    0.5 < best / young < 2)
    return Lines(title=f"A failure every {MTBF_S} s", x_label="Steps between checkpoints",
                 y_label=f"{steps:,} steps, s", x=intervals, log_x=True, series={"Restart": means},
                 errors={"Restart": [time.error for time in restarts.values()]},
                 levels={**levels, "No failure": undisturbed})


def study(lab: Lab) -> None:
    lab.plot(fusion(lab), failures(lab))

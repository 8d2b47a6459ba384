"""Data-parallel training: what fusing gradients gains, and what a failure costs."""

from math import sqrt

from chart import Lines, size_name
from lab import Lab

STEP_S, CHECKPOINT_S, MTBF_S = 0.09, 0.5, 30
WORKERS = SPARES = 16


def fusion(lab: Lab) -> Lines:
    buffers = [1 << 20, 16 << 20] if lab.quick else [256 << 10 << 2 * step for step in range(5)]
    cycles = ["1ms", "5ms", "60ms"]
    times = lab.times({"cycle": cycles, "fusion": buffers},
                      f"training -m dragonfly -n {32 if lab.quick else 64} -p tensors=400",
                      "-p forward=10ms -p backward=20ms -p algorithm=ring")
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
    job = (f"elastic_training -m dragonfly --set network.model=latency -p iterations={steps} "
           f"-p step_time={STEP_S}s -p fusion=100MB -p algorithm=rabenseifner")
    risk = f"--set failures.mtbf={MTBF_S}s --set failures.detection_delay=1s"
    with_spares = f"-n {WORKERS + SPARES} -p spares={SPARES}"

    undisturbed = lab.tryst("run", job, with_spares)["time_s"]
    restarts = lab.over_seeds(seeds, {"checkpoint_every": intervals}, job, risk, with_spares,
                              f"-p recovery=restart -p checkpoint_time={CHECKPOINT_S}s")
    elastic = lab.over_seeds(seeds, {"spares": [SPARES]}, job, risk, f"-n {WORKERS + SPARES}")
    elastic |= lab.over_seeds(seeds, {"spares": [0]}, job, risk, f"-n {WORKERS}")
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

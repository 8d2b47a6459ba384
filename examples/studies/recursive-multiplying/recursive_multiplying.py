"""Allreduce by recursive multiplying against recursive doubling, on 128 nodes of Frontier."""

from statistics import mean

from chart import Lines, size_name
from job import Job
from lab import Lab

ALLREDUCE = Job("allreduce", machine="frontier", ranks=128, params={"iterations": 4})
DOUBLING = ALLREDUCE.but(params={"algorithm": "recursive_doubling"})
MULTIPLYING = ALLREDUCE.but(params={"algorithm": "recursive_multiplying"})
SMALL = 8 << 10


def study(lab: Lab) -> None:
    sizes = [8 * 4 ** power for power in ((0, 5, 7) if lab.quick else range(9))]
    radices = [4, 11] if lab.quick else [3, 4, 5, 8, 11, 16]
    doubling = DOUBLING.times({"size": sizes})
    multiplying = MULTIPLYING.times({"k": radices, "size": sizes})
    gain = {k: [doubling[size] / multiplying[k, size] for size in sizes] for k in radices}
    small = {k: [value - 1 for size, value in zip(sizes, curve) if size <= SMALL]
             for k, curve in gain.items()}
    best = [max(column) for column in zip(*small.values())]
    lab.table([f"Gain up to {size_name(SMALL)}", "Mean", "Best"],
              [["Published", "20%", "80%"],
               ["Best k for each size", f"{mean(best):.0%}", f"{max(best):.0%}"],
               *([f"k = {k}", f"{mean(row):.0%}", f"{max(row):.0%}"] for k, row in small.items())])

    if not lab.quick:
        scattered = MULTIPLYING.but(allocation="scattered").over_seeds(5, {"k": [2, 5]})
        lab.table(["8 B on scattered nodes", "us for four calls"],
                  ([f"k = {k}", f"{1e6 * time.mean:.1f} +- {1e6 * time.error:.1f}"]
                   for k, time in scattered.items()))

    lab.finding("a radix above 2 gains at least 20% on the smallest messages", best[0] > 0.2)
    lab.finding("every radix loses on the largest", all(curve[-1] < 1 for curve in gain.values()))
    lab.plot(Lines(title="Allreduce on 128 nodes of Frontier", x_label="Size", x=sizes, log_x=True,
                   ticks=[size_name(size) for size in sizes],
                   y_label="Speed-up over recursive doubling",
                   series={f"k = {k}": curve for k, curve in gain.items()},
                   levels={"Published mean": 1.2, "Published best": 1.8}))

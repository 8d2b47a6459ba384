"""A 3-D FFT on Puhti: slabs against pencils, and the algorithm of the alltoall."""

from chart import Lines, size_name
from job import Job
from lab import Lab

MACHINE = {"machine": "puhti", "ppn": 8, "settings": {"collectives.selection": "mpich"}}


def study(lab: Lab) -> None:
    side = 64 if lab.quick else 256
    counts = [side // 16 * 2 ** power for power in range(7)]
    # A slab is at least one plane thick.
    limits = {"slabs": side, "pencils": counts[-1]}
    fft = {cut: Job("fft", **MACHINE, params={"n": side, "decomposition": cut})
           .times({"ranks": [n for n in counts if n <= most], "iterations": [0, 1]})
           for cut, most in limits.items()}
    ms = {cut: [1e3 * (times[n, 1] - times[n, 0]) if n <= limits[cut] else float("nan")
                for n in counts] for cut, times in fft.items()}
    lab.table([f"{side}^3 points, ms on ranks", *map(str, counts)],
              ([cut, *(f"{t:.3g}" if t > 0 else "" for t in row)] for cut, row in ms.items()))

    ranks = 32 if lab.quick else 128
    blocks = [16 * 4 ** power for power in range(7)]
    algorithms = ["bruck", "scattered", "pairwise"]
    times = Job("alltoall", **MACHINE, ranks=ranks).times({"algorithm": algorithms, "size": blocks})
    us = {name: [1e6 * times[name, block] for block in blocks] for name in algorithms}
    lab.table([f"Alltoall on {ranks} ranks, us", *map(size_name, blocks)],
              ([name, *(f"{t:,.0f}" for t in row)] for name, row in us.items()))

    lab.finding("slabs win on few ranks", ms["slabs"][1] < ms["pencils"][1])
    lab.finding("pencils go on to beat the best that slabs reach",
                ms["pencils"][-1] < min(t for t in ms["slabs"] if t > 0))
    lab.finding("Bruck's algorithm beats pairwise on the smallest blocks, and loses on the largest",
                us["bruck"][0] < us["pairwise"][0] and us["bruck"][-1] > us["pairwise"][-1])
    lab.plot(Lines(title=f"One FFT of {side} points a side", x_label="Ranks", x=counts,
                   y_label="ms", series=ms, log_x=True, log_y=True),
             Lines(title=f"One alltoall on {ranks} ranks", x_label="Block", x=blocks,
                   ticks=[size_name(block) for block in blocks], y_label="\N{MICRO SIGN}s",
                   series=us, log_x=True, log_y=True))

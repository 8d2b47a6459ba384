"""Eager-long against rendezvous, by the share of receives that precede their message."""

from chart import Lines, size_name
from job import Job
from lab import Lab, crossing


def study(lab: Lab) -> None:
    sizes = [32 << 10, 128 << 10, 1 << 20]
    shares = [step / 4 for step in range(5)] if lab.quick else [step / 10 for step in range(11)]
    job = Job("preposted", machine="dragonfly", ranks=2, params={"iterations": 100})
    times = job.times({"size": sizes, "share": shares, "mpi.long_protocol": ["get", "eager"]})
    # Both times are linear in the share, so their difference finds the break-even exactly.
    break_even = {size: crossing(shares, [times[size, share, "get"] - times[size, share, "eager"]
                                          for share in shares], 0) for size in sizes}
    gain = {size: [times[size, share, "get"] / times[size, share, "eager"] for share in shares]
            for size in sizes}
    lab.table(["Size", "Eager-long wins above", "Speed-up, none posted", "Speed-up, all posted"],
              ([size_name(size), f"{break_even[size]:.0%}", f"{gain[size][0]:.2f}",
                f"{gain[size][-1]:.2f}"] for size in sizes))

    lab.finding("eager-long loses with no receive posted, and wins with all",
                all(curve[0] < 1 < curve[-1] for curve in gain.values()))
    lab.finding("a larger message needs a larger share",
                list(break_even.values()) == sorted(break_even.values()))
    lab.finding("1 MiB needs over 90%", break_even[1 << 20] > 0.9)
    lab.plot(Lines(title="Eager-long against rendezvous", x_label="Receives posted in advance, %",
                   y_label="Speed-up", x=[100 * share for share in shares], levels={"Equal": 1},
                   series={size_name(size): curve for size, curve in gain.items()}))

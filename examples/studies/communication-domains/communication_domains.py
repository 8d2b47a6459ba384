"""Threads against processes on a Cray with Aries, with one communication domain and with many."""

from chart import Lines
from job import Job
from lab import Lab, crossing

PUBLISHED = 21
CORES = 24
PUTS = 4 * 64
WAYS = ["Processes", "Threads, one domain", "Threads, a domain each"]


def rate(way: str, senders: int, settings: dict[str, str] | None = None) -> float:
    """Million puts a second, without the making of the window."""
    puts = Job("puts.lua", machine="theta", settings=settings or {})
    threads = puts.but(ranks=2, params={"threads": senders})
    jobs = [puts.but(ranks=2 * senders, ppn=senders), threads,
            threads.but(settings={"mpi.domains": senders})]
    times = jobs[WAYS.index(way)].times({"rounds": [0, 4]})
    return senders * PUTS / (times[4] - times[0]) / 1e6


def study(lab: Lab) -> None:
    counts = [4, CORES] if lab.quick else [1, 2, 4, 8, 12, 16, CORES]
    handovers = [0, 800] if lab.quick else [0, 80, 200, 400, 600, 800]
    gaps = [20] if lab.quick else [10, 20, 40]

    rates = {way: [rate(way, count) for count in counts] for way in WAYS}
    slower = {way: [best / ours for best, ours in zip(rates["Processes"], curve)]
              for way, curve in rates.items()}
    lab.table([f"{CORES} senders on a node", "Million puts a second", "Times slower"],
              ([way, f"{rates[way][-1]:.1f}", f"{slower[way][-1]:.2f}"] for way in WAYS))

    def slowdowns(gap: int) -> list[float]:
        nic = {"nic.gap": f"{gap}ns"}
        best = rate("Processes", CORES, nic)
        return [best / rate("Threads, one domain", CORES, nic | {"mpi.lock_handover": f"{ns}ns"})
                for ns in handovers]

    curves = {gap: slowdowns(gap) for gap in gaps}
    needed = {gap: crossing(handovers, curve, PUBLISHED) for gap, curve in curves.items()}
    lab.table(["NIC's gap", f"Handover that gives {PUBLISHED}x"],
              ([f"{gap} ns", f"{ns:.0f} ns"] for gap, ns in needed.items()))

    lab.finding("threads in one domain are over 10 times slower than processes",
                slower["Threads, one domain"][-1] > 10)
    lab.finding("with a domain each they are within 15%, at every count",
                max(slower["Threads, a domain each"]) < 1.15)
    lab.finding(f"at the preset's gap, a handover below 400 ns gives {PUBLISHED}x",
                needed[20] < 400)
    lab.plot(
        Lines(title="With the preset's costs", x_label="Senders on a node", x=counts,
              y_label="Million puts a second", series=rates),
        Lines(title=f"{CORES} threads in one domain", x_label="Handover of the lock, ns",
              y_label="Times slower than processes", x=handovers, levels={"Published": PUBLISHED},
              series={f"NIC's gap {gap} ns": curve for gap, curve in curves.items()}))

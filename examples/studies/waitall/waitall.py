"""Open MPI's old Waitall against a loop of Wait, in zero-byte message rate."""

from chart import Lines
from job import Job
from lab import Lab, crossing

PUBLISHED = (5, 10)


def study(lab: Lab) -> None:
    overheads = [50, 200] if lab.quick else [50, 100, 200, 400]
    checks = [0, 5, 24] if lab.quick else [0, 2, 4, 8, 12, 16, 24]

    def gains(overhead: int) -> list[float]:
        both = {"mpi.send_overhead": f"{overhead}ns", "mpi.recv_overhead": f"{overhead}ns"}
        job = Job("message_rate", machine="puhti", ranks=2, params={"size": 0, "window": 64},
                  settings=both)
        times = job.times({"mpi.request_check_cost": [f"{ns}ns" for ns in checks],
                           "mpi.waitall": ["rescan", "in_order"]})
        return [100 * (times[f"{ns}ns", "rescan"] / times[f"{ns}ns", "in_order"] - 1)
                for ns in checks]

    curves = {overhead: gains(overhead) for overhead in overheads}
    ranges = {overhead: [crossing(checks, curve, percent) for percent in PUBLISHED]
              for overhead, curve in curves.items()}
    lab.table(["Overhead of a message", "Check that gives 5%", "Check that gives 10%"],
              ([f"{overhead} ns", *(f"{ns:.1f} ns" for ns in span)]
               for overhead, span in ranges.items()))

    lab.finding("the two are level if a check is free",
                all(abs(curve[0]) < 1e-6 for curve in curves.values()))
    lab.finding("5 to 10% needs a check of 2 to 20% of a message's overhead",
                all(0.02 * overhead < low < high < 0.2 * overhead
                    for overhead, (low, high) in ranges.items()))
    lab.plot(Lines(title="Wait in order against the old Waitall", x=checks,
                   x_label="Time to check one request, ns", y_label="Gain in message rate, %",
                   series={f"{overhead} ns a message": curve for overhead, curve in curves.items()},
                   levels={"Published": PUBLISHED}))

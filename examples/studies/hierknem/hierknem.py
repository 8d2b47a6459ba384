"""HierKNEM's collectives against flat ones, as the ranks are bound to cores in different ways."""

from chart import Bars
from job import Job
from lab import Lab

BINDINGS = {"By core": "block", "By node": "cyclic", "Random": "random"}
# A size, and a flat pipelined algorithm that suits it.
PIPELINE = {"algorithm": "pipeline", "segment": "64KiB"}
COLLECTIVES = {"bcast": ("4MiB", PIPELINE), "reduce": ("4MiB", PIPELINE),
               "allgather": ("16KiB", {"algorithm": "ring"})}
HIERARCHICAL = {"algorithm": "hierarchical"}
FREE_COPIES = {"mpi.copy_bandwidth": "unlimited", "mpi.copy_setup": "0ns",
               "node.memory_bandwidth": "unlimited"}


def study(lab: Lab) -> None:
    nodes, ppn = (4, 8) if lab.quick else (16, 24)

    def row_ms(collective: str, params: dict[str, str], **changes: object) -> list[float]:
        job = Job(collective, machine="puhti", ranks=nodes * ppn, ppn=ppn,
                  params={"size": COLLECTIVES[collective][0], **params},
                  settings={"collectives.selection": "openmpi"})
        times = job.but(**changes).times({"map": list(BINDINGS.values())})
        return [1e3 * time for time in times.values()]

    times = {collective: {"hierarchical": row_ms(collective, HIERARCHICAL),
                          "Open MPI's choice": row_ms(collective, {}),
                          flat["algorithm"]: row_ms(collective, flat)}
             for collective, (_, flat) in COLLECTIVES.items()}
    without_copies = row_ms("allgather", HIERARCHICAL, settings=FREE_COPIES)
    spread = {(collective, name): max(row) / min(row)
              for collective, rows in times.items() for name, row in rows.items()}
    lab.table(["ms", "Algorithm", *BINDINGS, "Slowest / fastest"],
              ([collective, name, *(f"{ms:.2f}" for ms in times[collective][name]), f"{ratio:.2f}"]
               for (collective, name), ratio in spread.items()))

    lab.finding("the binding changes the hierarchical bcast and reduce by under 1%",
                all(spread[name, "hierarchical"] < 1.01 for name in ("bcast", "reduce")))
    lab.finding("it changes the hierarchical allgather, but not if local copies are free",
                spread["allgather", "hierarchical"] > 1.1
                and max(without_copies) < 1.01 * min(without_copies))
    lab.finding("it changes each flat pipeline or ring by over 50%",
                all(ratio > 1.5 for (_, name), ratio in spread.items()
                    if name in ("pipeline", "ring")))
    lab.plot(*(Bars(title=f"{collective} of {COLLECTIVES[collective][0]}", y_label="ms",
                    groups=list(BINDINGS), series=rows)
               for collective, rows in times.items()))

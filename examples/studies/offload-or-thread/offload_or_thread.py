"""NIC offload against a progress thread on LUMI."""

from chart import Bars, Lines
from job import Job
from lab import Lab

import tryst

EXCHANGE = Job("overlap", machine="lumi", ranks=2, params={"size": "40MB"})
IN_SOFTWARE = EXCHANGE.but(env={"FI_CXI_RX_MATCH_MODE": "software"})
WAYS = {
    "Offload": EXCHANGE,
    "Thread": IN_SOFTWARE.but(env={"MPICH_ASYNC_PROGRESS": 1},
                              settings={"mpi.thread_placement": "smt_sibling"}),
    "Neither": IN_SOFTWARE,
}

# CSC's overlap test, for one exchange on rank 0, in ms.
COMPUTE = 161.9
MEASURED_BLOCKING = {"Offload": 2.365, "Thread": 3.488}
MEASURED_WAIT = {"Offload": 0.0057, "Thread": 0.0040}
MEASURED_COMPUTE = {"Offload": COMPUTE, "Thread": 232.1}


def computing_ms(run: tryst.Run) -> float:
    return 1e3 * run.mean_rank.compute_s


def in_mpi_ms(run: tryst.Run) -> float:
    return 1e3 * run.time_s - computing_ms(run)


def study(lab: Lab) -> None:
    def runs(form: str) -> dict[str, tryst.Run]:
        params = {"compute": f"{COMPUTE}ms", "form": form}
        return {way: job.but(params=params).run() for way, job in WAYS.items()}

    blocking = {way: in_mpi_ms(run) for way, run in runs("sendrecv").items()}
    overlapped = runs("isend")
    wait = {way: in_mpi_ms(run) for way, run in overlapped.items()}
    rows = (("Blocking exchange", MEASURED_BLOCKING, blocking),
            ("Wait after computing", MEASURED_WAIT, wait),
            ("Computation", MEASURED_COMPUTE, {w: computing_ms(r) for w, r in overlapped.items()}))
    lab.table(["ms, measured / Tryst", *WAYS],
              ([name, *(f"{measured.get(way, '-')} / {ours[way]:.4g}" for way in WAYS)]
               for name, measured, ours in rows))

    lengths = [0.25, 0.5, 1, 2, 4, 8, 16]
    totals = {way: list(job.times({"compute": [f"{ms}ms" for ms in lengths]}).values())
              for way, job in WAYS.items()}
    gain = {way: [plain / time for plain, time in zip(totals["Neither"], totals[way])]
            for way in ("Offload", "Thread")}

    lab.finding("offload and a thread each leave under 1% of the transfer to wait for",
                all(wait[way] < 0.01 * blocking[way] for way in MEASURED_WAIT))
    lab.finding("with neither, over 99% is left", wait["Neither"] > 0.99 * blocking["Neither"])
    lab.finding("the thread gains on 2 ms of computation, and loses on 4 ms",
                gain["Thread"][lengths.index(2)] > 1 > gain["Thread"][lengths.index(4)])
    lab.plot(
        Bars(title="One exchange of 40 MB", y_label="ms in MPI", groups=list(WAYS), log_y=True,
             series={"Blocking, Tryst": list(blocking.values()),
                     "Blocking, measured": [*MEASURED_BLOCKING.values(), float("nan")],
                     "Overlapped, Tryst": list(wait.values()),
                     "Overlapped, measured": [*MEASURED_WAIT.values(), float("nan")]}),
        Lines(title="When each pays", x_label="Computation, ms", y_label="Speed-up over neither",
              x=lengths, log_x=True, series=gain, levels={"No gain": 1}))

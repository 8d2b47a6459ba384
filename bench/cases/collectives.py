"""Schedules are made as they run, so collectives of P x P messages need little memory."""

from frame import Bench, case


@case("lazy-schedules", "ring allreduce and pairwise alltoall on 4,096 ranks", slow=True)
def lazy_schedules(bench: Bench) -> None:
    common = ["-m", "loggp", "--set", "network.model=latency", "-n", "4096"]
    bench.tryst("Ring allreduce", "allreduce", *common, "-p", "algorithm=ring", "-p", "size=1MiB")
    bench.tryst("Pairwise alltoall", "alltoall", *common, "-p", "algorithm=pairwise")
    bench.notes.append("The target is under 200 MB for each.")

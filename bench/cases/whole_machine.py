"""The flow model on all of a large machine."""

from frame import Bench, case


@case("flow-frontier", "a halo step and an allreduce on all of Frontier, 8 ranks a node")
def frontier(bench: Bench) -> None:
    job = f"-m frontier -n {9856 * 8} --ppn 8 --set network.model=flow".split()
    bench.tryst("Halo of 8 KiB", "halo", *job, "-p", "size=8KiB", "-p", "iterations=1")
    bench.tryst("Halo of 1 MiB", "halo", *job, "-p", "size=1MiB", "-p", "iterations=1")
    bench.tryst("Allreduce of 8 B", "allreduce", *job, "-p", "size=8")
    bench.tryst("Allreduce of 1 MiB", "allreduce", *job, "-p", "size=1MiB")

"""Sweeps, advice and diagnosis."""

from frame import Bench, Failure, Word, case


def compare_threads(bench: Bench, label: str, *arguments: Word) -> None:
    command = [bench.tryst_path, "sweep", *arguments, "--json", "--threads"]
    one = bench.measure(f"{label}, 1 thread", [*command, 1])
    two = bench.measure(f"{label}, 2 threads", [*command, 2])
    if one.output != two.output:
        raise Failure("the number of threads changed the results")
    bench.compare(f"{label}, 2 threads against 1", two, [one], target=1.8)


@case("sweep-threads", "sweeps on two cores against one")
def sweep_threads(bench: Bench) -> None:
    compare_threads(bench, "72 halos", "halo", "-m", "torus", "--vary", "ranks=64,128,256",
                    "--vary", "size=1KiB..64KiB:x4", "--vary", "map=block,random", "--seeds", 3)
    compare_threads(bench, "2,000 small runs", "allreduce", "-m", "dragonfly", "-n", 64,
                    "--vary", "size=8..4000:+8", "--seeds", 4)

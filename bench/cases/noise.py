"""The model of noise against order statistics and against real MPI: docs/models/noise.md."""

import json
import math
import statistics
import subprocess

from frame import Bench, Word, case

FREE_NETWORK = "format = 1\n[network]\nmodel = 'latency'\n"


def noise(kind: str, period: str, duration: str) -> list[Word]:
    return ["--set", f"noise.kind={kind}", "--set", f"noise.period={period}",
            "--set", f"noise.duration={duration}"]


def simulated_s(bench: Bench, *arguments: Word) -> float:
    command = [str(word) for word in (bench.tryst_path, "run", *arguments, "--json")]
    return float(json.loads(subprocess.check_output(command))["time_s"])


def expected_greatest_delay(work: float, duration: float, period: float, ranks: int) -> float:
    """A rank is delayed by more than x with the chance (work + duration - x) / period."""
    def spared(window: float) -> float:
        return math.pow(1 - window / period, ranks + 1)
    return duration - period / (ranks + 1) * (spared(work) - spared(work + duration))


@case("noise-maximum", "a barrier under random noise against the expected maximum", slow=True)
def maximum(bench: Bench) -> None:
    machine: list[Word] = ["-m", bench.write("free.toml", FREE_NETWORK),
                           *noise("random", "100ms", "100us")]

    def delay(script: str, ranks: int, seeds: int) -> str:
        job: list[Word] = [bench.write("step.lua", script), *machine, "-n", ranks]
        delays = [simulated_s(bench, *job, "--seed", seed) * 1e6 - 400 for seed in range(seeds)]
        margin = 2 * statistics.stdev(delays) / math.sqrt(seeds)
        return f"{statistics.mean(delays):.1f} ± {margin:.1f} us"

    for ranks, seeds in (16, 1000), (64, 1000), (256, 400), (1024, 100), (4096, 20), (65536, 2):
        work = "compute('400us')"
        bench.notes.append(
            f"{ranks:,} ranks: expected {expected_greatest_delay(400, 100, 100_000, ranks):.1f} us"
            f"; the last enters {delay(work, ranks, seeds)} late, and leaves "
            f"{delay(work + ' barrier()', ranks, seeds)} late")


@case("noise-aligned", "steps and barriers under 2.5% of noise, to 65,536 ranks", slow=True)
def aligned(bench: Bench) -> None:
    script = bench.write("steps.lua", "for _ = 1, 10 do compute('900us') barrier() end")
    for ranks in 16, 256, 4096, 65536:
        job: list[Word] = [script, "-m", "loggp", "--set", "network.model=latency", "-n", ranks]
        quiet = simulated_s(bench, *job)
        job += noise("random", "1ms", "25us")
        together = simulated_s(bench, *job, "--set", "noise.aligned=true")
        bench.notes.append(f"{ranks:,} ranks: {together / quiet - 1:+.1%} aligned, "
                           f"{simulated_s(bench, *job) / quiet - 1:+.1%} not")


@case("noise-injected", "noise injected into two real ranks, against its prediction", slow=True)
def injected(bench: Bench) -> None:
    machine = bench.folder / "this-node.toml"
    if not machine.exists():
        bench.measure("calibrate", [bench.tryst_path, "calibrate", "-o", machine, "--ppn", 2])
    steps = bench.write("synchronised.lua", "for _ = 1, 200 do compute('100us') allreduce(8) end")
    per_core: list[Word] = ["--set", "noise.scope=core"]
    cases: dict[str, list[Word]] = {
        "periodic": [steps, *noise("periodic", "2ms", "500us"), *per_core],
        "random": [steps, *noise("random", "1ms", "250us"), *per_core],
        "aligned": [steps, *noise("random", "1ms", "250us"), "--set", "noise.aligned=true"],
        "ping-pong": ["pingpong", "-p", "size=8", "-p", "iterations=20000",
                      *noise("random", "2ms", "500us"), *per_core],
    }
    for label, arguments in cases.items():
        command: list[Word] = [bench.tryst_path, "validate", *arguments, "-m", machine,
                               "--inject-noise", "--max-error", "1000%", "--json"]
        row = json.loads(bench.measure(label, command).output)["cases"][0]
        quiet = simulated_s(bench, *arguments, "-m", machine, "-n", 2, "--ppn", 2,
                            "--set", "noise.kind=none")
        error = row["predicted_s"] / row["measured_s"] - 1
        bench.notes.append(
            f"{label}: {quiet * 1e3:.2f} ms without noise; {row['measured_s'] * 1e3:.2f} ms "
            f"measured, {row['predicted_s'] * 1e3:.2f} ms predicted, {error:+.1%} "
            f"(target 10%: {'met' if abs(error) <= 0.1 else 'missed'})")

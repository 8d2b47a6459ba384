"""One function for each command.

Each takes every option of its command as a keyword, with _ for -: `per_rank=True` is --per-rank,
`sizes=[8, "1MiB"]` is --sizes 8,1MiB, and `env={"A": 1}` is --env A=1.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from tryst._arguments import File, Variations, Workload, option_words, words_of, workload_words
from tryst._execution import execute, is_in_notebook
from tryst.records import Result
from tryst.results.accuracy import Calibration, Validation
from tryst.results.run import Run
from tryst.results.sweep import Sweep
from tryst.results.what_if import Advice, Remapping, Tolerance, Tuning


def run(
    workload: Workload,
    *,
    chart: bool | None = None,
    machine: "File | None" = None,
    ranks: int | None = None,
    ppn: int | None = None,
    params: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Run:
    """Simulates a pattern, a trace, or a program that is given as a list of words.

    `params` are the pattern's (-p), and `settings` change keys of the machine (--set). `chart`
    draws the message sequence chart, as is the default in a notebook; a large run also needs
    `explain=True` for that.
    """
    wants_chart = is_in_notebook() if chart is None else chart
    options.update(machine=machine, ranks=ranks, ppn=ppn, params=params, settings=settings)
    return execute(Run, ["run", *workload_words(workload, options)], wants_chart)


def sweep(
    workload: Workload,
    *,
    vary: Variations | None = None,
    machine: "File | None" = None,
    ranks: int | None = None,
    ppn: int | None = None,
    params: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Sweep:
    """Simulates every combination of the values in `vary`, on all cores.

    A key has a list of values, or a range such as "1KiB..1MiB:x4". Keys in a tuple move in step:
    `{("ranks", "size"): [(8, "4KiB"), (16, "2KiB")]}` makes two runs.
    """
    options.update(machine=machine, ranks=ranks, ppn=ppn, params=params, settings=settings)
    options.update(vary=vary)
    return execute(Sweep, ["sweep", *workload_words(workload, options)])


def advise(
    workload: Workload,
    *,
    machine: "File | None" = None,
    ranks: int | None = None,
    ppn: int | None = None,
    params: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Advice:
    """Ranks the changes to a job script by what they would gain."""
    options.update(machine=machine, ranks=ranks, ppn=ppn, params=params, settings=settings)
    return execute(Advice, ["advise", *workload_words(workload, options)])


def tune(
    collectives: str | Iterable[str],
    *,
    sizes: Iterable[int | str] | None = None,
    machine: "File | None" = None,
    ranks: int | Iterable[int] | None = None,
    ppn: int | None = None,
    params: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Tuning:
    """Finds the fastest algorithm of each collective, for each number of ranks and size."""
    options.update(machine=machine, ranks=ranks, ppn=ppn, params=params, settings=settings)
    options.update(sizes=sizes)
    return execute(Tuning, ["tune", *words_of(collectives), *option_words(options)])


def map(
    workload: Workload,
    *,
    output: File,
    machine: "File | None" = None,
    ranks: int | None = None,
    ppn: int | None = None,
    params: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Remapping:
    """Finds a better placement of the ranks, and writes it to the file `output`."""
    options.update(machine=machine, ranks=ranks, ppn=ppn, params=params, settings=settings)
    options.update(output=output)
    return execute(Remapping, ["map", *workload_words(workload, options)])


def tolerance(
    workload: Workload,
    *,
    machine: "File | None" = None,
    ranks: int | None = None,
    ppn: int | None = None,
    params: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Tolerance:
    """Finds the added latency, and the part of the bandwidth, that slow a workload by 1 to 5%."""
    options.update(machine=machine, ranks=ranks, ppn=ppn, params=params, settings=settings)
    return execute(Tolerance, ["tolerance", *workload_words(workload, options)])


def calibrate(
    *,
    output: File,
    from_files: "File | Iterable[File] | None" = None,
    machine: "File | None" = None,
    ranks: int | None = None,
    ppn: int | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Calibration:
    """Measures real MPI, or reads measurements `from_files`, and writes a machine file."""
    options.update(machine=machine, ranks=ranks, ppn=ppn, settings=settings)
    options.update(output=output, from_files=from_files)
    return execute(Calibration, ["calibrate", *option_words(options)])


def validate(
    workload: "File | None" = None,
    *,
    from_files: "File | Iterable[File] | None" = None,
    machine: "File | None" = None,
    ranks: int | None = None,
    ppn: int | None = None,
    params: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Validation:
    """Compares predictions with runs on real MPI, or with measurements `from_files`."""
    options.update(machine=machine, ranks=ranks, ppn=ppn, params=params, settings=settings)
    options.update(from_files=from_files)
    return execute(Validation, ["validate", *workload_words(workload, options)])


def command(*words: Any, **options: Any) -> Result:
    """Runs any other command, as in `command("links", "halo", machine="torus").json`."""
    return execute(Result, [*words_of(words), *option_words(options)])

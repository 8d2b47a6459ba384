"""What a study works with: runs of tryst, tables, findings and one plot."""

import argparse
import itertools
import json
import os
import runpy
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

import chart

ROOT = Path(__file__).resolve().parents[2]

Json = dict[str, Any]
Axes = Mapping[str, Sequence[Any]]
Key = TypeVar("Key")
Value = TypeVar("Value")


class Estimate(NamedTuple):
    mean: float
    # Half the width of the mean's 95% interval.
    error: float


@dataclass
class Lab:
    # The study's own folder, in which tryst runs, so that its files need no path.
    folder: Path
    # For generated inputs. It is removed at the end.
    scratch: Path
    plot_path: Path
    data_folder: Path | None
    quick: bool
    verbose: bool
    findings: list[bool] = field(default_factory=list)

    def output(self, *arguments: str | Path) -> str:
        """What a tryst command prints. Text is split as a shell would do, and a path is not."""
        words = [word for argument in arguments for word in
                 (shlex.split(argument) if isinstance(argument, str) else [str(argument)])]
        command = shlex.join(["tryst", *words])
        if self.verbose:
            print(f"$ {command}\n", end="", file=sys.stderr)
        done = subprocess.run([os.environ["TRYST"], *words], cwd=self.folder, text=True,
                              capture_output=True)
        if done.returncode != 0:
            fail(f"{command} ended with status {done.returncode}:\n{done.stderr}")
        for line in done.stderr.splitlines():
            if line.startswith("warning: "):
                print(line, file=sys.stderr)
        return done.stdout

    def tryst(self, *arguments: str | Path) -> Json:
        """The JSON of a command."""
        result: Json = json.loads(self.output(*arguments, "--json"))
        return result

    def each(self, keys: Iterable[Key], action: Callable[[Key], Value]) -> dict[Key, Value]:
        """Does the action for every key, on all cores."""
        listed = list(keys)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            return dict(zip(listed, pool.map(action, listed)))

    def sweep(self, axes: Axes, *arguments: str | Path) -> dict[Any, Json]:
        """The runs of `tryst sweep`, by their tuple of values; with one axis, by its value."""
        return dict(zip(combinations(axes), self._swept(axes, *arguments)["runs"], strict=True))

    def times(self, axes: Axes, *arguments: str | Path) -> dict[Any, float]:
        """As `sweep`, but only the simulated seconds."""
        return {key: run["time_s"] for key, run in self.sweep(axes, *arguments).items()}

    def over_seeds(self, seeds: int, axes: Axes, *arguments: str | Path) -> dict[Any, Estimate]:
        """As `times`, but the mean over several seeds."""
        points = self._swept(axes, *arguments, f"--seeds {seeds}")["over_seeds"]
        return {key: Estimate(point["mean_s"], point["high_s"] - point["mean_s"])
                for key, point in zip(combinations(axes), points, strict=True)}

    def _swept(self, axes: Axes, *arguments: str | Path) -> Json:
        result = self.tryst("sweep", *arguments, *(
            "--vary " + shlex.quote(f"{key}={','.join(map(str, values))}")
            for key, values in axes.items()))
        for run in result["runs"]:
            if run["status"] != "done":
                fail(f"The run with {run['settings']} did not finish: {run['error']}")
        return result

    def data(self, name: str) -> Path | None:
        """A file or folder of the public data sets, which the project does not hold."""
        if self.data_folder is None:
            return None
        if not (self.data_folder / name).exists():
            fail(f"{self.data_folder} has no {name}. Without --data and TRYST_SHARED_DATA, "
                 "the study generates a stand-in.")
        return self.data_folder / name

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Prints Markdown, as the study's page has it."""
        cells = [list(header), *([str(cell) for cell in row] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*cells)]
        cells.insert(1, ["-" * width for width in widths])
        for row in cells:
            print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths)), "|")
        print()

    def finding(self, claim: str, holds: bool) -> None:
        """Something that the study's page says. If it does not hold, the exit status is 1."""
        print(f"{'Holds' if holds else 'DOES NOT HOLD'}: {claim}.")
        self.findings.append(holds)

    def plot(self, *panels: chart.Panel) -> None:
        chart.save(panels, self.plot_path)
        print(f"\nThe plot is in {self.plot_path}")


def combinations(axes: Axes) -> list[Any]:
    return [values if len(axes) > 1 else values[0] for values in itertools.product(*axes.values())]


def crossing(xs: Sequence[float], ys: Sequence[float], level: float) -> float:
    """The first x at which the line through the points meets the level, or else NaN."""
    for (x0, y0), (x1, y1) in itertools.pairwise(zip(xs, ys)):
        if y0 != y1 and min(y0, y1) <= level <= max(y0, y1):
            return x0 + (x1 - x0) * (level - y0) / (y1 - y0)
    return float("nan")


def fail(message: str) -> NoReturn:
    print(message.rstrip(), file=sys.stderr)
    sys.exit(2)


def main() -> int:
    folder = Path(sys.argv[1]).resolve()
    script = folder / f"{folder.name.replace('-', '_')}.py"
    if not script.exists():
        fail("Start a study as examples/studies/NAME/run.")
    module = runpy.run_path(str(script))

    parser = argparse.ArgumentParser(prog=f"{folder.name}/run", description=module["__doc__"])
    parser.add_argument("--quick", action="store_true", help="a small form, of a few seconds")
    parser.add_argument("--plot", type=Path, metavar="FILE",
                        default=ROOT / "build" / "studies" / f"{folder.name}.svg",
                        help="an .svg, .png or .pdf (default: %(default)s)")
    parser.add_argument("--data", type=Path, metavar="FOLDER",
                        default=os.environ.get("TRYST_SHARED_DATA") or None,
                        help="public data sets (default: $TRYST_SHARED_DATA)")
    parser.add_argument("--verbose", action="store_true", help="show each tryst command")
    options = parser.parse_args(sys.argv[2:])
    if options.plot.suffix not in chart.FORMATS:
        parser.error(f"--plot must end in one of {', '.join(chart.FORMATS)}")

    print(module["__doc__"] + (" (Small form.)" if options.quick else ""), end="\n\n", flush=True)
    try:
        options.plot.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            lab = Lab(folder, Path(scratch), options.plot, options.data and options.data.resolve(),
                      options.quick, options.verbose)
            module["study"](lab)
    except OSError as error:
        fail(str(error))
    return 0 if all(lab.findings) else 1


if __name__ == "__main__":
    sys.exit(main())

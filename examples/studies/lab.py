"""What a study works with besides its jobs: tables, findings and one plot."""

import argparse
import itertools
import logging
import os
import runpy
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

import chart

import tryst

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Lab:
    # For generated inputs. It is removed at the end.
    scratch: Path
    plot_path: Path
    data_folder: Path | None
    quick: bool
    findings: list[bool] = field(default_factory=list)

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
    logging.basicConfig(format="$ %(message)s")
    logging.getLogger("tryst").setLevel(logging.DEBUG if options.verbose else logging.WARNING)
    try:
        options.plot.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            lab = Lab(Path(scratch), options.plot.absolute(),
                      options.data and options.data.resolve(), options.quick)
            # The study's own files then need no path.
            os.chdir(folder)
            module["study"](lab)
    except (OSError, tryst.Error) as error:
        fail(str(error))
    return 0 if all(lab.findings) else 1


if __name__ == "__main__":
    sys.exit(main())

"""The studies' plots: panels of lines or bars, side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

FORMATS = (".svg", ".png", ".pdf")

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = "os^Dv<>"
# Text stays text, and the same figures give the same file.
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "tryst", "font.size": 9, "axes.titlesize": 10,
         "axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True,
         "legend.frameon": False}


@dataclass(kw_only=True)
class Panel:
    title: str
    x_label: str = ""
    y_label: str
    # Each has a value for every x.
    series: Mapping[str, Sequence[float]]
    # For some series, half the width of the interval round each value.
    errors: Mapping[str, Sequence[float]] = field(default_factory=dict)
    # Published figures and the like: a level, or a band from one to another.
    levels: Mapping[str, float | tuple[float, float]] = field(default_factory=dict)
    log_y: bool = False

    def draw_series(self, axes: Any) -> None:
        raise NotImplementedError

    def draw(self, axes: Any, columns: int) -> None:
        axes.set(title=self.title, xlabel=self.x_label, ylabel=self.y_label)
        axes.grid(axis="y", color="0.9")
        self.draw_series(axes)
        for (label, level), dashes in zip(self.levels.items(), ("--", ":", "-.")):
            if isinstance(level, tuple):
                axes.axhspan(*level, color="0.88", label=label, zorder=0)
            else:
                axes.axhline(level, color="0.3", linestyle=dashes, linewidth=1, label=label)
        if self.log_y:
            axes.set_yscale("log")
            low, high = axes.get_ylim()
            axes.yaxis.set_major_formatter("{x:,g}")
            axes.yaxis.set_minor_formatter("{x:,g}" if high < 8 * low else "")
        if len(self.series) + len(self.levels) > 1:
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=columns)


@dataclass(kw_only=True)
class Lines(Panel):
    x: Sequence[float]
    log_x: bool = False
    # Names for the values of x. On a logarithmic axis they default to the values.
    ticks: Sequence[str] = ()

    def draw_series(self, axes: Any) -> None:
        for (label, values), colour, marker in zip(self.series.items(), COLOURS, MARKERS):
            axes.errorbar(self.x, values, self.errors.get(label), label=label, color=colour,
                          marker=marker, markersize=3.5, capsize=2)
        if self.log_x:
            axes.set_xscale("log")
            axes.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
        if self.log_x or self.ticks:
            every = (len(self.x) + 6) // 7
            axes.set_xticks(self.x[::every], (self.ticks or [f"{x:,g}" for x in self.x])[::every])


@dataclass(kw_only=True)
class Bars(Panel):
    groups: Sequence[str]
    stacked: bool = False

    def draw_series(self, axes: Any) -> None:
        side_by_side = 1 if self.stacked else len(self.series)
        width = 0.8 / side_by_side
        bottoms = [0.0] * len(self.groups)
        for i, ((label, values), colour) in enumerate(zip(self.series.items(), COLOURS)):
            shift = (i % side_by_side + 0.5) * width - 0.4
            axes.bar([group + shift for group in range(len(self.groups))], values, width, bottoms,
                     yerr=self.errors.get(label), label=label, color=colour, capsize=2)
            if self.stacked:
                bottoms = [bottom + value for bottom, value in zip(bottoms, values)]
        axes.set_xticks(range(len(self.groups)), self.groups)


def size_name(size: int) -> str:
    """Such as "64 KiB"."""
    power = min((size.bit_length() - 1) // 10, 3) if size else 0
    return f"{size / 1024 ** power:g} {('B', 'KiB', 'MiB', 'GiB')[power]}"


def save(panels: Sequence[Panel], path: Path) -> None:
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(max(6.4, 4.6 * len(panels)), 3.9), layout="constrained")
        for panel, axes in zip(panels, figure.subplots(1, len(panels), squeeze=False)[0]):
            panel.draw(axes, columns=2 if len(panels) > 1 else 4)
        partial = path.with_name(f".{path.name}")
        figure.savefig(partial, metadata={"Date": None} if path.suffix == ".svg" else None)
        partial.replace(path)

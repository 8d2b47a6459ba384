"""Puts tables into docs/accuracy.md, each between the two comments that bear its name."""

import statistics
from collections.abc import Sequence

from frame import ROOT, Bench, Failure

PAGE = ROOT / "docs/accuracy.md"


def median_and_worst(errors: Sequence[float]) -> str:
    sizes = [abs(error) for error in errors]
    return f"{statistics.median(sizes):.1%} / {max(sizes):.1%}"


def verdict(errors: Sequence[float], median: float, worst: float | None = None) -> str:
    sizes = [abs(error) for error in errors]
    is_met = statistics.median(sizes) <= median and (worst is None or max(sizes) <= worst)
    target = f"{median:.0%}" + ("" if worst is None else f" / {worst:.0%}")
    return f"{target}: {'met' if is_met else '**missed**'}"


def publish(bench: Bench, name: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    lines = ["| " + " | ".join(row) + " |" for row in (header, *rows)]
    lines.insert(1, "|" + "---|" * len(header))
    bench.notes.extend(lines)
    table = "".join(line + "\n" for line in lines)
    before, mark, rest = PAGE.read_text().partition(f"<!-- {name} -->\n")
    if not mark:
        raise Failure(f"{PAGE} has no place for the table {name}.")
    PAGE.write_text(before + mark + table + rest[rest.index("<!-- end -->"):])

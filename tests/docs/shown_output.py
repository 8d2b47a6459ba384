"""Compares a command's output with what a page shows of it, and brings the latter up to date."""

import re
from difflib import SequenceMatcher
from itertools import groupby

GAP = "..."
QUANTITY = re.compile(r"[-+]?\d[\d.,]*(?: ?(?:[pnum]?s|[kKMGT]?i?B(?:/s)?)\b)?")


def matches(shown: list[str], printed: list[str]) -> bool:
    """A line that is a gap stands for any lines, and a gap within a line for any text."""
    pattern = "".join(
        r"(?:.*\n)*" if line.strip() == GAP else ".*".join(map(re.escape, line.split(GAP))) + "\n"
        for line in shown)
    return re.fullmatch(pattern, "".join(line + "\n" for line in printed)) is not None


def wording(lines: list[str]) -> list[str]:
    """What is left without the quantities, the alignment, and the warnings of a noisy machine."""
    return [GAP.join(QUANTITY.sub("#", part) for part in " ".join(line.split()).split(GAP))
            for line in lines if not line.startswith("warning:")]


def refreshed(shown: list[str], printed: list[str]) -> list[str]:
    """The printed lines, with gaps where the page had them."""
    parts = [list(lines) for _, lines in groupby(shown, lambda line: line.strip() == GAP)]
    if len(parts) <= 1:
        return _keeping_gaps(shown, printed)

    result: list[str] = []
    position = 0
    for index, part in enumerate(parts):
        if part[0].strip() == GAP:
            result.append(part[0])
            continue
        last_start = max(position, len(printed) - len(part))
        if index == len(parts) - 1:
            position = last_start
        elif index > 0:
            position = _likest(part, printed, range(position, last_start + 1))
        result += _keeping_gaps(part, printed[position:position + len(part)])
        position += len(part)
    return result


def _likest(part: list[str], printed: list[str], starts: range) -> int:
    def likeness(start: int) -> float:
        pairs = zip(wording(part), wording(printed[start:start + len(part)]))
        return sum(SequenceMatcher(None, old, new).ratio() for old, new in pairs)

    return max(starts, key=likeness)


def _keeping_gaps(shown: list[str], printed: list[str]) -> list[str]:
    return [next((old for old in shown if matches([old], [new])), new) for new in printed]

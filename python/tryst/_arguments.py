"""Turns keyword arguments into the words of a command line."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from tryst.errors import BadInput

File: TypeAlias = "str | os.PathLike[str]"
# A built-in pattern's name or a file, or else a program with its arguments.
Workload: TypeAlias = "File | list[Any] | tuple[Any, ...]"
# A key, or several that move in step, each with a list of values or with a range as text.
Variations: TypeAlias = Mapping[Any, Any]

RENAMED = {"params": "param", "settings": "set", "limits": "limit"}


def plain(value: Any) -> Any:
    """Python's own form of one of numpy's numbers. A frame's row has 8.0 for 8."""
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def text_of(value: Any) -> str:
    value = plain(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if is_list(value):
        return ",".join(quoted(text_of(item)) for item in value)
    return "unlimited" if value == math.inf else str(value)


def quoted(item: str) -> str:
    """So that it is taken for neither several values nor a range."""
    return f'"{item}"' if "," in item or ".." in item or item != item.strip() else item


def words_of(value: Any) -> list[str]:
    """One word for each item of a list, or for a single value."""
    return [text_of(item) for item in (value if is_list(value) else [value])]


def option_words(options: Mapping[str, Any]) -> list[str]:
    words = []
    for name, given in options.items():
        value = plain(given)
        option = "--" + RENAMED.get(name, name).replace("_", "-")
        if value is None or value is False:
            continue
        if value is True:
            words.append(option)
        elif name == "from_files":
            words += ["--from", *words_of(value)]
        elif isinstance(value, Mapping) or (name in RENAMED and hasattr(value, "items")):
            for key, setting in value.items():
                words += pair_words(option, key, setting)
        else:
            words += [option, text_of(value)]
    return words


def pair_words(option: str, key: str | tuple[str, ...], value: Any) -> list[str]:
    if isinstance(key, str):
        return [option, f"{key}={text_of(value)}"]
    rows = [list(row) for row in value]
    if {len(row) for row in rows} != {len(key)}:
        raise BadInput(f"{option} {key}: it needs rows of {len(key)} values each")
    words: list[str] = []
    for each, column in zip(key, zip(*rows)):
        words += pair_words("--with" if words else option, each, column)
    return words


def workload_words(workload: "Workload | None", options: Mapping[str, Any]) -> list[str]:
    if workload is None:
        return option_words(options)
    if is_list(workload):
        return [*option_words(options), "--", *words_of(workload)]
    return [text_of(workload), *option_words(options)]

"""Turns keyword arguments into the words of a command line."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

File: TypeAlias = "str | os.PathLike[str]"
# A built-in pattern's name or a file, or else a program with its arguments.
Workload: TypeAlias = "File | list[Any] | tuple[Any, ...]"
# A key, or several that move in step, each with a list of values or with a range as text.
Variations: TypeAlias = Mapping[Any, Iterable[Any]]

RENAMED = {"params": "param", "settings": "set", "limits": "limit"}


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def text_of(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if is_list(value):
        return ",".join(f'"{item}"' if "," in item else item for item in map(text_of, value))
    return str(value)


def words_of(value: Any) -> list[str]:
    """One word for each item of a list, or for a single value."""
    return [text_of(item) for item in (value if is_list(value) else [value])]


def option_words(options: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        option = "--" + RENAMED.get(name, name).replace("_", "-")
        if value is None or value is False:
            continue
        if value is True:
            words.append(option)
        elif name == "from_files":
            words += ["--from", *words_of(value)]
        elif isinstance(value, Mapping):
            for key, setting in value.items():
                words += pair_words(option, key, setting)
        else:
            words += [option, text_of(value)]
    return words


def pair_words(option: str, key: str | tuple[str, ...], value: Any) -> list[str]:
    if isinstance(key, str):
        return [option, f"{key}={text_of(value)}"]
    words: list[str] = []
    for each, column in zip(key, zip(*value, strict=True), strict=True):
        words += pair_words("--with" if words else option, each, column)
    return words


def workload_words(workload: "Workload | None", options: Mapping[str, Any]) -> list[str]:
    if workload is None:
        return option_words(options)
    if is_list(workload):
        return [*option_words(options), "--", *words_of(workload)]
    return [text_of(workload), *option_words(options)]

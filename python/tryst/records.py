"""What all results are made of: the command line's JSON, with its fields as typed attributes."""

import base64
import functools
import html
import types
import typing
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

if TYPE_CHECKING:
    from pandas import DataFrame

Json: TypeAlias = dict[str, Any]


class Record:
    """A subclass names its fields in annotations. Those that may be None may also be absent."""

    def __init__(self, json: Json) -> None:
        self.json = json
        for name, kind in self._field_types().items():
            if name in json or types.NoneType in typing.get_args(kind):
                setattr(self, name, converted(json.get(name), kind))

    @classmethod
    @functools.cache
    def _field_types(cls) -> dict[str, Any]:
        return typing.get_type_hints(cls)

    def __repr__(self) -> str:
        shown = [name for name in self._field_types() if name in self.json]
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in shown)
        return f"{type(self).__name__}({fields})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.json == other.json


Row = TypeVar("Row", bound=Record)


class Table(list[Row]):
    """A list of records of one kind."""

    def __init__(self, kind: type[Row], rows: Iterable[Json]) -> None:
        super().__init__(map(kind, rows))
        self.kind = kind

    def to_pandas(self) -> "DataFrame":
        """A row for each record. A nested field gets a name such as "winner.time_s"."""
        # Even a table with no rows has its columns.
        frame = frame_of([row.json for row in self] or [dict.fromkeys(self.kind._field_types())])
        return frame.head(len(self))


class Result(Record):
    """What a command found. `text` is its report, and `json` is what --json prints."""

    format: int | None

    def __init__(self, json: Json, text: str = "", chart: str | None = None) -> None:
        super().__init__(json)
        self.text = text
        self.chart = chart

    def __repr__(self) -> str:
        return self.text.rstrip() or super().__repr__()

    def _repr_html_(self) -> str:
        report = f"<pre>{html.escape(repr(self))}</pre>"
        if self.chart is None:
            return report
        # As an image, the chart's styles stay out of the notebook.
        source = "data:image/svg+xml;base64," + base64.b64encode(self.chart.encode()).decode()
        return f'{report}<img alt="The message sequence chart" src="{source}">'


def frame_of(rows: list[Json]) -> "DataFrame":
    import pandas

    return pandas.json_normalize(rows)


def converted(value: Any, kind: Any) -> Any:
    container, items = typing.get_origin(kind), typing.get_args(kind)
    if value is None:
        return None
    if container in (types.UnionType, typing.Union):
        return converted(value, items[0])
    if container is Table:
        return Table(items[0], value)
    if container is dict:
        return {key: converted(item, items[1]) for key, item in value.items()}
    is_record = container is None and isinstance(kind, type) and issubclass(kind, Record)
    return kind(value) if is_record else value

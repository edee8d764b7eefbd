"""What a question gives back: a frozen dataclass whose fields are its JSON keys."""

import html
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, TypeAlias, dataclass_transform

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.text.spelling import counted

Record: TypeAlias = Mapping[str, object]

_ROWS, _COLUMNS, _NOTES = 8, 6, 3  # that a repr shows


def key(*, json: Callable[[Any], object] | None = None, default: Any = ...) -> Any:
    """A field that JSON shows otherwise: by way of `json`, or not while it has its `default`."""
    if default is ...:
        return field(metadata={"json": json})
    return field(default=default, metadata={"json": json, "optional": True})


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(key,))
@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Answer:
    """The base of every answer. A subclass lists its fields, and needs no decorator.

    A field holds plain data: numbers, text, lists and TypedDicts. The first line of the
    subclass's docstring heads its repr.
    """

    notes: tuple[str, ...] = ()  # how the question was read; the one field that JSON leaves out
    csv_rows: ClassVar[str] = ""  # the field that CSV lists; by default, one row of the figures

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True, repr=False, eq=False)(cls)

    def to_dict(self) -> dict[str, Any]:
        """Exactly what the command prints with `--json`."""
        data, own = {}, type(self).__annotations__
        # The score and the answer's own fields come first, then those that it inherits.
        in_order = sorted(fields(self), key=lambda f: f.name != "score" and f.name not in own)
        for each in in_order:
            value, convert = getattr(self, each.name), each.metadata.get("json")
            if each.name == "notes" or (each.metadata.get("optional") and value is each.default):
                continue
            data[each.name] = as_json(convert(value) if convert else value)
        return data

    def records(self) -> Sequence[Record]:
        """The rows that the command prints with `--format csv`."""
        data = self.to_dict()
        rows = data[self.csv_rows] if self.csv_rows else [data]
        return [
            {name: cell for name, cell in row.items() if not isinstance(cell, list | dict)}
            for row in rows
        ]

    def __repr__(self) -> str:
        parts = [*self._heading(), self._table("simple", _ROWS), *self._first_notes()]
        return "\n".join(part for part in parts if part)

    def _repr_html_(self) -> str:
        above = [f"<p>{html.escape(line)}</p>" for line in self._heading()]
        below = [f"<p>{html.escape(line)}</p>" for line in self._first_notes()]
        return "".join([*above, self._table("html", 4 * _ROWS), *below])

    def _heading(self) -> list[str]:
        """What kind of answer this is, and its first few figures."""
        title = (type(self).__doc__ or type(self).__name__).splitlines()[0]
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        figures = [f"{name} {v:.4g}" for name, v in values.items() if isinstance(v, float)]
        return [title, ", ".join(figures[:_COLUMNS])] if figures else [title]

    def _table(self, style: str, most: int) -> str:
        from tabulate import tabulate

        records = self.records()
        names = list(dict.fromkeys(name for record in records for name in record))[:_COLUMNS]
        rows = [[_cell(record.get(name)) for name in names] for record in records[:most]]
        if len(records) > most:
            rows.append([f"{len(records) - most:,} more"])
        return str(tabulate(rows, names, style, disable_numparse=True)) if rows else ""

    def _first_notes(self) -> list[str]:
        shown, rest = list(self.notes[:_NOTES]), len(self.notes) - _NOTES
        return [*shown, f"See .notes for {counted(rest, 'other')}."] if rest > 0 else shown


def as_json(value: object) -> Any:
    """A value as JSON holds it. What JSON has no form for, such as a move, is written as text."""
    if isinstance(value, Answer):
        return value.to_dict()
    if isinstance(value, Side):
        return value.name.lower()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, Mapping):
        return {str(name): as_json(each) for name, each in value.items()}
    if type(value) in (list, tuple) and isinstance(value, Sequence):  # a move may be a NamedTuple
        return [as_json(each) for each in value]
    return str(value)


def mix_data(mix: Mapping[Move, float]) -> list[dict[str, Any]]:
    """A mix as JSON lists it."""
    return [{"maneuver": str(move), "chance": chance} for move, chance in mix.items()]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return "" if value is None else str(value)

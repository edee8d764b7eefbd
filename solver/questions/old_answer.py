"""What a question gives back: figures that print well, and that know their own JSON."""

from __future__ import annotations

import html
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from payoffs.contest.contest import Move, Side
from payoffs.text.spelling import counted

Record: TypeAlias = Mapping[str, object]

_ROWS, _COLUMNS, _NOTES = 8, 6, 3  # that a repr shows


@dataclass(frozen=True, eq=False, repr=False)
class Answer(ABC):
    """Each key of `to_dict()` is an attribute too, unless Python has a richer value for it."""

    notes: tuple[str, ...] = field(default=(), kw_only=True)  # how the question was read
    _columns: ClassVar[str] = ""  # of the records, that a repr shows; by default, the first

    def to_dict(self) -> dict[str, Any]:
        """Exactly what the command prints with `--json`."""
        data: dict[str, Any] = json.loads(json.dumps(self._figures(), allow_nan=False))
        return data

    @abstractmethod
    def records(self) -> Sequence[Record]:
        """The rows that the command prints with `--format csv`."""

    @abstractmethod
    def _figures(self) -> Record: ...

    @abstractmethod
    def _gist(self) -> str:
        """The answer, on one line."""

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self._gist(), self._table("simple", _ROWS), *self._asides]))

    def _repr_html_(self) -> str:
        gist, *asides = (f"<p>{html.escape(line)}</p>" for line in (self._gist(), *self._asides))
        return "".join([gist, self._table("html", 4 * _ROWS), *asides])

    def _table(self, style: str, most: int) -> str:
        from tabulate import tabulate

        records = self.records()
        keys = list(dict.fromkeys(key for record in records for key in record))
        keys = [key for key in self._columns.split() if key in keys] or keys[:_COLUMNS]
        rows = [[_cell(record.get(key)) for key in keys] for record in records[:most]]
        rows += [[f"{len(records) - most:,} more"]] * (len(records) > most)
        return str(tabulate(rows, keys, style, disable_numparse=True)) if rows else ""

    @property
    def _asides(self) -> list[str]:
        rest = len(self.notes) - _NOTES
        return [*self.notes[:_NOTES], *[f"See .notes for {counted(rest, 'other')}."] * (rest > 0)]

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self.to_dict()

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._data})

    if not TYPE_CHECKING:  # else a misspelled attribute would pass the type check

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or name not in self._data:
                raise AttributeError(f"{type(self).__name__} has no {name!r}", name=name, obj=self)
            return self._data[name]


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)


def mix_data(mix: Mapping[Move, float]) -> list[Record]:
    return [{"maneuver": str(move), "chance": chance} for move, chance in mix.items()]


def side_data(side: Side | None) -> str | None:
    return None if side is None else side.name.lower()

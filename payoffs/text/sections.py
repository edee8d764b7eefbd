"""Walk a TOML document with forgiving keys, naming the file, line and key of any mistake."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias, TypeVar

from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, look_up, plain, quote

T = TypeVar("T")
Reader: TypeAlias = Callable[[object, str], T]
"""Turns what was typed into a value. The second argument names the key, for the error."""

_REQUIRED = object()


@dataclass(frozen=True)
class Section:
    """One table of a document."""

    values: Mapping[str, object] = field(default_factory=dict)
    file: str = ""
    text: str = ""  # of the whole file, to find line numbers in
    path: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        seen: dict[str, str] = {}
        for key in self.values:
            if (first := seen.setdefault(fold(key), key)) != key:
                with self.at(key):
                    raise SizeupError(
                        f"{quote(key)} and {quote(first)} are the same key. Keep one."
                    )

    def __contains__(self, key: str) -> bool:
        return self._spelled(key) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    @contextmanager
    def at(self, *keys: str) -> Iterator[None]:
        """Put this place in front of any mistake found inside."""
        try:
            yield
        except SizeupError as error:
            path = (*self.path, *(self._spelled(key) or key for key in keys))
            line = _line_of(path, self.text)
            parts = [self.file, f"line {line}" if line else "", plain(".".join(path))[:80]]
            raise SizeupError(", ".join(filter(None, parts)), ": ", error.message) from None

    def allow(self, keys: Iterable[str]) -> Section:
        """Refuse any other key."""
        known = {key: key for key in keys}
        for key in self:
            with self.at(key):
                look_up(key, known, "key")
        return self

    def get(self, key: str, read: Reader[T], default: T | object = _REQUIRED) -> T:
        """A value, checked by `read`. Without a default the key must be there."""
        if (spelled := self._spelled(key)) is not None:
            with self.at(key):
                return read(self.values[spelled], key)
        if default is _REQUIRED:
            with self.at():
                raise SizeupError(f"{key} is missing.")
        return default  # type: ignore[return-value]

    def section(self, key: str, short: str | None = None) -> Section:
        """A table inside this one, empty if it is absent.

        With `short`, a bare value stands for a table that holds it under that key.
        """
        spelled = self._spelled(key) or key
        value = self.values.get(spelled, {})
        if short is not None and not isinstance(value, dict):
            value = {short: value}
        if not isinstance(value, dict):
            with self.at(key):
                header = plain(".".join((*self.path, spelled)))
                raise SizeupError(f"this must be a table. Start it with a line [{header}].")
        return Section(value, self.file, self.text, (*self.path, spelled))

    def sections(self, short: str | None = None) -> Iterator[tuple[str, Section]]:
        """Every table inside this one, with its name."""
        for key in self:
            with self.at(key):
                name = words(key, "a name")
            yield name, self.section(key, short)

    def _spelled(self, key: str) -> str | None:
        if key in self.values:
            return key
        wanted = fold(key)
        return next((spelled for spelled in self.values if fold(spelled) == wanted), None)


def bundled_with(module: str) -> Section:
    """The bundled.toml that lies beside a module."""
    text = Path(module).with_name("bundled.toml").read_text(encoding="utf-8")
    return Section(tomllib.loads(text), "bundled.toml", text)


def words(value: object, key: str) -> str:
    """A Reader for a name or a note."""
    if isinstance(value, str | int | float) and (text := plain(str(value))):
        return text
    if isinstance(value, str):
        if key == "note":
            return ""
        raise SizeupError(f"{key} is empty.")
    raise SizeupError(f"{key} must be some text in quotes, not {quote(value)}.")


def word_list(value: object, key: str) -> tuple[str, ...]:
    """A Reader for a list of names, which may also be one text with commas."""
    parts = value if isinstance(value, list) else words(value, key).split(",")
    return tuple(words(part, f"each of {key}") for part in parts)


def _line_of(path: tuple[str, ...], text: str) -> int:
    """The line of a key, or 0. The TOML reader keeps no places, so this follows the text."""
    place = -1
    for key in path:
        pattern = rf"""(?m)^[^#\n]*?(?<![^\s\[.{{,"'])({re.escape(key)})["']?[ \t]*[=.\]]"""
        line_start = text.rfind("\n", 0, max(place, 0)) + 1
        if found := re.compile(pattern).search(text, line_start):
            place = found.start(1)
    return text.count("\n", 0, place) + 1 if place >= 0 else 0

"""Rules that a table can change: each is declared once, with its range and its meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, NamedTuple, NoReturn, Self, TypeVar

from payoffs.text.errors import SizeupError
from payoffs.text.sections import Reader
from payoffs.text.spelling import fold, listing, look_up, whole

T = TypeVar("T")
MOST_TURNS = 200
NOTHING = ("none", "off", "no", "false")


class Setting(NamedTuple):
    """What is known about one rule."""

    read: Reader[object]
    meaning: str
    contests: tuple[str, ...]  # where it applies; empty for everywhere
    unset: str  # how a value of None is written


def setting(
    default: T,
    read: Reader[T],
    meaning: str,
    contests: tuple[str, ...] = (),
    unset: str = "default",
) -> T:
    """Declare a rule, as a field of a Settings."""
    return field(default=default, metadata={"setting": Setting(read, meaning, contests, unset)})


def number(least: int, most: int) -> Reader[int]:
    """A Reader for a whole number within limits."""
    return lambda value, key: whole(value, key, least, most)


def one_of(*words: str) -> Reader[str]:
    """A Reader for one of a few words. Any word for nothing is `off`."""

    def read(value: object, key: str) -> str:
        if fold(value) in NOTHING and "off" in words:
            return "off"
        return look_up(value, {word: word for word in words}, f"{key} value")

    return read


def optional(read: Reader[T], *nothing: str) -> Reader[T | None]:
    """A Reader that also gives None: for `default`, and for these words for `nothing`."""

    def read_or_none(value: object, key: str) -> T | None:
        if value is None or fold(value) in ("default", *nothing):
            return None
        return read(value, key)

    return read_or_none


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A rule system's settings. Keys are the field names, written with `-` for `_`."""

    def __post_init__(self) -> None:
        for key, known in self.known().items():
            object.__setattr__(self, _attribute(key), known.read(self.value(key), key))

    @classmethod
    @cache
    def known(cls) -> dict[str, Setting]:
        """Every rule, by its key."""
        return {fold(f.name): f.metadata["setting"] for f in fields(cls) if f.metadata}

    def value(self, key: str) -> object:
        return getattr(self, _attribute(key))

    def changed(self, changes: Mapping[str, object]) -> Self:
        """These rules with some changed. Keys and values may be spelled as people type them."""
        keys = {key: _attribute(key) for key in self.known()}
        values: dict[str, Any] = {look_up(key, keys, "rule"): changes[key] for key in changes}
        return replace(self, **values)

    def settled(self, contest: str) -> Self:
        """These rules with the contest's own defaults filled in. Contradictions are refused."""
        usual = type(self)()
        for key, known in self.known().items():
            if self.value(key) != usual.value(key) and not self.applies(key, contest):
                refuse_rule(key, contest, known.contests)
        return self

    def notes(self, contest: str) -> list[str]:
        """What these rules hold that means nothing in a contest, though it is no mistake."""
        return []

    @classmethod
    def applies(cls, key: str, contest: str) -> bool:
        """Whether there is such a rule in a contest."""
        known = cls.known().get(fold(key))
        return known is not None and (not known.contests or contest in known.contests)

    def written(self, contest: str) -> dict[str, str]:
        """Every rule of a contest with its value, as `--rule` takes it."""
        settled = self.settled(contest)
        return {
            key: _write(settled.value(key), known.unset)
            for key, known in self.known().items()
            if self.applies(key, contest)
        }

    def differences(self, contest: str) -> dict[str, str]:
        """The rules that were changed from the defaults."""
        usual = type(self)()
        written = usual.written(contest)
        return {
            key: value
            for key, value in self.written(contest).items()
            if value != written[key] and self.value(key) != usual.value(key)
        }


def refuse_rule(key: str, contest: str, homes: Sequence[str]) -> NoReturn:
    """Refuse a rule outside the contests that are its `homes`."""
    raise SizeupError(
        f"the rule {fold(key)} does not apply to the {contest} contest,"
        f" only to {listing(homes, 'and')}."
    )


def _attribute(key: str) -> str:
    return key.replace("-", "_")


def _write(value: object, unset: str) -> str:
    if isinstance(value, tuple):
        return " ".join(_write(part, unset) for part in value)
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return unset if value is None else str(value).lower()

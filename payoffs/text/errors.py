"""The one error that Sizeup raises on purpose, and messages that name an option."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class OptionName:
    """An option that a message names, perhaps with a value. Each front spells it its own way.

    >>> print(OptionName("foe_damage"), OptionName("no_limit", True))
    foe_damage no_limit=True
    >>> print(OptionName("rules", {"turns": 20}))
    rules={"turns": 20}
    """

    name: str  # the keyword in Python
    value: object = None

    def __str__(self) -> str:
        """The option as Python spells it."""
        if self.value is None:
            return self.name
        return f"{self.name}={self.value!r}".replace("'", '"')


class Message:
    """An error or a note, in parts: words, OptionNames and other Messages.

    Give an option as a part of its own. Inside an f-string it would be spelled for Python alone.
    """

    def __init__(self, *parts: object) -> None:
        self.parts = parts

    def spelled(self, spell: Callable[[OptionName], str]) -> str:
        """The whole text, with each option as `spell` writes it."""
        words = []
        for part in self.parts:
            if isinstance(part, Message):
                words.append(part.spelled(spell))
            elif isinstance(part, OptionName):
                words.append(spell(part))
            else:
                words.append(str(part))
        return "".join(words)

    def __str__(self) -> str:
        return self.spelled(str)


class SizeupError(ValueError):
    """A mistake in what was asked. Its `message` names the cause and the way out.

    >>> print(SizeupError("this is too large. Go on with ", OptionName("no_limit", True), "."))
    this is too large. Go on with no_limit=True.
    """

    def __init__(self, *parts: object) -> None:
        self.message = Message(*parts)
        super().__init__(str(self.message))


def as_flag(option: OptionName) -> str:
    """An option as the command line spells it."""
    if isinstance(option.value, dict):
        return " ".join(f"--rule {key}={value}" for key, value in option.value.items())
    flag = "--rule" if option.name == "rules" else "--" + option.name.strip("_").replace("_", "-")
    if option.value is None or option.value is True:
        return flag
    return f"{flag} {shlex.quote(str(option.value))}"


@contextmanager
def within(*place: object) -> Iterator[None]:
    """Put the place (a file, a line, a key, an option) in front of any mistake found inside."""
    try:
        yield
    except SizeupError as error:
        raise SizeupError(*place, ": ", error.message) from None

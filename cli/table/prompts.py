"""Questions at a prompt, from a terminal or a pipe."""

import io
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias, TypeVar

from cli.output.report import Block, as_text, by_sentence, echo
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, nearest, plain

T = TypeVar("T")
Words: TypeAlias = Mapping[str, Callable[[], Sequence[Block]]]
"""What can be typed instead of an answer. Each gives something to say, or raises."""

_SHORT = {"q": "quit", "exit": "quit", "?": "help", "h": "help", "u": "undo"}
_LONGEST = 1000


class Leave(Exception):
    """The user has quit, or the input has ended."""


class Prompt:
    def __init__(self, aside: bool) -> None:
        """With `aside`, it all goes to stderr, which leaves stdout to the closing summary."""
        self._aside = aside
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")

    def say(self, *blocks: Block) -> None:
        """An empty block at the start gives a blank line."""
        text = as_text(by_sentence(blocks)) if any(blocks) else ""
        self._write(("\n" if blocks[0] == "" else "") + text)

    def ask(self, question: str, read: Callable[[str], T], words: Words) -> T:
        """Ask until `read` takes the answer."""
        while True:
            answer = self._line(question)
            word = _SHORT.get(fold(answer), fold(answer))
            if word == "quit":
                raise Leave
            try:
                if word not in words:
                    return read(answer)
                self.say(*words[word]())
            except SizeupError as mistake:
                self.complain(_slip_of(word, [*words, "quit"]) or mistake.flagged)

    def complain(self, message: str) -> None:
        self.say(message[0].upper() + message[1:])

    def _line(self, question: str) -> str:
        self._write(f"{plain(question)}> ")
        line = sys.stdin.readline() if sys.stdin else ""
        # An arrow key must read as a typo, and not as the bare Enter that takes the advice.
        answer = plain(line[:_LONGEST].lstrip("\ufeff").replace("\x1b", "^["))
        if not line.endswith("\n") or not sys.stdin.isatty():
            self._write("\n" if sys.stdin and sys.stdin.isatty() else f"{answer}\n")
        if not line:
            raise Leave
        return answer

    def _write(self, text: str) -> None:
        echo(text, sys.stderr if self._aside else sys.stdout)


def _slip_of(word: str, known: Sequence[str]) -> str:
    """The hint for a mistyped `hint` or `quit`; empty if it was meant as an answer."""
    alike = [name for name in known if name[0] == word[:1] and abs(len(name) - len(word)) <= 1]
    guess = nearest(word, alike)
    meant = word in known or word.split("-")[0] == "hit"  # as in `hit 4`
    return guess if not meant and guess.endswith("?") else ""

"""What the shared options of one command line ask for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from cli.output.report import Block, Report, Sheet, render, write
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, quote
from solver.questions.answer import Answer

T = TypeVar("T")


@dataclass
class Request:
    """The keywords for the library, and where and how to write its answer."""

    keywords: dict[str, Any] = field(default_factory=dict)  # as the library takes them
    format: str | None = None
    output: str | None = None

    def ask(self, question: Callable[..., T], *args: object, **own: object) -> T:
        """Call the library. An option that was not given keeps the library's default.

        Values go as the text that was typed. The question checks them, as it must for Python.
        """
        given = {key: value for key, value in own.items() if value is not None}
        return question(*args, **given, **self.keywords)

    def answer(self, answer: Answer, blocks: Sequence[Block]) -> None:
        """Write an answer: its `blocks` for people, or its fields as CSV or JSON."""
        self.show(Report(blocks, Sheet.of(answer.records()), answer.to_dict()))

    def show(self, report: Report) -> None:
        """Write a report in the format asked for."""
        self.write(render(report, self.format or "table"))

    def write(self, text: str) -> None:
        """Write finished text to the output file, or to stdout."""
        write(text, self.output)


def read_rules(pairs: Sequence[str], option: str = "--rule") -> dict[str, str]:
    """`KEY=VALUE` words as a dict. An error calls them by `option`."""
    rules: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key and equals and value):
            raise SizeupError(f"{option} takes KEY=VALUE, such as draw=0.5, not {quote(pair)}.")
        if rules.setdefault(fold(key), value) != value:
            raise SizeupError(f"{option} gives {fold(key)} twice, with different values.")
    return rules

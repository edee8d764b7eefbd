"""What click lacks: forgiving values, options of many words, and help under headings."""

import difflib
import re
from collections.abc import Iterable
from typing import Any

import click
from click.shell_completion import CompletionItem

from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, look_up

_VS = ("vs", "vs.")


class Word(click.ParamType[str]):
    """One of a few words, however it is spelled."""

    name = "word"

    def __init__(self, words: Iterable[str], **others: str) -> None:
        """`others` are words that stand for one of them."""
        self.words, self._others = {word: word for word in words}, others

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return "|".join(self.words)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        said = self._others.get(fold(str(value)), str(value))
        return look_up(said, self.words, _called(param).removeprefix("--"))

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(word) for word in self.words if word.startswith(incomplete)]


class SharedOption(click.Option):
    """An option that goes to the Request, and has its own heading in the help."""

    def __init__(self, *args: Any, heading: str, **kwargs: Any) -> None:
        super().__init__(*args, expose_value=False, **kwargs)
        self.heading = heading


class ManyOption(click.Option):
    """An option that takes every fitting word after it, where click would give it only one."""

    def __init__(self, *args: Any, fits: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fits = fits

    def spread(self, args: list[str], valued: set[str]) -> list[str]:
        """The arguments with this option repeated. `valued` options own the word after them."""
        spread: list[str] = []
        begun = False
        for before, arg in zip(["", *args], args, strict=False):
            if begun and before not in valued and re.fullmatch(self.fits, arg, re.DOTALL):
                spread.append(self.opts[0])
            spread.append(arg)
            begun |= arg.partition("=")[0] in self.opts
        return spread


class Command(click.Command):
    """Takes `vs` between fighters, and refuses an option that is repeated or misspelled."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        versus = any("--vs" in param.opts for param in self.params)
        # `masque vs louie` is `masque louie`, or where there is such an option, `--vs louie`.
        args = ["--vs" if arg in _VS else arg for arg in args if versus or arg not in _VS]
        given = [arg.partition("=")[0] for arg in args]
        valued = [p for p in self.params if isinstance(p, click.Option) and not p.is_flag]
        for option in valued:
            # click would let a repeated option overrule the first without a word.
            repeated = not option.multiple and sum(map(given.count, option.opts)) > 1
            if repeated and not ctx.resilient_parsing:
                raise SizeupError(f"{_called(option)} is given twice.")
            if isinstance(option, ManyOption):
                args = option.spread(args, {name for each in valued for name in each.opts})
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as mistake:
            # click would offer any look-alike, even for another command's option.
            known = [name for param in self.params for name in param.opts if name.startswith("--")]
            close = difflib.get_close_matches(mistake.option_name, known, n=1, cutoff=0.8)
            hint = f" Did you mean {close[0]}?" if close else ""
            message = f"{ctx.info_name} does not take {mistake.option_name}.{hint}"
            raise click.UsageError(message, ctx) from None
        except click.UsageError as mistake:
            if "unexpected extra argument" in mistake.message:
                hint = 'Put text with spaces in quotes, as in "hard 13".'
                raise click.UsageError(f"{mistake.message}. {hint}", ctx) from None
            raise


def _called(param: click.Parameter | None) -> str:
    return max(param.opts, key=len) if param else "value"

"""The --plot option. A mistake in it is refused before any work is done."""

from __future__ import annotations

import importlib.util
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.options import F
from cli.output.report import note
from payoffs.text.disk import named, write_whole
from payoffs.text.errors import SizeupError

if TYPE_CHECKING:
    from cli.output.plots import Plot

_KINDS = ("png", "svg")


def plot_option(what: str) -> Callable[[F], F]:
    """Passes the command `plot`, a path or None. `what` ends the help: "Draw ..."."""
    text = f"Draw {what} in a .png or .svg file."
    return click.option("--plot", type=click.Path(), metavar="FILE", callback=_checked, help=text)


def save(plot: Plot, path: str) -> None:
    write_whole(path, plot.image(_kind(path)))
    note(f"Wrote {path}.")


def _kind(path: str) -> str:
    return Path(path).suffix.lower().removeprefix(".")


def _checked(ctx: click.Context, param: click.Parameter, path: str | None) -> str | None:
    if path is None or ctx.resilient_parsing:
        return path
    if _kind(path) not in _KINDS:
        raise SizeupError(f"--plot takes a file that ends in .png or .svg, not {named(path)}.")
    if not os.path.isdir(folder := Path(os.path.expanduser(path)).parent):
        raise SizeupError(f"{named(path)}: there is no folder '{named(folder)}' to write in.")
    if importlib.util.find_spec("matplotlib") is None:
        raise SizeupError("--plot needs Sizeup's 'plot' extra. Add it: pip install matplotlib.")
    return path

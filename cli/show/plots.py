"""Pictures. Nothing in them is told by colour alone, and names are never read as markup."""

from __future__ import annotations

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any, NamedTuple

from payoffs.spelling import plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which the common kinds of colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^Dv"
_DASHES = ("-", "--", "-.", ":")
_DOTS_PER_INCH = 100
_STYLE: Any = {
    "text.parse_math": False,
    "svg.hashsalt": "sizeup",  # the same picture gives the same file
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "legend.frameon": False,
}


@dataclass(frozen=True)
class Plot:
    title: str
    inches: tuple[float, float]
    draw: Callable[[Figure], None]

    def image(self, kind: str) -> bytes:
        """The content of a "png" or "svg" file."""
        from matplotlib import style
        from matplotlib.figure import Figure

        out = io.BytesIO()
        with style.context(["default", _STYLE]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure = Figure(self.inches, layout="constrained")
            letters = int(self.inches[0] * 9.5)
            lines = (textwrap.fill(plain(line), letters) for line in self.title.split("\n"))
            figure.suptitle("\n".join(lines), fontweight="bold")
            self.draw(figure)
            stamp = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
            figure.savefig(out, format=kind, dpi=_DOTS_PER_INCH, metadata=stamp)
        return out.getvalue()


class Series(NamedTuple):
    label: str
    x: Sequence[float]
    y: Sequence[float]


class Mark(NamedTuple):
    """A labelled upright line, such as the cost at which an effect stops paying."""

    x: float
    label: str


def curves(
    title: str,
    x_label: str,
    y_label: str,
    series: Sequence[Series],
    marks: Sequence[Mark] = (),
    *,
    percent: bool = True,
) -> Plot:
    """One line for each series. With `percent`, y is a fraction of 1 and is shown as a percent."""

    def draw(figure: Figure) -> None:
        from matplotlib.ticker import MaxNLocator, PercentFormatter

        axes = figure.subplots()
        looks = zip(series, cycle(COLOURS), cycle(_MARKERS), cycle(_DASHES))
        lines = [
            axes.plot(each.x, each.y, color=colour, marker=marker, linestyle=dashes)[0]
            for each, colour, marker, dashes in looks
        ]
        for x in dict.fromkeys(mark.x for mark in marks):
            axes.axvline(x, color="0.4", linewidth=1, linestyle=":")
            label = "; ".join(plain(mark.label) for mark in marks if mark.x == x)
            place = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points"}
            look: Any = {"rotation": 90, "va": "top", "color": "0.25", **place}
            axes.annotate(label, (x, 1), (4, -4), **look)
        axes.set(xlabel=plain(x_label), ylabel=plain(y_label))
        axes.grid(axis="y", color="0.9")
        if all(float(x).is_integer() for each in series for x in each.x):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if percent:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        if series:
            labels = [short(each.label, 44) for each in series]
            figure.legend(lines, labels, loc="outside lower center", ncols=2, handlelength=3)

    return Plot(title, (8, 4.6 + 0.11 * len(series)), draw)


def short(name: str, most: int) -> str:
    """A name cut to length in the middle, since namesakes differ at the end."""
    name, half = plain(name), (most - 3) // 2
    return name if len(name) <= most else f"{name[:half].rstrip()}...{name[-half:].lstrip()}"

"""Pictures. Nothing in them is told by colour alone, and names are never read as markup."""

from __future__ import annotations

import importlib.util
import io
import logging
import os
import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cli.output.colours import INKS
from cli.output.report import note
from payoffs.contest.contest import Bools, Floats
from payoffs.text.disk import named, write_whole
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import percent as percent_text
from payoffs.text.spelling import plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.image import AxesImage

_MARKERS = "os^Dv"
_DASHES = ("-", "--", "-.", ":")
_DOTS_PER_INCH = 100
_SMALLEST_CELL = 0.17  # inches, that can still be written on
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
        logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it frets about a read-only home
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

    def save(self, path: str) -> None:
        """Write it to a path that `check_path` has passed."""
        write_whole(path, self.image(Path(path).suffix.lower().removeprefix(".")))
        note(f"Wrote {path}.")


def check_path(path: str) -> None:
    """Refuse a picture that could not be written, before any work is done."""
    if Path(path).suffix.lower() not in (".png", ".svg"):
        raise SizeupError(f"--plot takes a file that ends in .png or .svg, not {named(path)}.")
    if not os.path.isdir(folder := Path(os.path.expanduser(path)).parent):
        raise SizeupError(f"{named(path)}: there is no folder '{named(folder)}' to write in.")
    if importlib.util.find_spec("matplotlib") is None:
        raise SizeupError("--plot needs Sizeup's 'plot' extra. Add it: pip install matplotlib.")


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
        looks = zip(series, cycle(INKS), cycle(_MARKERS), cycle(_DASHES))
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


def score_grid(
    title: str,
    rows: Sequence[str],
    columns: Sequence[str],
    scores: Sequence[Sequence[float | None]],
) -> Plot:
    """A cell without a score is left blank."""
    cell = min(0.5, 18 / max(len(rows), len(columns)))
    names = [short_apart(side, 28) for side in (rows, columns)]
    left, top = (0.085 * max(map(len, side)) for side in names)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        image = shade_scores(
            axes, np.array(scores, dtype=float), cell * max(len(rows), len(columns))
        )
        size = min(10, cell * 60)
        axes.set_yticks(range(len(rows)), names[0], fontsize=size)
        slant: Any = {"rotation": 45, "ha": "left", "rotation_mode": "anchor"}
        axes.xaxis.tick_top()
        axes.set_xticks(range(len(columns)), names[1], fontsize=size, **slant)
        axes.spines[:].set_visible(False)
        scale = figure.colorbar(image, location="bottom", ticks=[0, 0.5, 1], shrink=0.7, pad=0.03)
        scale.set_ticklabels(["column wins", "even", "row wins"])

    width = max(5.5, left + cell * len(columns) + 0.7 * top + 0.5)
    return Plot(title, (width, 0.7 * top + cell * len(rows) + 1.7), draw)


def shade_scores(axes: Axes, scores: Floats, inches: float) -> AxesImage:
    """From dark to light, with each score in percent written on its cell."""
    known = ~np.isnan(scores)
    texts = np.full(scores.shape, "", dtype="U3")
    texts[known] = [percent_text(score, 0).rstrip("%") for score in scores[known].tolist()]
    image = axes.imshow(scores, "cividis", aspect="auto", interpolation="nearest", vmin=0, vmax=1)
    write_cells(axes, texts, known & (np.nan_to_num(scores) < 0.48), inches)
    return image


def write_cells(axes: Axes, texts: NDArray[np.str_], dark: Bools, inches: float) -> None:
    """Write on a grid whose longer side is `inches`. Where cells are tiny, on every few."""
    step = -(-max(texts.shape) // max(1, int(inches / _SMALLEST_CELL)))
    size = min(11, 30 * inches * step / max(texts.shape))
    down, across = (range(min(step // 2, count // 2), count, step) for count in texts.shape)
    for row, column in product(down, across):
        colour = "white" if dark[row, column] else "black"
        look: Any = {"ha": "center", "va": "center_baseline", "fontsize": size, "color": colour}
        axes.text(column, row, texts[row, column], in_layout=False, **look)


def short_apart(names: Sequence[str], most: int) -> list[str]:
    """Names cut to length, but for any that would then read alike."""
    cut = [short(name, most) for name in names]
    return [own if cut.count(own) == 1 else plain(names[n]) for n, own in enumerate(cut)]


def short(name: str, most: int) -> str:
    """A name cut to length in the middle, since namesakes differ at the end."""
    name, half = plain(name), (most - 3) // 2
    return name if len(name) <= most else f"{name[:half].rstrip()}...{name[-half:].lstrip()}"

"""The picture of `advise`: the best maneuver and the odds over two gauges."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from cli.output.colours import FILLS, RARE
from cli.output.phrases import rules_line
from cli.output.plots import Plot, shade_scores, short, write_cells
from payoffs.text.spelling import letters
from solver.questions.advise import Briefing
from solver.questions.maps import Map, Picks

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LISTED = 14  # moves in a key
_PANEL = 5.2  # inches


def map_plot(found: Briefing) -> Plot:
    """A panel for each choice, and one for the score."""
    chart = found.map
    assert chart
    panels = len(chart["choices"]) + 1
    most = max((len(choice["moves"]) for choice in chart["choices"]), default=0)
    key_lines = (min(most, _LISTED) + 3) // 2

    def draw(figure: Figure) -> None:
        every = figure.subplots(1, panels, squeeze=False)[0]
        for axes, choice in zip(every, chart["choices"], strict=False):
            _draw_choice(axes, choice)
        image = shade_scores(every[-1], chart["scores"], _PANEL - 0.7)
        every[-1].set_title("Your score in %")
        figure.colorbar(
            image,
            every[-1].inset_axes((0.1, -0.19, 0.8, 0.03)),
            orientation="horizontal",
            ticks=[0, 0.5, 1],
        ).set_ticklabels(["you lose", "even", "you win"])
        for axes in every:
            _frame(axes, chart)

    held = f" ({', '.join(chart['held'])})" if chart["held"] else ""
    title = "\n".join([found.title + held, *map(str, rules_line(found))])
    return Plot(title, (_PANEL * panels, _PANEL + 0.6 + 0.2 * key_lines), draw)


def _draw_choice(axes: Axes, choice: Picks) -> None:
    from matplotlib.colors import to_rgb
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    fills = [*FILLS, *[RARE] * len(choice["moves"])][: len(choice["moves"])]
    picks, names = choice["picks"], choice["labels"]
    marks = choice["moves"]
    if max(map(len, marks)) > 4:
        marks = [letters(n) for n in range(len(marks))]
        names = [f"{mark}: {name}" for mark, name in zip(marks, names, strict=True)]
    colours = np.array([to_rgb(fill) for fill in fills])
    axes.imshow(colours[picks], aspect="auto", interpolation="nearest")
    write_cells(axes, np.array(marks)[picks], np.zeros(picks.shape, bool), _PANEL - 0.7)
    down, across = np.nonzero(picks[:, 1:] != picks[:, :-1])
    axes.vlines(across + 0.5, down - 0.5, down + 0.5, color="0.2", linewidth=0.7)
    down, across = np.nonzero(picks[1:] != picks[:-1])
    axes.hlines(down + 0.5, across - 0.5, across + 0.5, color="0.2", linewidth=0.7)

    keys: list[Patch | Line2D] = [
        Patch(facecolor=fill, edgecolor="0.2") for fill in fills[:_LISTED]
    ]
    names = [short(name, 30) for name in names[:_LISTED]]
    if choice["mixed"].any():
        down, across = np.nonzero(choice["mixed"])
        dot = min(2.5, 60 / max(picks.shape))
        axes.plot(across, down + 0.36, "o", color="black", markersize=dot, markeredgewidth=0)
        keys.append(Line2D([], [], marker="o", color="black", markersize=3, linestyle=""))
        names.append("mix; the likeliest is shown")
    keys.append(Patch(facecolor="none", edgecolor="black", linewidth=2))
    axes.legend(
        keys, [*names, "now"], ncols=2, fontsize=9, loc="upper center", bbox_to_anchor=(0.5, -0.12)
    )
    title = f"Best {choice['asks']}"
    axes.set_title(f"{title}, when your foe shows his best" if choice["sees"] else title)


def _frame(axes: Axes, chart: Map) -> None:
    from matplotlib.patches import Rectangle

    for axis, gauge in ((axes.xaxis, chart["across"]), (axes.yaxis, chart["down"])):
        count = len(gauge["readings"])
        step = next(step for step in (1, 2, 5, 10, 20, 50, count) if count <= 12 * step)
        ticks = [n for n, reading in enumerate(gauge["readings"]) if reading % step == 0]
        axis.set_ticks(ticks, [str(gauge["readings"][n]) for n in ticks])
        axis.set_label_text(gauge["label"][:1].upper() + gauge["label"][1:])
    axes.set(xlim=(-0.5, len(chart["across"]["readings"]) - 0.5))
    axes.set(ylim=(-0.5, len(chart["down"]["readings"]) - 0.5))
    corner = chart["across"]["now"] - 0.5, chart["down"]["now"] - 0.5
    for colour, width in (("white", 4), ("black", 2)):
        box = Rectangle(corner, 1, 1, fill=False, edgecolor=colour, linewidth=width, zorder=2.9)
        axes.add_patch(box).set_clip_on(False)

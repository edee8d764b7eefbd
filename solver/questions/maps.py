"""A solved contest laid out over its two main gauges, such as both fighters' wounds."""

from typing import TypedDict

import numpy as np

from payoffs.contest.contest import Bools, Contest, Floats, Ints, Side
from solver.fights.advice import ways
from solver.fights.matchup import Matchup


class Axis(TypedDict):
    """One gauge, along a side of the map."""

    label: str
    readings: list[int]
    now: int  # the place of the start's reading


class Picks(TypedDict):
    """What YOU picks most often at each [down, across]."""

    asks: str  # "maneuver", "blow"
    sees: bool  # if so, this is his reply to the foe's best
    moves: list[str]  # the most widespread first
    labels: list[str]
    picks: Ints  # places in `moves`
    mixed: Bools


class Map(TypedDict):
    """The score and the best move over two gauges. The others stay nearest to the start."""

    down: Axis
    across: Axis
    scores: Floats
    choices: list[Picks]  # one for each way that a coin can fall
    held: list[str]  # the other gauges that do not read 0: "turn 3"


def map_of(matchup: Matchup) -> Map:
    """The map round the position in which a matchup starts."""
    solved, contest, start = matchup.solved, matchup.contest, matchup.contest.start
    keys = main_gauges(contest)
    axes, places = [], []
    for key in keys:
        gauge = contest.board_gauges[key]
        readings, place = np.unique(gauge.readings, return_inverse=True)
        axes.append(
            Axis(label=gauge.label, readings=readings.tolist(), now=int(place[start.board]))
        )
        places.append(place)
    shape = len(axes[0]["readings"]), len(axes[1]["readings"])
    nearest_first = np.argsort(contest.distances(but=keys), kind="stable")
    cells = np.ravel_multi_index(places, shape)[nearest_first]
    boards = nearest_first[np.unique(cells, return_index=True)[1]]

    choices = []
    for way in ways(contest, start):
        phase = way.position.phase
        turn, options = contest.turns[phase], contest.options(Side.YOU, phase)
        if turn.asks[Side.YOU]:
            mixes = solved.strategy(Side.YOU).choices(phase, boards).mixes
            used, picks, counts = np.unique(
                mixes.argmax(1), return_inverse=True, return_counts=True
            )
            order = np.argsort(-counts, kind="stable")
            choices.append(
                Picks(
                    asks=turn.asks[Side.YOU],
                    sees=turn.sees is Side.YOU,
                    moves=[str(options[n]) for n in used[order]],
                    labels=[matchup.referee.moves[Side.YOU].label(options[n]) for n in used[order]],
                    picks=np.argsort(order)[picks].astype(np.int32).reshape(shape),
                    mixed=(np.count_nonzero(mixes, axis=1) > 1).reshape(shape),
                )
            )
    held = [
        contest.gauges[key].phrase(reading)
        for key, reading in contest.readings(start).items()
        if reading and key not in keys
    ]
    scores = solved.values[boards, start.phase].reshape(shape)
    return Map(down=axes[0], across=axes[1], scores=scores, choices=choices, held=held)


def main_gauges(contest: Contest) -> list[str]:
    """A gauge that each side has, or else the last two: the clock is listed first."""
    keys = list(contest.board_gauges)
    paired = ([key, f"foe_{key}"] for key in keys if f"foe_{key}" in keys)
    return next(paired, keys[:-3:-1])

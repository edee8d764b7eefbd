"""Perfect play at many positions, in tables small enough for a phone to carry."""

from typing import NamedTuple, cast

import numpy as np

from payoffs.contest.contest import Floats, Ints, Side
from solver.cards.lines import FACES, Play, ordered
from solver.cards.parts import Parts
from solver.engine.arrays import Indices
from solver.engine.backward_induction import Solved
from solver.fights.advice import as_mix
from solver.fights.dice_ranges import rolling
from solver.fights.solution import perfect_odds
from solver.progress import progress
from solver.questions.maps import main_gauges

_MOST_CELLS = 10**8  # of all the matrices to be solved
_MOST_ENTRIES = 3 * 10**6  # moves and replies to be kept


class PhasePicks(NamedTuple):
    """His play in one phase, on the kept boards from the `first` on."""

    first: int
    plays: Ints  # places in `Atlas.plays`
    replies: Ints  # [the foe's option, board]: his move; empty unless he has the look


class Atlas(NamedTuple):
    """A contest too large to keep whole keeps its likeliest boards."""

    boards: Indices
    plays: list[Play]  # each rounded to the dice
    phases: list[PhasePicks]


def atlas_of(solved: Solved, most_boards: int | None = None) -> Atlas:
    contest, parts = solved.contest, Parts(solved.contest)
    kept = _kept_boards(solved, parts, most_boards or contest.boards)
    plays: dict[Play, int] = {}
    phases = []
    with progress("Mapping the best play", contest.phases) as advance:
        for phase, turn in enumerate(contest.turns):
            places = np.flatnonzero(np.isin(kept, contest.boards_with(phase)))
            if not turn.asks[Side.YOU]:
                places = places[:0]
            first, size = (int(places[0]), int(np.ptp(places)) + 1) if len(places) else (0, 0)
            shown = len(turn.columns) * (turn.sees is Side.YOU)
            picks = PhasePicks(first, np.zeros(size, np.int32), np.zeros((shown, size), np.int32))
            if size:
                choices = solved.strategy(Side.YOU).choices(phase, kept[places])
                seen: dict[bytes, int] = {}
                for place, mix in zip(places - first, choices.mixes, strict=True):
                    if (key := mix.tobytes()) not in seen:
                        seen[key] = plays.setdefault(_rolled(turn.rows, mix), len(plays))
                    picks.plays[place] = seen[key]
                if shown:
                    picks.replies[:, places - first] = turn.rows[choices.replies.T]
            phases.append(picks)
            advance(1)
    return Atlas(kept, list(plays), phases)


def _rolled(moves: Ints, mix: Floats) -> Play:
    counts = rolling(as_mix(moves.tolist(), mix)).counts
    each = FACES // sum(counts.values())
    return ordered({cast(int, move): count * each for move, count in counts.items()})


def _kept_boards(solved: Solved, parts: Parts, most: int) -> Indices:
    contest = solved.contest
    cells = np.array([turn.cells.size for turn in contest.turns])
    entries = np.array([1 + len(t.columns) * (t.sees is Side.YOU) for t in contest.turns])
    shares = np.maximum(
        [cells[phases].sum() / _MOST_CELLS for phases in parts.phases],
        [entries[phases].sum() / _MOST_ENTRIES for phases in parts.phases],
    )[parts.of_board]
    if contest.boards <= most and shares.sum() <= 1:
        return np.arange(contest.boards)
    odds = perfect_odds(solved)
    visits = np.bincount(odds.positions[0], odds.visits, contest.boards)
    likeliest = np.lexsort((contest.distances(but=main_gauges(contest)), -visits))[:most]
    return np.sort(likeliest[: max(1, int(np.cumsum(shares[likeliest]).searchsorted(1)))])

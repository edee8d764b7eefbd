"""The NPC's play at many positions, rounded to the dice, in tables small enough for a phone."""

from collections.abc import Hashable
from typing import Any, NamedTuple, cast

import numpy as np

from payoffs.contest.contest import Contest, Floats, Ints, Part, Side
from solver.engine.backward_induction import Solved
from solver.fights.advice import as_mix
from solver.fights.dice_ranges import Rolling, apportion, rolling
from solver.fights.solution import perfect_odds
from solver.progress import progress
from solver.questions.maps import main_gauges

_MOST_CELLS = 10**8  # of all the matrices to be solved


class Play(NamedTuple):
    """A mix as it is rolled. Moves are places in the contest's, the likeliest first."""

    die: str  # "d6" or "d66"
    moves: tuple[int, ...]
    faces: tuple[int, ...]  # how many each move has
    ranges: tuple[str, ...]  # and which: "1-4"

    @staticmethod
    def of(rolled: Rolling) -> "Play":
        moves = cast(tuple[int, ...], tuple(rolled.counts))
        return Play(rolled.die, moves, (*rolled.counts.values(),), (*rolled.ranges.values(),))


class BestPlay(NamedTuple):
    """Each phase has the place of its first board among `boards`, and its picks from there on.

    With the look, picks are [the foe's option, board]: the NPC's reply. Otherwise they are
    [0, board]: a place in `plays`.
    """

    boards: Ints  # those that are kept, rising
    plays: list[Play]
    phases: list[tuple[int, Ints]]


def numbered(known: dict[Any, int], value: Hashable) -> int:
    """A value's number among those `known`, to which a new one is added."""
    return known.setdefault(value, len(known))


def parts_of(contest: Contest) -> tuple[Part, ...]:
    """Waves and brawls have a part for each set of fighters who stand. A duel is one part."""
    return contest.parts or (Part(range(contest.boards), range(contest.phases)),)


def card_play(mix: Floats) -> Play:
    """A card's mix over all the contest's moves, on the very faces that the card gives it."""
    moves = sorted(np.flatnonzero(mix).tolist(), key=lambda move: -mix[move])
    faces = apportion(mix[moves].tolist(), 36)
    die = "d66"
    if all(count % 6 == 0 for count in faces):
        die, faces = "d6", [count // 6 for count in faces]
    return Play.of(Rolling(die, {move: n for move, n in zip(moves, faces, strict=True) if n}))


def best_play(solved: Solved, most_boards: int | None = None) -> BestPlay:
    """Perfect play on every board, or on the likeliest where there are too many."""
    contest, strategy = solved.contest, solved.strategy(Side.YOU)
    kept = _kept_boards(solved, most_boards or contest.boards)
    plays: dict[Play, int] = {}
    phases = []
    with progress("Mapping the best play", contest.phases) as advance:
        for phase, turn in enumerate(contest.turns):
            advance(1)
            places = np.flatnonzero(np.isin(kept, contest.boards_with(phase)))
            if not (turn.asks[Side.YOU] and places.size):
                phases.append((0, np.zeros(0, np.int32)))
                continue
            choices = strategy.choices(phase, kept[places].astype(np.int64))
            if turn.sees is Side.YOU:
                found = turn.rows[choices.replies.T]
            else:
                mixes, which = np.unique(choices.mixes, axis=0, return_inverse=True)
                rolled = (rolling(as_mix(turn.rows.tolist(), mix)) for mix in mixes)
                numbers = np.array([numbered(plays, Play.of(each)) for each in rolled])
                found = numbers[which.reshape(1, -1)]
            picks = np.zeros((len(found), places[-1] - places[0] + 1), np.int32)
            picks[:, places - places[0]] = found
            phases.append((int(places[0]), picks))
    return BestPlay(kept, list(plays), phases)


def _kept_boards(solved: Solved, most: int) -> Ints:
    """All the boards, or as many of the likeliest as there is room and time for."""
    contest = solved.contest
    cells = np.zeros(contest.boards)
    for part in parts_of(contest):
        cells[part.boards] = sum(contest.turns[phase].cells.size for phase in part.phases)
    if contest.boards <= most and cells.sum() <= _MOST_CELLS:
        return np.arange(contest.boards, dtype=np.int32)
    odds = perfect_odds(solved)
    visits = np.bincount(odds.positions[0], odds.visits, contest.boards)
    likeliest = np.lexsort((contest.distances(but=main_gauges(contest)), -visits))[:most]
    affordable = max(1, int(np.cumsum(cells[likeliest]).searchsorted(_MOST_CELLS)))
    return np.sort(likeliest[:affordable]).astype(np.int32)

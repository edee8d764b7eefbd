"""The NPC's play at many positions, rounded to the dice, in tables small enough for a phone."""

from collections.abc import Hashable
from typing import Any, NamedTuple, cast

import numpy as np

from payoffs.contest.contest import Contest, Floats, Ints, Part, Side, Turn
from solver.engine.backward_induction import Solved
from solver.engine.strategy import Choices
from solver.fights.advice import as_mix
from solver.fights.dice_ranges import Rolling, apportion, rolling
from solver.fights.matchup import perfect_odds
from solver.progress import progress
from solver.questions.maps import main_gauges

_MOST_CELLS = 10**8  # of all the matrices to be solved
_PHASES_AT_ONCE = 32  # they share much of the work, but their mixes take room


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
    phases = [(0, np.zeros(0, np.int32))] * contest.phases
    places = {
        phase: own
        for phase, turn in enumerate(contest.turns)
        if turn.asks[Side.YOU]
        and (own := np.flatnonzero(np.isin(kept, contest.boards_with(phase)))).size
    }
    asked = [(phase, kept[own].astype(np.int64)) for phase, own in places.items()]
    with progress("Mapping the best play", len(asked)) as advance:
        for first in range(0, len(asked), _PHASES_AT_ONCE):
            some = asked[first : first + _PHASES_AT_ONCE]
            for (phase, _), choices in zip(some, strategy.all_choices(some), strict=True):
                found, own = _picks(contest.turns[phase], choices, plays), places[phase]
                picks = np.zeros((len(found), own[-1] - own[0] + 1), np.int32)
                picks[:, own - own[0]] = found
                phases[phase] = int(own[0]), picks
            advance(len(some))
    return BestPlay(kept, list(plays), phases)


def _picks(turn: Turn, choices: Choices, plays: dict[Play, int]) -> Ints:
    """One phase's picks, as a BestPlay has them. Any new mix is added to `plays`."""
    if turn.sees is Side.YOU:
        return turn.rows[choices.replies.T]
    known: dict[bytes, int] = {}
    for mix in choices.mixes:
        if mix.tobytes() not in known:
            play = Play.of(rolling(as_mix(turn.rows.tolist(), mix)))
            known[mix.tobytes()] = numbered(plays, play)
    return np.array([[known[mix.tobytes()] for mix in choices.mixes]], np.int32)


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

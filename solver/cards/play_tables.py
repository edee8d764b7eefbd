"""The NPC's play at many positions, rounded to the dice, in tables small enough for a phone."""

from typing import NamedTuple, cast

import numpy as np

from payoffs.contest.contest import Floats, Ints, Side
from solver.cards.parts import Parts
from solver.engine.arrays import Indices
from solver.engine.backward_induction import Solved
from solver.fights.advice import as_mix
from solver.fights.dice_ranges import Rolling, apportion, rolling
from solver.fights.solution import perfect_odds
from solver.progress import progress
from solver.questions.maps import main_gauges

_MOST_CELLS = 10**8  # of all the matrices to be solved
_MOST_ENTRIES = 3 * 10**6  # moves and replies to be kept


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


class PhasePlay(NamedTuple):
    """His play in one phase, on the kept boards from the `first` on."""

    first: int
    plays: Ints  # places in `BestPlay.plays`; empty if he has the look
    replies: Ints  # [the foe's option, board]: his move; empty unless he has the look


class BestPlay(NamedTuple):
    boards: Indices  # those that are kept, rising
    plays: list[Play]
    phases: list[PhasePlay]


def card_play(mix: Floats) -> Play:
    """A card's mix over all the contest's moves, on the very faces that the card gives it."""
    moves = sorted(np.flatnonzero(mix).tolist(), key=lambda move: -mix[move])
    faces = apportion(mix[moves].tolist(), 36)
    die = "d66"
    if all(count % 6 == 0 for count in faces):
        die, faces = "d6", [count // 6 for count in faces]
    return Play.of(Rolling(die, {move: n for move, n in zip(moves, faces, strict=True) if n}))


def best_play(solved: Solved, most_boards: int) -> BestPlay:
    """Perfect play on every board, or on the likeliest where there are too many."""
    contest, strategy = solved.contest, solved.strategy(Side.YOU)
    kept = _kept_boards(solved, most_boards)
    plays: dict[Play, int] = {}
    phases = []
    nothing = np.zeros(0, np.int32)
    with progress("Mapping the best play", contest.phases) as advance:
        for phase, turn in enumerate(contest.turns):
            advance(1)
            places = np.flatnonzero(np.isin(kept, contest.boards_with(phase)))
            if not (turn.asks[Side.YOU] and places.size):
                phases.append(PhasePlay(0, nothing, nothing))
                continue
            first, size = int(places[0]), int(places[-1] - places[0]) + 1
            choices = strategy.choices(phase, kept[places])
            if turn.sees is Side.YOU:
                replies = np.zeros((len(turn.columns), size), np.int32)
                replies[:, places - first] = turn.rows[choices.replies.T]
                phases.append(PhasePlay(first, nothing, replies))
            else:
                picks = np.zeros(size, np.int32)
                picks[places - first] = _numbered(turn.rows, choices.mixes, plays)
                phases.append(PhasePlay(first, picks, nothing))
    return BestPlay(kept, list(plays), phases)


def _numbered(moves: Ints, mixes: Floats, plays: dict[Play, int]) -> list[int]:
    """The number of each mix among `plays`, to which any new one is added."""
    known: dict[bytes, int] = {}
    for mix in mixes:
        if mix.tobytes() not in known:
            play = Play.of(rolling(as_mix(moves.tolist(), mix)))
            known[mix.tobytes()] = plays.setdefault(play, len(plays))
    return [known[mix.tobytes()] for mix in mixes]


def _kept_boards(solved: Solved, most: int) -> Indices:
    """All the boards, or as many of the likeliest as there is room and time for."""
    contest, parts = solved.contest, Parts(solved.contest)
    cells = np.array([turn.cells.size for turn in contest.turns])
    entries = np.array([len(t.columns) if t.sees is Side.YOU else 1 for t in contest.turns])
    # What share of the time or of the room each board takes.
    shares = np.maximum(
        [cells[phases].sum() / _MOST_CELLS for phases in parts.phases],
        [entries[phases].sum() / _MOST_ENTRIES for phases in parts.phases],
    )[parts.of_board]
    if contest.boards <= most and shares.sum() <= 1:
        return np.arange(contest.boards)
    odds = perfect_odds(solved)
    visits = np.bincount(odds.positions[0], odds.visits, contest.boards)
    likeliest = np.lexsort((contest.distances(but=main_gauges(contest)), -visits))[:most]
    affordable = max(1, int(np.cumsum(shares[likeliest]).searchsorted(1)))
    return np.sort(likeliest[:affordable])

"""Search for few changes to a style after which each of its moves has a use."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats, Move, Side
from payoffs.system.design import Revision
from payoffs.system.referee import Referee
from payoffs.text.errors import SizeupError
from solver.design.lab import Lab, Match
from solver.design.verdicts import THRESHOLD, Use, over_foes, usefulness
from solver.engine.backward_induction import Solved
from solver.engine.reach import reachable
from solver.matrix.tie_rule import TIE

REGULAR = 0.03
"""The share of turns from which a move is in regular play."""
REGULARS = 5
"""By default, how many moves should be in regular play, in a style of twice as many."""
USE_SOLVES = 8
"""About how many solves it takes to find the useful moves."""

_NEW_MOVES = (16, 48, None)  # for each trap, that are screened at once: a few, more, then all
_ADDITIONS = 4  # that may fail before giving up
_ROUNDS = 12
_MOST_DROPPED = 1 / 3  # of a style: more would gut it
_SCREEN_CELLS = 4_000_000  # that are kept, for each foe
_SCREEN_MARGIN = 2 * THRESHOLD  # a move's worth shrinks once the foe allows for it
_NO_USE = Use(False, 0.0)


@dataclass(frozen=True)
class Draft:
    """The style after some changes, solved against each foe."""

    changes: Mapping[str, Revision]  # by the move's name
    lab: Lab
    matches: Sequence[Match]
    referees: Sequence[Referee]
    names: Mapping[str, Move]
    scores: Sequence[float]
    uses: Mapping[Move, Use]

    @property
    def traps(self) -> list[str]:
        """The names with no use. A move that he never gets to play is locked, and no trap."""
        played = {name: move for name, move in self.names.items() if move in self.uses}
        return [name for name, move in played.items() if not self.uses[move].useful]

    @property
    def regulars(self) -> int:
        return sum(map(self.is_regular, set(self.names.values())))

    def is_regular(self, move: Move) -> bool:
        use = self.uses.get(move, _NO_USE)
        return use.useful and use.share >= REGULAR

    @property
    def doubles(self) -> int:
        """How many names are for a move that has a name already."""
        return len(self.names) - len(set(self.names.values()))


class StyleSearch:
    """A greedy search. Each step takes a Draft and gives one that is no worse.

    It leaves the names in `keep` alone, moves his score against any foe by at most `shift`, and
    tries to have so many `regulars`.
    """

    def __init__(
        self,
        lab: Lab,
        matches: Sequence[Match],
        keep: Collection[str],
        shift: float,
        regulars: int | None,
    ) -> None:
        self._lab, self._matches, self._keep, self._shift = lab, matches, keep, shift
        self._solved: dict[object, tuple[list[float], dict[Move, Use]]] = {}
        self._tried: set[tuple[str, str]] = set()  # a name and what it became; "" for an addition
        self.held_back = False  # some change would have helped, but for moving the score too far
        self.first = self._draft({})
        self._revisions = cache(partial(lab.design.revisions, self.first.referees))
        usual = REGULARS if len(self.first.names) >= 2 * REGULARS else 1
        self._regulars = usual if regulars is None else regulars

    def mended(self) -> Draft:
        """The style with its traps changed, and moves added. Nothing is dropped yet."""
        return self._completed(self._revised(self.first))

    def finished(self, draft: Draft, may_drop: bool) -> Draft:
        """Drop the traps that are left, if it may. Then undo each change that is now needless."""
        if may_drop and self.changeable(draft):
            draft = self._trimmed(draft)
        if sum(change.alters for change in draft.changes.values()) > 1:
            for name in list(draft.changes):
                fewer = self._attempt({n: c for n, c in draft.changes.items() if n != name})
                if fewer and self._faults(fewer) <= self._faults(draft) and self._near(fewer):
                    draft = fewer
        return draft

    def changeable(self, draft: Draft) -> list[str]:
        """The traps that may be changed."""
        return [name for name in draft.traps if name in self.first.names and name not in self._keep]

    def _revised(self, draft: Draft) -> Draft:
        """Change the traps. Changes that fail together are tried one by one."""
        limits = list(_NEW_MOVES)
        for _ in range(_ROUNDS):
            while limits and not (picks := self._picks(draft, limits[0])):
                del limits[0]
            if not limits:
                break
            self._tried.update((pick.name, pick.after) for pick in picks)
            before, draft = draft, self._better(draft, picks)
            if draft is before and len(picks) > 1:
                for pick in picks:
                    draft = self._better(draft, [pick])
        return draft

    def _completed(self, draft: Draft) -> Draft:
        """Add the most played moves that he lacks, to give a trap a use or to gain regulars."""
        failures, free = 0, dict[Move, Use]()
        while failures < _ADDITIONS and (draft.traps or self._short(draft)):
            taken = _taken(draft.referees[0], draft.uses)
            options = [
                each
                for each in draft.lab.design.revisions(draft.referees, None)
                if each.move not in taken and ("", each.after) not in self._tried
                if each.alters or self._short(draft)  # a mere name cannot cure a trap
            ]
            if not free and any(each.alters and each.move not in draft.uses for each in options):
                found = draft.lab.study("Finding new moves", free_uses, draft.matches, USE_SOLVES)
                free = over_foes(found)
            shares = {move: use.share for move, use in {**free, **draft.uses}.items() if use.useful}
            regular = [each for each in options if shares.get(each.move, 0) >= REGULAR]
            if not regular:
                break
            best = max(regular, key=lambda each: shares[each.move])
            self._tried.add(("", best.after))
            before, draft = draft, self._better(draft, [best])
            if draft is before:
                failures += 1
        return draft

    def _trimmed(self, draft: Draft) -> Draft:
        """Drop the traps that are left, unless they are so many that it would gut the style."""
        names = self.changeable(draft)
        if len(names) > max(1, _MOST_DROPPED * len(self.first.names)):
            return draft
        drops = [each for name in names for each in self._revisions(name) if each.kind == "drop"]
        if (together := self._better(draft, drops)) is not draft:
            return together
        for drop in drops:
            if drop.name in draft.traps:
                draft = self._better(draft, [drop])
        return draft

    def _picks(self, draft: Draft, most_new: int | None) -> list[Revision]:
        """A promising change for each trap that has one. `most_new` limits its unplayed moves."""
        options: dict[str, list[Revision]] = {}
        new: list[Revision] = []
        for name in self.changeable(draft):
            own = [
                each
                for each in self._revisions(name)
                if each.kind != "drop" and (name, each.after) not in self._tried
            ]
            nearest = [each for each in own if each.move not in draft.uses][:most_new]
            open_moves = {*draft.uses, *(each.move for each in nearest)}
            options[name] = [each for each in own if each.move in open_moves]
            new += nearest
        screen = cache(partial(_Screen, draft, new))  # it takes a solve, and may not be needed
        lacking = self._short(draft)

        def adds_a_regular(change: Revision) -> bool:
            nonlocal lacking
            if wanted := lacking > 0 and draft.is_regular(change.move):
                lacking -= 1
            return wanted

        def promising(change: Revision) -> bool:
            if change.move in draft.uses:
                return draft.uses[change.move].useful
            return screen().accept(draft.names[change.name], change.move)

        # Where too few are in regular play, a new split can mend that too, and spare an addition.
        taken = _taken(draft.referees[0], draft.uses)
        picks = _assign(options, taken, adds_a_regular)
        for pick in picks:
            del options[pick.name]
            taken.add(pick.move)
        return picks + _assign(options, taken, promising)

    def _short(self, draft: Draft) -> int:
        """How many more should be in regular play."""
        return max(0, self._regulars - draft.regulars)

    def _faults(self, draft: Draft) -> tuple[int, int]:
        return len(draft.traps), self._short(draft)

    def _near(self, draft: Draft) -> bool:
        """Whether his scores are within the shift."""
        moved = (abs(a - b) for a, b in zip(draft.scores, self.first.scores, strict=True))
        return max(moved) <= self._shift + TIE

    def _better(self, draft: Draft, changes: Iterable[Revision]) -> Draft:
        """The draft with the changes if they help, and else as it is."""
        changed = self._attempt({**draft.changes, **{change.name: change for change in changes}})
        if not changed or self._faults(changed) >= self._faults(draft):
            return draft
        if not self._near(changed):
            self.held_back = True
            return draft
        return changed

    def _attempt(self, changes: Mapping[str, Revision]) -> Draft | None:
        """The draft with just these changes, if it can be played and doubles no more names."""
        try:
            draft = self._draft(changes)
        except SizeupError:  # someone is left with nothing to play, or it has grown too large
            return None
        return draft if draft.doubles <= self.first.doubles else None

    def _draft(self, changes: Mapping[str, Revision]) -> Draft:
        lab = self._lab.edited(edit for change in changes.values() for edit in change.edits)
        matches = [Match(*map(lab.design.adopted, match)) for match in self._matches]
        referees = list(map(lab.referee, matches))
        # New names for the same moves leave the contest as it was.
        key = frozenset((name, change.after) for name, change in changes.items() if change.alters)
        if key not in self._solved:
            found = lab.study("Trying the style", _score_and_uses, matches, USE_SOLVES)
            self._solved[key] = [score for score, _ in found], over_foes([u for _, u in found])
        names = lab.design.style(referees[0]).moves
        return Draft(changes, lab, matches, referees, names, *self._solved[key])


def _score_and_uses(lab: Lab, match: Match) -> tuple[float, dict[Move, Use]]:
    solved = lab.solved(match)
    return solved.score, usefulness(solved)


def free_uses(lab: Lab, match: Match) -> dict[Move, Use]:
    """The use of every move that he could play if he were not kept to his style."""
    return usefulness(lab.solve(lab.referee(match).unrestricted(Side.YOU).contest()))


def count_places(lab: Lab, matches: Sequence[Match], uses: Mapping[Move, Use]) -> tuple[int, int]:
    """How many of his named moves could each become a useful one, and how many he has."""
    referees = list(map(lab.referee, matches))
    names, useful = lab.design.style(referees[0]).moves, {m for m in uses if uses[m].useful}
    options = {
        name: lab.design.revisions(referees, name) for name in names if names[name] not in useful
    }
    placed = _assign(options, _taken(referees[0], uses), lambda change: change.move in useful)
    return len(names) - len(options) + len(placed), len(names)


def _taken(referee: Referee, uses: Mapping[Move, Use]) -> set[Move]:
    """The moves that have a name, and their twins."""
    named = {each.move for each in referee.moves[Side.YOU].named()}
    return named.union(*(uses[move].twins for move in named if move in uses))


def _assign(
    options: Mapping[str, Sequence[Revision]],
    taken: Collection[Move],
    fits: Callable[[Revision], bool],
) -> list[Revision]:
    """A change that fits for as many names as can have one, with no two to the same move.

    A name with more options waits for those with fewer, since it may find a place elsewhere.
    """

    def order(change: Revision) -> tuple[int, bool, int]:
        return len(options[change.name]), change.kind == "effect", change.size

    found: dict[str, Revision] = {}
    taken = set(taken)
    for change in sorted((change for own in options.values() for change in own), key=order):
        if change.name not in found and change.move not in taken and fits(change):
            found[change.name] = change
            taken.add(change.move)
    return list(found.values())


class _Stack(NamedTuple):
    """Some positions that offer the same moves."""

    rows: dict[Move, int]
    matrices: Floats  # unless YOU sees, each row has been cut down to its worst case


class _Screen:
    """Judges many new moves with one solve, by what each is worth if it is played just once.

    It only proposes: the foe does not yet fear the move, and only some positions are looked at.
    """

    def __init__(self, draft: Draft, revisions: Sequence[Revision]) -> None:
        lab, uses = draft.lab, draft.uses
        trials = (lab.design.trial(referee, revisions) for referee in draft.referees)
        self._stacks = [stack for trial in trials for stack in _stacks(lab, trial, uses)]
        self._playing = {use.twins[0] for use in uses.values()}
        worths = self._worths(self._playing)
        self._useful = {m for m, worth in worths.items() if uses[m].useful and worth >= THRESHOLD}

    def accept(self, old: Move, new: Move) -> bool:
        """Put a new move in place of an old, if it has a use and leaves the others theirs."""
        playing = self._playing - {old} | {new}
        if self._worths(playing, new).get(new, 0) < _SCREEN_MARGIN:
            return False
        worths = self._worths(playing)
        if any(worths.get(move, 0) < THRESHOLD for move in self._useful):
            return False
        self._playing, self._useful = playing, self._useful | {new}
        return True

    def _worths(self, playing: set[Move], only: Move = None) -> dict[Move, float]:
        """The most that going without each move costs, unmixed. `only` skips stacks without it."""
        found: dict[Move, float] = {}
        for rows, matrices in self._stacks:
            moves = [move for move in rows if move in playing]
            if len(moves) < 2 or (only is not None and only not in rows):
                continue
            own = matrices[:, [rows[move] for move in moves]]
            second, best = np.moveaxis(np.partition(own, -2, axis=1)[:, -2:], 1, 0)
            # [board, row, column]: his best against each column, with that row barred.
            without = np.where(own == best[:, None], second[:, None], best[:, None])
            costs = best.min(axis=1)[:, None] - without.min(axis=2)
            for move, cost in zip(moves, costs.max(axis=0), strict=True):
                found[move] = max(found.get(move, 0), cost)
        return found


def _stacks(lab: Lab, trial: Referee, playable: Collection[Move]) -> list[_Stack]:
    """A seeded sample of the trial's matrices, with only the playable moves in later turns."""
    contest = trial.contest()
    now = lab.solve(contest.narrowed(Side.YOU, lambda move, _: move in playable))
    solved, reached = Solved(contest, now.flat, now.gap, now.engine), reachable(now.contest)
    asked = [n for n, turn in enumerate(contest.turns) if turn.asks[0] and reached[:, n].any()]
    most = max(1, _SCREEN_CELLS // sum(contest.turns[phase].cells.size for phase in asked))
    alike: dict[tuple[tuple[Move, ...], int], list[Floats]] = {}
    for phase in asked:
        boards = np.random.default_rng(phase).permutation(np.flatnonzero(reached[:, phase]))
        matrices = solved.matrices(phase, np.sort(boards[:most]))
        if contest.turns[phase].sees is not Side.YOU:
            matrices = matrices.min(axis=2, keepdims=True)
        shape = tuple(contest.options(Side.YOU, phase)), matrices.shape[2]
        alike.setdefault(shape, []).append(matrices)
    return [
        _Stack({move: row for row, move in enumerate(moves)}, np.concatenate(some))
        for (moves, _), some in alike.items()
    ]

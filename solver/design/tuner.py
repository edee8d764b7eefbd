"""Search for few changes to a style after which each of its moves has a use."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import inf

from payoffs.contest.contest import Move
from payoffs.system.design import Revision
from payoffs.system.referee import Combatant, Referee
from payoffs.text.errors import SizeupError
from solver.design.lab import Lab
from solver.design.outlook import Outlook
from solver.design.room import free_uses, place, taken_moves
from solver.design.usefulness import Use, kindest, usefulness
from solver.fights.advice import TIE
from solver.pool import run_all
from solver.progress import progress
from solver.rosters.scores import Pair

REGULAR = 0.03
"""The share of turns from which a move is in regular play."""

_REACH = (16, 48, inf)  # untried changes to each move that are weighed at once
_ADDITIONS = 4  # that are tried before giving up
_ROUNDS = 12


@dataclass(frozen=True)
class Draft:
    """The style after some changes, solved against each foe."""

    changes: Mapping[str, Revision]  # by the move's name
    lab: Lab
    referees: Sequence[Referee]
    names: Mapping[str, Move]
    scores: Sequence[float]
    uses: Mapping[Move, Use]

    @property
    def traps(self) -> list[str]:
        """A move that he never gets the chance to play is locked, and no trap."""
        return [n for n, move in self.names.items() if not self.uses.get(move, (True,))[0]]

    @property
    def regulars(self) -> int:
        return sum(map(self.is_regular, set(self.names.values())))

    def is_regular(self, move: Move) -> bool:
        return move in self.uses and self.uses[move].useful and self.uses[move].share >= REGULAR


class Tuner:
    def __init__(
        self,
        lab: Lab,
        pairs: Sequence[Pair[Combatant]],
        keep: Collection[str],
        shift: float,
        regulars: int,
    ) -> None:
        self._lab, self._pairs, self._keep = lab, pairs, keep
        self._shift, self._regulars = shift, regulars
        self._solved: dict[object, tuple[list[float], dict[Move, Use]]] = {}
        self._tried: set[tuple[str, str]] = set()
        self.held_back = False  # some change would have helped, but for moving the score too far
        self.first = self._draft({})
        self._options = cache(partial(lab.design.editor.changes, self.first.referees))

    def tuned(self) -> Draft:
        draft = self.first
        steps = self._cured, self._completed, self._cut, self._pruned
        with progress("Tuning", len(steps)) as advance:
            for step in steps:
                draft = step(draft)
                advance(1)
        return draft

    def _cured(self, draft: Draft) -> Draft:
        """Change the traps. Changes that fail together are tried one by one."""
        reaches = list(_REACH)
        for _ in range(_ROUNDS):
            while reaches and not (picks := self._picks(draft, reaches[0])):
                del reaches[0]
            if not reaches:
                break
            self._tried.update((pick.name, pick.after) for pick in picks)
            before, draft = draft, self._better(draft, picks)
            for pick in picks if draft is before and len(picks) > 1 else ():
                draft = self._better(draft, [pick])
        return draft

    def _picks(self, draft: Draft, reach: float) -> list[Revision]:
        """A promising change for each trap that has one."""
        options: dict[str, list[Revision]] = {}
        for name in self._changeable(draft):
            own = [c for c in self._options(name) if (name, c.after) not in self._tried]
            beyond = [c.move for c in own if c.move not in draft.uses]
            beyond = beyond[int(min(reach, len(beyond))) :]
            options[name] = [change for change in own if change.move not in beyond]
        new = [c for own in options.values() for c in own if c.move not in draft.uses]
        outlook = cache(partial(Outlook, draft.lab, draft.referees, draft.uses, new))
        lacking = self._short(draft)

        def regular(change: Revision) -> bool:
            nonlocal lacking
            if wanted := lacking > 0 and draft.is_regular(change.move):
                lacking -= 1
            return wanted

        def promising(change: Revision) -> bool:
            if change.move in draft.uses:
                return draft.uses[change.move].useful
            return outlook().takes(draft.names[change.name], change.move)

        # Where too few are in regular play, a new split can mend that too, and spare an addition.
        taken = taken_moves(draft.referees[0], draft.uses)
        picks = place(options, taken, regular)
        rest = {name: own for name, own in options.items() if name not in {p.name for p in picks}}
        return picks + place(rest, taken | {pick.move for pick in picks}, promising)

    def _completed(self, draft: Draft) -> Draft:
        """Add the most played moves that the style lacks, where they give a trap a use or too few
        are in regular play."""
        failures, free = 0, None
        while failures < _ADDITIONS and (draft.traps or self._short(draft)):
            taken = taken_moves(draft.referees[0], draft.uses)
            options = [
                change
                for change in draft.lab.design.editor.additions(draft.referees[0])
                if change.move not in taken and ("", change.after) not in self._tried
                if change.alters or self._short(draft)
            ]
            if free is None and any(c.alters and c.move not in draft.uses for c in options):
                free = free_uses(draft.lab, draft.referees)
            uses = {**(free or {}), **draft.uses}
            best = max(options, key=lambda c: uses.get(c.move, (False, 0))[:2], default=None)
            if best is None or uses.get(best.move, (False, 0))[:2] < (True, REGULAR):
                break
            self._tried.add(("", best.after))
            before, draft = draft, self._better(draft, [best])
            failures += draft is before
        return draft

    def _cut(self, draft: Draft) -> Draft:
        """Drop the traps that are left, all at once if that will do."""
        editor, failed = self._lab.design.editor, set()
        while names := [name for name in self._changeable(draft) if name not in failed]:
            drops = [drop for n in names if (drop := editor.removal(self.first.referees[0], n))]
            if not drops:
                break
            before, draft = draft, self._better(draft, drops)
            if draft is before and (draft := self._better(draft, drops[:1])) is before:
                failed.add(drops[0].name)
        return draft

    def _pruned(self, draft: Draft) -> Draft:
        """Undo each change that the others have made needless."""
        if sum(change.alters for change in draft.changes.values()) > 1:
            for name in list(draft.changes):
                fewer = self._attempt({n: c for n, c in draft.changes.items() if n != name})
                if fewer and self._faults(fewer) <= self._faults(draft) and self._near(fewer):
                    draft = fewer
        return draft

    def _changeable(self, draft: Draft) -> list[str]:
        return [name for name in draft.traps if name in self.first.names and name not in self._keep]

    def _short(self, draft: Draft) -> int:
        """How many more should be in regular play."""
        return max(0, self._regulars - draft.regulars)

    def _faults(self, draft: Draft) -> tuple[int, int]:
        return len(draft.traps), self._short(draft)

    def _near(self, draft: Draft) -> bool:
        moved = (abs(a - b) for a, b in zip(draft.scores, self.first.scores, strict=True))
        return max(moved) <= self._shift + TIE

    def _better(self, draft: Draft, changes: Iterable[Revision]) -> Draft:
        """The draft with the changes if they help, and else as it is."""
        changed = self._attempt({**draft.changes, **{change.name: change for change in changes}})
        if not changed or self._faults(changed) >= self._faults(draft):
            return draft
        self.held_back |= not self._near(changed)
        return changed if self._near(changed) else draft

    def _attempt(self, changes: Mapping[str, Revision]) -> Draft | None:
        try:
            draft = self._draft(changes)
        except SizeupError:  # someone is left with nothing to play, or it has grown too large
            return None
        return draft if len(set(draft.names.values())) >= len(draft.names) - self._doubles else None

    @property
    def _doubles(self) -> int:
        """Names that share a move from the start. No change may add to them."""
        return len(self.first.names) - len(set(self.first.names.values()))

    def _draft(self, changes: Mapping[str, Revision]) -> Draft:
        lab = self._lab.edited(edit for change in changes.values() for edit in change.edits)
        editor = lab.design.editor
        pairs = [Pair(*map(editor.adopted, pair)) for pair in self._pairs]
        referees = list(map(lab.referee, pairs))
        # New names for the same moves leave the contest as it was.
        key = frozenset((name, change.after) for name, change in changes.items() if change.alters)
        if key not in self._solved:
            found = run_all("Trying the style", partial(_solve, lab), pairs)
            self._solved[key] = [score for score, _ in found], kindest(uses for _, uses in found)
        return Draft(changes, lab, referees, editor.names(referees[0]), *self._solved[key])


def _solve(lab: Lab, pair: Pair[Combatant]) -> tuple[float, dict[Move, Use]]:
    solved = lab.solve(lab.referee(pair).contest())
    return solved.score, usefulness(solved)

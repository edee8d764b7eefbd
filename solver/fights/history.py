"""A fight so far: who fights under which rules, and all that has happened."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

from payoffs.contest.contest import Ending, Move, Side
from payoffs.contest.dice import Dice, Given, Roll
from payoffs.game import Game, SideFields
from payoffs.system.referee import Referee
from payoffs.system.state import Played, State
from payoffs.text.errors import SizeupError


class Step(NamedTuple):
    """One turn, from the state in which it was played."""

    state: State
    moves: tuple[Move, Move]
    rolls: tuple[int | str, ...]  # a range, `3-13`, where only what came of it is known
    played: Played
    takes: tuple[str, str] = ("", "")  # how each split his damage, if he chose to

    @property
    def after(self) -> State:
        return self.played.state

    @property
    def ending(self) -> Ending | None:
        return self.played.ending


class Injury(NamedTuple):
    """Damage or healing from outside the rules."""

    kind: str  # damage or heal
    side: Side
    member: int  # from 1, where several stand together; else 0
    amount: str
    after: State
    ending: Ending | None


class Correction(NamedTuple):
    """A whole position that the GM has put in place of the one that the turns led to."""

    position: Mapping[str, object]
    after: State
    ending: None = None


Entry: TypeAlias = Step | Injury | Correction


@dataclass(frozen=True)
class History:
    game: Game
    fighters: tuple[SideFields, SideFields]
    position: Mapping[str, object]  # the options that describe its start
    seed: int
    referee: Referee
    start: State
    entries: tuple[Entry, ...] = ()

    @staticmethod
    def begin(
        game: Game,
        fighters: tuple[SideFields, SideFields],
        position: Mapping[str, object],
        seed: int | None = None,
    ) -> History:
        referee = game.referee(*map(game.side, fighters))
        seed = random.SystemRandom().randrange(10**9) if seed is None else seed
        return History(game, fighters, position, seed, referee, referee.state(position))

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(entry for entry in self.entries if isinstance(entry, Step))

    @property
    def state(self) -> State:
        return self.entries[-1].after if self.entries else self.start

    @property
    def ending(self) -> Ending | None:
        return self.entries[-1].ending if self.entries else None

    def chance(self, purpose: str) -> random.Random:
        """Luck for the coming turn. It depends on no earlier draw, so a pause changes nothing."""
        return random.Random(f"{self.seed} {len(self.steps)} {purpose}")

    def read(self, side: Side, text: str) -> Move:
        """A move that may be played now."""
        moves = self.referee.at(self.state).moves[side]
        moves.check(move := moves.read(text), self.state)
        return move

    def after(self, moves: tuple[Move, Move], dice: Dice, takes: Sequence[str] = ()) -> History:
        """The fight with one more turn of legal moves played."""
        rolls: list[int] = []

        def noted(roll: Roll) -> int:
            rolls.append(dice(roll))
            return rolls[-1]

        splits = (takes[0], takes[1]) if takes else ("", "")
        played = self.referee.play(self.state, moves, noted, splits)
        return self._with(Step(self.state, moves, tuple(rolls), played, splits))

    def replayed(
        self, slips: Sequence[Move], rolls: Sequence[object], takes: Sequence[str] = ()
    ) -> History:
        """The fight with one more turn, as it was written down. All of it is checked."""
        self._going()
        yours, his = (self.read(side, str(slips[side])) for side in Side)
        given = Given(rolls, ranges=True)
        step = self.after((yours, his), given, takes).steps[-1]
        given.finish()
        return self._with(step._replace(rolls=tuple(given.read)))

    def split(self, side: Side, takes: str) -> History:
        """The fight with the last turn's damage to one side placed as he chooses."""
        step = self.entries[-1] if self.entries else None
        if not isinstance(step, Step):
            raise SizeupError("split a turn's damage straight after that turn.")
        both = (step.takes[0], takes) if side else (takes, step.takes[1])
        return self._without_last().replayed(step.moves, step.rolls, both)

    def injured(self, kind: str, side: Side, member: int, amount: str) -> History:
        self._going()
        if member and member not in self.referee.members(self.state, side):
            raise SizeupError(f"there is no {side.name.lower()} {member} standing.")
        if kind == "heal":
            after, ending = self.referee.heal(self.state, side, amount, member), None
        else:
            after, ending = self.referee.hurt(self.state, side, amount, member)
        return self._with(Injury(kind, side, member, amount, after, ending))

    def corrected(self, position: Mapping[str, object]) -> History:
        return self._with(Correction(position, self.referee.state(position)))

    def again(self, entry: Entry) -> History:
        """The fight with something added that happened in another telling of it."""
        if isinstance(entry, Step):
            return self.replayed(entry.moves, entry.rolls, entry.takes)
        if isinstance(entry, Injury):
            return self.injured(entry.kind, entry.side, entry.member, entry.amount)
        return self.corrected(entry.position)

    def undone(self) -> History:
        """Without the last thing that was said: a split goes before its turn does."""
        if not self.entries:
            raise SizeupError("there is nothing to undo.")
        last, before = self.entries[-1], self._without_last()
        if isinstance(last, Step) and any(last.takes):
            return before.replayed(last.moves, last.rolls)
        return before

    def _going(self) -> None:
        if self.ending:
            raise SizeupError("the fight was over before this.")

    def _with(self, entry: Entry) -> History:
        return replace(self, entries=(*self.entries, entry))

    def _without_last(self) -> History:
        return replace(self, entries=self.entries[:-1])

    def difference(self, other: History) -> str:
        """What makes it another fight than `other`, whatever has been played; empty if nothing."""
        ours, theirs = self._terms(), other._terms()
        return next((term for term in ours if ours[term] != theirs.get(term)), "")

    def _terms(self) -> dict[str, object]:
        game = self.game
        return {
            "the contest": game.contest,
            "the role": game.role,
            **{f"the rule {key}": v for key, v in game.rules.written(game.contest).items()},
            "the campaign": game.rulebook.listings(),
            **{side.name: self.referee.fighters[side] for side in Side},
            "the starting position": self.start,
        }

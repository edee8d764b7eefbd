"""Advice in a live fight: who writes his slip first, what to play, and what a choice cost."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from payoffs.contest.contest import Move, Position, Side, Turn
from payoffs.system.state import State
from payoffs.text.errors import SizeupError
from solver.engine.backward_induction import Solved
from solver.fights.advice import Mix, Option, advice_at
from solver.fights.counters import counters
from solver.fights.history import History, Step
from solver.fights.matchup import Matchup
from solver.fights.simulate import Player


class Call(NamedTuple):
    """A call for one side's move, with all that he is entitled to know."""

    history: History
    side: Side
    asked: str  # "maneuver", "blow", ...
    seen: Move | None  # the other's move, if he has the look
    shown: bool  # whether the other will see his


class Score(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None  # 95%, if it is an estimate


class Hint(NamedTuple):
    score: Score
    mix: Mix
    options: tuple[Option, ...]


class Grade(NamedTuple):
    chosen: Option  # its cost is the score that it gave away
    best: Mix


Chooser: TypeAlias = Callable[[Call], Move]


class Coach:
    def __init__(self, matchup: Matchup) -> None:
        self.matchup = matchup
        self._matchups = [matchup]

    def policy(self, state: State) -> str:
        """How both sides are taken to play where the fight is too large to solve; else empty."""
        return ""

    def choose(self, history: History, you: Chooser, foe: Chooser) -> tuple[Move, Move]:
        """Both moves of the coming turn. A fighter who has no choice is not asked."""
        turn = self._turn(history.state)
        first = Side.FOE if turn.sees is Side.YOU else Side.YOU
        moves: dict[Side, Move] = {}
        for side in (first, first.other):
            seen = moves[first] if turn.sees is side else None
            if asked := self._asked(history.state, side, seen):
                call = Call(history, side, asked, seen, turn.sees is side.other)
                moves[side] = (you, foe)[side](call)
            else:
                moves[side] = self.options(history.state, side)[0]
        return moves[Side.YOU], moves[Side.FOE]

    def options(self, state: State, side: Side) -> Sequence[Move]:
        solved, position = self._place(state)
        return solved.contest.options(side, position.phase)

    def pick(self, call: Call) -> Move:
        """Perfect play, with any mix drawn from the fight's own seed."""
        solved, position = self._place(call.history.state)
        luck = call.history.chance(call.side.name)
        return Player(solved.strategy(call.side)).pick(position, call.seen, luck)

    def hint(self, state: State, seen: Move | None) -> Hint:
        """YOU's best play. `seen` is what the foe has shown, if YOU has the look."""
        solved, position = self._place(state)
        if seen is None:
            advice = advice_at(solved, position)
            return Hint(Score(advice.score), advice.mix, advice.options)
        reply = next(r for r in counters(solved, position).replies if r.seen == seen)
        return Hint(Score(reply.score), {reply.reply: 1.0}, reply.options)

    def score(self, history: History) -> Score:
        """YOU's score if both play perfectly from here."""
        return Score(history.ending.worth) if history.ending else self._score(history.state)

    def grades(self, history: History) -> list[Grade | None]:
        """One for each turn, or None where YOU had no choice. It judges by what he knew then."""
        return [self._grade(step) for step in history.steps]

    def lengths(self, history: History) -> list[float]:
        """Of each turn, in the contest's own unit. A coin takes no time."""
        return [self._turn(step.state).length for step in history.steps]

    def length(self, history: History) -> int:
        """Of the fight so far, counting a unit that has begun."""
        return math.ceil(sum(self.lengths(history)) - 1e-9)

    def _score(self, state: State) -> Score:
        solved, position = self._place(state)
        return Score(solved.value(position))

    def _grade(self, step: Step) -> Grade | None:
        yours, his = step.moves
        seen = his if self._turn(step.state).sees is Side.YOU else None
        if not self._asked(step.state, Side.YOU, seen):
            return None
        best = self.hint(step.state, seen)
        return Grade(next(o for o in best.options if o.maneuver == yours), best.mix)

    def _asked(self, state: State, side: Side, seen: Move | None) -> str:
        """What he picks now; empty if he has no choice that matters."""
        theirs = self.matchup.referee.at(state).moves[side.other]
        return self._turn(state).asks[side] if seen is None or theirs.needs_answer(seen) else ""

    def _turn(self, state: State) -> Turn:
        solved, position = self._place(state)
        return solved.contest.turns[position.phase]

    def _place(self, state: State) -> tuple[Solved, Position]:
        for matchup in self._matchups:
            try:
                position = matchup.referee.locate(matchup.contest, state)
            except SizeupError:
                continue
            return matchup.solved, position
        # No play from an earlier start leads here: the GM has stepped in.
        referee = self.matchup.referee.at(state)
        matchup = replace(self.matchup, referee=referee, state=state, exact=True)
        self._matchups.append(matchup)
        return matchup.solved, matchup.contest.start

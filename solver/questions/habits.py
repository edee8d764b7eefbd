"""A habit as a strategy: what he plays at every position, blindly, even with the look."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from payoffs.contest.contest import Bools, Contest, Ints, Move, Position, Side
from payoffs.game import Game
from payoffs.notation.habit_text import Clause
from payoffs.system.referee import Referee
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import listing, quote
from solver.engine.arrays import Indices
from solver.engine.backward_induction import Engine, solve_contest
from solver.engine.reach import reachable
from solver.engine.strategy import Choices, Strategy
from solver.questions.temperaments import tempered

_NO_CLAUSE = -1


@dataclass(eq=False)
class _Mixing(Strategy):
    """One mix everywhere. The moves that he can play share the chance of those that he cannot."""

    contest: Contest
    side: Side
    chances: Mapping[Move, float]

    def choices(self, phase: int, boards: Indices) -> Choices:
        moves = self.contest.options(self.side, phase)
        chances = np.array([self.chances.get(move, 0.0) for move in moves])
        others = len(self.contest.turns[phase].options(self.side.other))
        return Choices.blind(np.tile(chances / chances.sum(), (len(boards), 1)), others)


@dataclass(eq=False)
class _Habitual(Strategy):
    contest: Contest
    side: Side
    plan: Ints  # [board, phase]: which of `plays` he follows
    plays: Sequence[Strategy]

    def choices(self, phase: int, boards: Indices) -> Choices:
        turn, plans = self.contest.turns[phase], self.plan[boards, phase]
        mixes = np.zeros((len(boards), len(turn.options(self.side))))
        mixes[plans == _NO_CLAUSE, 0] = 1  # he has no choice there, or it cannot come up
        for number, play in enumerate(self.plays):
            if (here := plans == number).any():
                mixes[here] = play.choices(phase, boards[here]).mixes
        return Choices.blind(mixes, len(turn.options(self.side.other)))


def habit_strategy(
    clauses: Sequence[Clause],
    game: Game,
    referee: Referee,
    contest: Contest,
    side: Side,
    engine: Engine = "fast",
) -> Strategy:
    """Refuses a habit that leaves a position with no move, or has a clause that is never used."""
    plan = _plan(clauses, contest, side)
    if gap := _gap(clauses, plan, contest, side):
        _refuse_gap(clauses, referee, contest, side, gap)
    for number, clause in enumerate(clauses):
        if not (plan == number).any():
            raise SizeupError(
                f"habit {quote(clause.text)} would never be followed, since another part always"
                " comes first. For a mix, use commas. In a condition, 2 means 2 or more: write =2."
            )

    def play(clause: Clause) -> Strategy:
        if not clause.temperament:
            return _Mixing(contest, side, clause.mix)
        narrow = tempered(game, referee, contest, side, clause.temperament)
        return solve_contest(narrow, engine).strategy(side).within(contest)

    return _Habitual(contest, side, plan, [play(clause) for clause in clauses])


def _plan(clauses: Sequence[Clause], contest: Contest, side: Side) -> Ints:
    """The last clause that fits and can be played, unless another is a special case of it."""
    plan = np.full((contest.boards, contest.phases), _NO_CLAUSE, dtype=np.int32)
    options = [set(contest.options(side, phase)) for phase in range(contest.phases)]
    fitting = [_fits(clause, contest) for clause in clauses]
    for number, (clause, fits) in enumerate(zip(clauses, fitting, strict=True)):
        able = np.array([bool(clause.temperament or own & clause.mix.keys()) for own in options])
        special = [n for n in range(number) if _narrower(fitting[n], fits)]
        plan[fits & able & ~np.isin(plan, special)] = number
    return plan


def _fits(clause: Clause, contest: Contest) -> Bools:
    fits = np.ones((contest.boards, contest.phases), dtype=bool)
    for condition in clause.conditions:
        fits &= condition.fits
    if not fits.any():
        raise SizeupError(f"habit {quote(clause.text)}: its conditions never hold together.")
    return fits


def _narrower(inner: Bools, outer: Bools) -> bool:
    return bool((inner <= outer).all() and (inner < outer).any())


def _gap(clauses: Sequence[Clause], plan: Ints, contest: Contest, side: Side) -> Position | None:
    """A position with no clause. One that only moves outside the habit lead to does not count."""
    gaps = (plan == _NO_CLAUSE) & np.array([len(turn.options(side)) > 1 for turn in contest.turns])
    if not gaps.any():
        return None
    used = [[clauses[n] for n in np.unique(column) if n != _NO_CLAUSE] for column in plan.T]
    habitual = contest.narrowed(
        side, lambda move, phase: any(c.temperament or move in c.mix for c in used[phase])
    )
    found = np.argwhere(gaps & reachable(habitual))
    return Position(*found[0].tolist()) if len(found) else None


def _refuse_gap(
    clauses: Sequence[Clause], referee: Referee, contest: Contest, side: Side, gap: Position
) -> NoReturn:
    asked, options = contest.turns[gap.phase].asks[side], contest.options(side, gap.phase)
    remedy = f"Add one that he can play there, such as {listing(options[:2])}"
    if all(clause.conditions for clause in clauses):
        remedy = f"Say what he usually plays, then a semicolon: '{options[0]}; ... when ...'"
    name = referee.fighters[side].title
    raise SizeupError(f"the habit leaves {name} no {asked} at {contest.describe(gap)}. {remedy}.")

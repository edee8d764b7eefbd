"""Which positions can come up, and how often, when play is not perfect."""

from typing import NamedTuple

import numpy as np

from payoffs.contest import Bools, Contest, Floats, Position
from solver.engine.arrays import Indices, batches, per_contest
from solver.engine.lingering import Stays, visits_from
from solver.engine.links import links, numbering
from solver.engine.odds import play_out
from solver.engine.order import patience
from solver.engine.strategy import Strategy, joint
from solver.progress import progress


def reachable(contest: Contest, start: Position | None = None) -> Bools:
    """[board, phase]: whether any legal play leads there, by default from the contest's start."""
    return (
        _from_the_start(contest)
        if start is None or start == contest.start
        else _reach(contest, start)
    )


@per_contest
def _from_the_start(contest: Contest) -> Bools:
    seen = _reach(contest, contest.start)
    seen.flags.writeable = False
    return seen


def _reach(contest: Contest, start: Position) -> Bools:
    phases, (_, event, onward) = contest.phases, numbering(contest)
    uses = np.zeros((phases, len(event)), dtype=bool)
    for phase in range(phases):
        uses[phase, links(contest, phase).numbers] = True
    seen = np.zeros((contest.boards + len(contest.endings), phases), dtype=bool)
    seen[start] = True
    for board in range(start.board, contest.boards):
        followed = np.zeros(phases, dtype=bool)
        while (fresh := seen[board] & ~followed).any():
            followed |= fresh
            taken = uses[fresh].any(axis=0)
            seen[contest.after[board].take(event[taken]), onward[taken]] = True
    return seen[: contest.boards]


def likelihood(
    contest: Contest,
    you: Strategy,
    foe: Strategy,
    slip: float = 0.05,
    start: Position | None = None,
) -> Floats:
    """[board, phase]: expected visits, when each side picks at random with chance `slip`."""
    start, phases = start or contest.start, contest.phases
    visits = np.zeros((contest.boards + len(contest.endings), phases))
    if not slip:
        odds = play_out(contest, you, foe, start)
        visits[odds.positions] = odds.visits
        return visits[: contest.boards]
    patience(contest)  # refuses a contest that could stall
    you, foe = you.within(contest), foe.within(contest)
    source, event, target = _every_link(contest)
    possible = reachable(contest, start)
    live = np.flatnonzero(possible.any(axis=1))
    cost = max(len(event) // 4, *(turn.cells.size for turn in contest.turns))
    visits[start] = 1
    with progress("Weighing positions", len(live)) as advance:
        for boards in batches(live, cost):
            chances = np.zeros((len(boards), len(event)))
            for phase in np.flatnonzero(possible[boards].any(axis=0)).tolist():
                choices = you.choices(phase, boards), foe.choices(phase, boards)
                cells = joint(contest.turns[phase], *choices, slip).reshape(len(boards), -1)
                own = slice(*source.searchsorted([phase, phase + 1]))
                chances[:, own] = links(contest, phase).spread(cells)
            for board, chance in zip(boards, chances, strict=True):
                after = contest.after[board].astype(np.int64).take(event)
                stays = np.flatnonzero((after == board) & (chance > 0))
                inner = Stays(source[stays], target[stays], chance[stays])
                here = visits_from(contest, visits[board], inner, np.full(phases, board))
                np.add.at(visits.reshape(-1), after * phases + target, here[source] * chance)
                visits[board] = here
            advance(len(boards))
    return np.where(possible, visits[: contest.boards].clip(np.finfo(float).tiny), 0)


class _AllLinks(NamedTuple):
    source: Indices  # a phase, rising
    event: Indices
    target: Indices


def _every_link(contest: Contest) -> _AllLinks:
    every = [links(contest, phase) for phase in range(contest.phases)]
    return _AllLinks(
        np.repeat(np.arange(contest.phases), [len(own.event) for own in every]),
        np.concatenate([own.event for own in every]),
        np.concatenate([own.phase for own in every]),
    )

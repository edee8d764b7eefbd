"""Which positions can come up, and how often, when play is not perfect."""

import numpy as np

from payoffs.contest import Bools, Contest, Floats, Position
from solver.engine.arrays import batches, sums
from solver.engine.links import links
from solver.engine.odds import play_out
from solver.engine.order import patience
from solver.engine.strategy import Strategy, joint
from solver.progress import progress


def reachable(contest: Contest, start: Position | None = None) -> Bools:
    """[board, phase]: whether any legal play leads there, by default from the contest's start."""
    start, phases = start or contest.start, contest.phases
    leads = np.zeros((phases, contest.after.shape[1], phases), dtype=bool)
    for phase in range(phases):
        own = links(contest, phase)
        leads[phase, own.event, own.phase] = True
    event, onward = np.nonzero(leads.any(axis=0))
    uses = np.ascontiguousarray(leads[:, event, onward])  # [phase, link]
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
    every = [links(contest, phase) for phase in range(phases)]
    event = np.concatenate([own.event for own in every])
    source = np.repeat(np.arange(phases), [len(own.event) for own in every])
    target = np.concatenate([own.phase for own in every])
    possible = reachable(contest, start)
    live = np.flatnonzero(possible.any(axis=1))
    visits[start] = 1
    with progress("Weighing positions", len(live)) as advance:
        for boards in batches(live, max(len(event), *(own.cost for own in every)) // 4 + 1):
            chances = np.zeros((len(boards), len(event)))
            for phase in np.flatnonzero(possible[boards].any(axis=0)).tolist():
                choices = you.choices(phase, boards), foe.choices(phase, boards)
                cells = joint(contest.turns[phase], *choices, slip).reshape(len(boards), -1)
                own = slice(*source.searchsorted([phase, phase + 1]))
                chances[:, own] = every[phase].spread(cells)
            for board, chance in zip(boards, chances, strict=True):
                after = contest.after[board].take(event)
                stays = np.flatnonzero(after == board)
                inner = sums(target[stays] * phases + source[stays], chance[stays], phases**2)
                system = np.eye(phases) - inner.reshape(phases, phases)
                here = np.linalg.solve(system, visits[board]).clip(0) * possible[board]
                np.add.at(visits.reshape(-1), after * phases + target, here[source] * chance)
                visits[board] = here
            advance(len(boards))
    return np.where(possible, visits[: contest.boards].clip(np.finfo(float).tiny), 0)

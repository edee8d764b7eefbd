"""Which positions can come up, and how often, when play is not perfect."""

from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Contest, Floats
from solver.engine.arrays import Indices, batches, distinct, groups, per_contest
from solver.engine.layout import links, numbering, slots
from solver.engine.order import Stays, can_stall, levels, visits_from
from solver.engine.strategy import Strategy, joint
from solver.progress import progress


def reachable(contest: Contest) -> Bools:
    """[board, phase]: whether any legal play leads there from the start."""
    return slots(contest).table(_reached(contest), False)


@per_contest
def _reached(contest: Contest) -> Bools:
    """The same by slot. It is kept, so it cannot be written to."""
    where, (_, event, onward) = slots(contest), numbering(contest)
    seen = np.zeros(where.length, dtype=bool)
    seen[where.of(*contest.start)] = True

    @lru_cache(maxsize=64)  # most boards are reached in the same phases as their neighbours
    def leads(part: int, marked: bytes) -> tuple[Indices, Indices]:
        """The event and the next phase of each link from the marked phases of a part."""
        phases = where.phases[part][np.frombuffer(marked, dtype=bool)].tolist()
        used = distinct(np.concatenate([links(contest, phase).numbers for phase in phases]))
        return event[used], onward[used]

    with progress("Finding the positions", contest.boards) as advance:
        for level in groups(-levels(contest)):
            for part, boards in where.by_part(level):
                own = where.on(boards).reshape(len(boards), -1)
                followed = np.zeros(own.shape, dtype=bool)
                while (fresh := seen[own] & ~followed).any():
                    followed |= fresh
                    alike: dict[bytes, list[int]] = {}
                    for place in np.flatnonzero(fresh.any(axis=1)):
                        alike.setdefault(fresh[place].tobytes(), []).append(boards[place])
                    for marked, same in alike.items():
                        events, phases = leads(part, marked)
                        for some in batches(np.array(same), len(events)):
                            seen[where.of(contest.after[some].take(events, axis=1), phases)] = True
            advance(len(level))
    seen.flags.writeable = False
    return seen


def likelihood(
    contest: Contest, you: Strategy, foe: Strategy, slip: float = 0.05, most_cells: float = np.inf
) -> Floats:
    """[board, phase]: expected visits, when each side picks at random with chance `slip`.

    Play is followed from the first boards, as far as `most_cells`. Later figures are lower bounds.
    """
    where = slots(contest)
    visits = np.zeros(where.length)
    you, foe = you.within(contest), foe.within(contest)
    possible, level = _reached(contest), -levels(contest)
    live = distinct(where.positions(np.flatnonzero(possible[: where.count]))[0])
    live = live[np.argsort(level[live], kind="stable")]
    # Keep the first of those boards, as far as their cells fit into `most_cells`.
    cells = np.array([turn.cells.size for turn in contest.turns])
    each = np.array([cells[own].sum() for own in where.phases])[where.part[live]]
    live = live[np.cumsum(each) - each < most_cells]
    links_of = cache(partial(_every_link, contest))
    widest = max(len(links_of(part).event) for part, _ in where.by_part(live))
    visits[where.of(*contest.start)] = 1
    with progress("Weighing positions", len(live)) as advance:
        for batch in batches(live, max(widest // 4, cells.max())):
            due = []
            for part, boards in where.by_part(batch):
                every = links_of(part)
                chances = np.zeros((len(boards), len(every.event)))
                asked = [(phase, boards) for phase in where.phases[part].tolist()]
                yours, his = you.all_choices(asked), foe.all_choices(asked)
                for column, (phase, _) in enumerate(asked):
                    played = joint(contest.turns[phase], yours[column], his[column], slip)
                    own = slice(*every.source.searchsorted([column, column + 1]))
                    chances[:, own] = links(contest, phase).spread(played.reshape(len(boards), -1))
                due += [(boards[own], chances[own], every) for own in groups(level[boards])]
            for boards, chances, every in sorted(due, key=lambda each: level[each[0][0]]):
                _pass_on(contest, visits, boards, chances, every)
            advance(len(batch))
    return where.table(np.where(possible, visits.clip(np.finfo(float).tiny), 0), 0)


class _AllLinks(NamedTuple):
    """The links of a part's phases."""

    source: Indices  # the phase's place in the part, rising
    event: Indices
    target: Indices


def _pass_on(
    contest: Contest, visits: Floats, boards: Indices, chances: Floats, every: _AllLinks
) -> None:
    """Turn arrivals at boards of one level into visits, and those into arrivals at later boards."""
    where, after = slots(contest), contest.after[boards].take(every.event, axis=1)
    own, targets = where.on(boards), where.of(after, every.target)
    phases = len(own) // len(boards)
    place, link = np.divmod(np.flatnonzero(after == boards[:, None]), len(every.event))
    # A trace leaks away, lest a board that nobody can leave be visited without end.
    kept = 1 - 1e-12 if can_stall(contest) else 1.0
    stays = Stays(
        place * phases + every.source[link],
        place * phases + targets[place, link] - where.first[boards[place]],
        chances[place, link] * kept,
    )
    here = visits_from(contest, visits[own], stays, boards.repeat(phases))
    onward = here.reshape(len(boards), phases).take(every.source, axis=1) * chances
    np.add.at(visits, targets.ravel(), onward.ravel())
    visits[own] = here


def _every_link(contest: Contest, part: int) -> _AllLinks:
    """The links of each of a part's phases, laid end to end."""
    every = [links(contest, phase) for phase in slots(contest).phases[part].tolist()]
    return _AllLinks(
        np.repeat(np.arange(len(every)), [len(own.event) for own in every]),
        np.concatenate([own.event for own in every]),
        np.concatenate([own.phase for own in every]),
    )

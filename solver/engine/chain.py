"""Two strategies played against each other: the positions that they reach, and every step."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Contest, Floats, Position, Side
from solver.engine.arrays import Indices, batches, groups, spans
from solver.engine.slots import slots
from solver.engine.strategy import Strategy


class Pairs(NamedTuple):
    """The pairs of moves that are played."""

    source: Indices  # at which position
    you: Indices  # into Contest.moves
    foe: Indices
    cell: Indices
    chance: Floats


class Chain(NamedTuple):
    """Positions are numbered as they are met, from 0. Endings take the numbers after them."""

    boards: Indices
    phases: Indices
    pairs: Pairs
    starts: Indices  # position `p` owns the steps `starts[p]:starts[p + 1]`
    target: Indices
    chance: Floats

    def steps(self, positions: Indices) -> tuple[Indices, Indices]:
        """The steps from some positions, and for each the place of its own among them."""
        counts = self.starts[positions + 1] - self.starts[positions]
        return spans(self.starts[positions], counts), np.repeat(np.arange(len(positions)), counts)


def follow(contest: Contest, you: Strategy, foe: Strategy, starts: Iterable[Position]) -> Chain:
    """Walk out from the starts, asking the strategies only about positions that come up."""
    if (you.side, foe.side) != (Side.YOU, Side.FOE):
        raise ValueError("give YOU's strategy first, and then the FOE's.")
    you, foe = you.within(contest), foe.within(contest)
    outcomes, where = contest.outcomes, slots(contest)
    number = np.full(where.length, -1, dtype=np.int32)  # by slot; -1 until it is met
    number[where.count :] = 0  # an ending is never walked from, and gets its number last
    fresh, count = np.unique([where.of(*start) for start in starts]), 0
    keys, pairs, counts, targets, chances = [], [], [], [], []
    while len(fresh):
        fresh = fresh[np.argsort(where.positions(fresh)[1], kind="stable")]
        number[fresh] = np.arange(count, count + len(fresh))
        boards, phases = where.positions(fresh)
        played = _pairs(contest, you, foe, boards, phases)
        each = outcomes.starts[played.cell + 1] - outcomes.starts[played.cell]
        own = spans(outcomes.starts[played.cell], each)
        after = contest.after[np.repeat(boards[played.source], each), outcomes.event[own]]
        target = where.of(after, outcomes.phase[own])
        keys.append(fresh)
        pairs.append(played._replace(source=played.source + count))
        counts.append(np.bincount(played.source, each).astype(np.int64))
        targets.append(target.astype(np.min_scalar_type(len(number))))
        chances.append(np.repeat(played.chance, each) * outcomes.chance[own])
        count += len(fresh)
        fresh = np.unique(target[number[target] < 0])
    number[where.count :] = count + np.arange(where.length - where.count)
    return Chain(
        *where.positions(np.concatenate(keys)),
        _joined(pairs),
        np.cumsum(np.concatenate([[0], *counts])),
        number[np.concatenate(targets)],
        np.concatenate(chances),
    )


def _pairs(
    contest: Contest, you: Strategy, foe: Strategy, boards: Indices, phases: Indices
) -> Pairs:
    """The pairs of moves that are played at some positions, which are numbered from 0."""
    found = []
    for group in groups(phases):
        phase = int(phases[group[0]])
        turn = contest.turns[phase]
        for part in batches(group, turn.cells.size):
            choices = you.choices(phase, boards[part]), foe.choices(phase, boards[part])
            # With nobody seeing, it does no harm to take YOU as the one who leads.
            leads, follows = choices[::-1] if turn.sees is Side.YOU else choices
            at, move = np.nonzero(leads.mixes)
            answers = follows.mixes[at] if turn.sees is None else follows.answers_to(at, move)
            led, answer = np.nonzero(answers)
            at, move = at[led], move[led]
            row, column = (answer, move) if turn.sees is Side.YOU else (move, answer)
            chance = leads.mixes[at, move] * answers[led, answer]
            moves = turn.rows[row], turn.columns[column]
            found.append(Pairs(part[at], *moves, turn.cells[row, column], chance))
    return _joined(found)


def _joined(parts: list[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))

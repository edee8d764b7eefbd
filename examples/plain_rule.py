"""The whole plain rule, on `build_contest`: skill 13 with 6 points against skill 16 with 4.

The board is the damage that each has taken. The phase is who has the look.
"""

from itertools import product

from payoffs import Choice, Ending, Side, build_contest
from solver import solve

SKILL, LEVEL, COLLAPSE = (13, 16), (6, 4), 19
SLIPS = [[(a, d) for a in range(level + 1) for d in range(level + 1 - a)] for level in LEVEL]
THROWS = [sum(dice) for dice in product(range(1, 7), repeat=3)]


def blow(skill, attack, defense):
    """A hit and a miss, each with its chance and its damage."""
    hits = sum(throw <= min(16, max(4, skill + attack - defense)) for throw in THROWS) / 216
    return [(hits, max(1, attack)), (1 - hits, 0)]


def outcomes(sees, yours, his):
    """Each (chance, damage taken and dealt, who has the look next): he who held back more."""
    lead = (LEVEL[0] - sum(yours)) - (LEVEL[1] - sum(his))
    look = {1: Side.YOU, 0: None, -1: Side.FOE}[(lead > 0) - (lead < 0)]
    both = product(blow(SKILL[0], yours[0], his[1]), blow(SKILL[1], his[0], yours[1]))
    return [(p * q, (taken, dealt), look) for (p, dealt), (q, taken) in both]


def after(board, damage):
    """The next board, or the ending if somebody collapses."""
    yours, his = board[0] + damage[0], board[1] + damage[1]
    if his >= COLLAPSE:
        return Ending(0.5, "draw") if yours >= COLLAPSE else Ending(1.0, "win")
    return Ending(0.0, "loss") if yours >= COLLAPSE else (yours, his)


fight = build_contest(
    board=(0, 0),
    phase=None,
    choice=lambda sees: Choice(you=SLIPS[0], foe=SLIPS[1], sees=sees),
    outcomes=outcomes,
    after=after,
)
print(f"{solve(fight).score:.7f}")

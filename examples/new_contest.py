"""A contest of our own: two duellists on a plank, each trying to drive the other off its end.

Each turn both secretly shove, brace or sidestep. A shove drives back a foe who does not sidestep
in time; a sidestep lets a shove overreach, and that duellist stumbles: next turn he must choose
first, in plain view. After six turns it is a draw.
"""

from payoffs import Choice, Ending, Side, build_contest
from solver import solve

MOVES = ["shove", "brace", "sidestep"]
TURNS, EDGE = 6, 2

# The chance that a shove gains a step against each move. You are the heavier.
YOUR_SHOVE = {"shove": 3 / 6, "brace": 2 / 6, "sidestep": 1 / 6}
FOE_SHOVE = {"shove": 2 / 6, "brace": 1 / 6, "sidestep": 1 / 6}


def choice(stumbling):
    """The phase is who is stumbling. The other sees his move before choosing."""
    sees = {"nobody": None, "you": Side.FOE, "foe": Side.YOU}[stumbling]
    return Choice(you=MOVES, foe=MOVES, sees=sees)


def outcomes(stumbling, yours, his):
    """Each (chance, event, next phase). The event is the ground that you gain."""
    gain = YOUR_SHOVE[his] if yours == "shove" else 0
    loss = FOE_SHOVE[yours] if his == "shove" else 0
    if (yours, his) == ("shove", "sidestep"):
        return [(gain, +1, "nobody"), (1 - gain, -1, "you")]
    if (yours, his) == ("sidestep", "shove"):
        return [(loss, -1, "nobody"), (1 - loss, +1, "foe")]
    if (yours, his) == ("brace", "sidestep"):  # a planted fighter trips one who dances
        gain = 3 / 6
    if (yours, his) == ("sidestep", "brace"):
        loss = 3 / 6
    return [(gain, +1, "nobody"), (loss, -1, "nobody"), (1 - gain - loss, 0, "nobody")]


def after(board, step):
    """The board is the turn and your ground. Counting turns keeps it from going back."""
    turn, ground = board[0] + 1, board[1] + step
    if abs(ground) == EDGE:
        return Ending(1.0, "win") if ground > 0 else Ending(0.0, "loss")
    return Ending(0.5, "draw") if turn > TURNS else (turn, ground)


plank = build_contest(
    board=(1, 0),
    phase="nobody",
    choice=choice,
    outcomes=outcomes,
    after=after,
    board_gauges={"turn": lambda board: board[0], "ground": lambda board: board[1]},
    phase_gauges={"stumbling": lambda phase: phase},
)

solution = solve(plank)
print(f"Your score: {solution.score:.3f}")
for move, chance in solution.advice().mix.items():
    print(f"  {move}: {chance:.0%}")

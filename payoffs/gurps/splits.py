"""Wounds that the players place themselves: a victim's split, and outside damage or healing."""

from payoffs.contest.split import read_split
from payoffs.gurps.scoreboards import DRAW, GOING
from payoffs.gurps.wounds import Body
from payoffs.system.state import State
from payoffs.text.errors import SizeupError


def split(body: Body, before: State, after: State, text: str, to_ht: int) -> State:
    """The state after a turn, with its damage placed as the victim says."""
    st, ht = body.lost(before)
    on_st, on_ht = read_split(text).of(sum(body.lost(after)) - st - ht)
    if on_ht < to_ht:
        raise SizeupError(f"{to_ht} of it must go on HT.")
    return body.marked(after, st + on_st, ht + on_ht)


def hurt(body: Body, state: State, text: str) -> State:
    """A bare amount goes on ST, down to 1, and then on HT."""
    on_st, on_ht, free = _amounts(text)
    st, ht = body.lost(state)
    usual = min(free, body.fighter.st - 1 - st)
    return body.marked(state, st + on_st + usual, ht + on_ht + free - usual)


def heal(body: Body, state: State, text: str) -> State:
    """A bare amount goes to HT first."""
    to_st, to_ht, free = _amounts(text)
    st, ht = body.lost(state)
    usual = min(free, ht)
    healed = max(0, st - to_st - free + usual), max(0, ht - to_ht - usual)
    if healed == (st, ht):
        raise SizeupError(f"there is nothing to heal{' there' * bool(st + ht)}.")
    return body.marked(state, *healed)


def knock_out(bodies: tuple[Body, Body], state: State) -> int:
    """WIN, DRAW or LOSS if somebody has collapsed; else GOING."""
    down, foe_down = (0 in body.left(state).values() for body in bodies)
    return DRAW + down - foe_down if down or foe_down else GOING


def _amounts(text: str) -> tuple[int, int, int]:
    said = read_split(text)
    if not said.st + said.ht + said.free:
        raise SizeupError(f"say how much, as in '3 {said.only or 'ht'}' or just '3'.")
    return said.st, said.ht, said.free

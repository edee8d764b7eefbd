"""Ask for a side's slip: at one go, or in a brawl member by member."""

from collections.abc import Callable
from functools import partial

from payoffs.contest.contest import Move
from payoffs.text.errors import SizeupError
from solver.fights.coach import Call

Ask = Callable[[str, str, Callable[[str], list[str]]], list[str]]
"""Puts a question, given the member's name, his part of the usual move, and a reader."""


def ask_slip(call: Call, usual: Move, ask: Ask, blank: str = "") -> Move:
    """`usual` is a legal move. Enter takes what is left of it, unless `blank` is the complaint."""
    history, side = call.history, call.side
    moves = history.referee.at(history.state).moves[side]
    names = list(history.referee.members(history.state, side).values())

    def parts(move: Move) -> list[str]:
        return str(move).split("; ") if names[1:] else [str(move)]

    def read(before: list[str], text: str) -> list[str]:
        if not text and blank:
            raise SizeupError(blank)
        if not text:
            return before + rest[len(before) :]
        if not names[1:] or ";" in text or "," in text:  # the whole side at once
            return parts(history.read(side, text))
        move = moves.read("; ".join([*before, text, *rest[len(before) + 1 :]]))
        if objection := moves.objection(move, history.state):
            raise SizeupError(f"{objection}.")
        return [*before, text]

    said: list[str] = []
    rest = parts(usual)
    while len(said) < len(names):
        said = ask(names[len(said)], rest[len(said)], partial(read, said))
    return history.read(side, "; ".join(said))

"""The log of a fight: one JSON file that needs no other file to be read again."""

import re
from typing import NamedTuple

from payoffs.contest.contest import Side
from payoffs.contest.dice import MOST_SEED
from payoffs.files.log_head import (
    KEYS,
    a_list,
    a_table,
    document_of,
    game_in,
    log_text,
    open_log,
    position_data,
    position_in,
    side_in,
    table_in,
)
from payoffs.system.settings import number, one_of, optional
from payoffs.text.disk import AnyPath, write_whole
from payoffs.text.errors import SizeupError, within
from payoffs.text.sections import Section, words
from payoffs.text.spelling import fold, quote
from solver.fights.history import Correction, Entry, History, Injury

_SIDES = ("you", "foe")
_TAKES = ("takes", "foe-takes")
_INJURIES = ("damage", "heal")


class Log(NamedTuple):
    command: str  # which keeps it: spar or track
    history: History


def write_log(path: AnyPath, log: Log) -> None:
    write_whole(path, log_text(log_document(log)))


def log_document(log: Log) -> dict[str, object]:
    history = log.history
    sides = dict(zip(_SIDES, history.fighters, strict=True))
    turns = [entry_data(entry) for entry in history.entries]
    return document_of(log.command, history.game, sides, history.position, history.seed, turns)


def entry_data(entry: Entry) -> dict[str, object]:
    if isinstance(entry, Correction):
        return {"position": position_data(entry.position)}
    if isinstance(entry, Injury):
        who = _SIDES[entry.side] + f" {entry.member}" * bool(entry.member)
        return {entry.kind: entry.amount, "who": who}
    return {
        **dict(zip(_SIDES, map(str, entry.moves), strict=True)),
        "rolls": list(entry.rolls),
        **{key: takes for key, takes in zip(_TAKES, entry.takes, strict=True) if takes},
    }


def read_log(path: AnyPath) -> Log:
    """Every turn is played again from its moves and rolls, so an illegal one is found."""
    top = open_log(path)
    top.allow([*KEYS, *_SIDES])
    game = game_in(top)
    you, foe = (side_in(top, side, game.rulebook) for side in _SIDES)
    position = position_in(table_in(top, "start"))
    seed = top.get("seed", number(-MOST_SEED, MOST_SEED))
    with top.at():
        history = History.begin(game, (you, foe), position, seed)
    for count, entry in enumerate(top.get("turns", a_list), 1):
        place = f"{top.file}, turn {count}"
        with within(place):
            values = a_table(entry, "a turn")
        history = _replay(history, Section(values, place))
    return Log(top.get("command", one_of("spar", "track")), history)


def _replay(history: History, turn: Section) -> History:
    if "position" in turn:
        position = position_in(table_in(turn.allow(["position"]), "position"))
        with turn.at():
            return history.corrected(position)
    if kind := next((kind for kind in _INJURIES if kind in turn), None):
        amount, who = turn.allow([kind, "who"]).get(kind, words), turn.get("who", _who)
        with turn.at():
            return history.injured(kind, *who, amount)
    turn.allow([*_SIDES, "rolls", *_TAKES, "position", *_INJURIES])
    slips, rolls = [turn.get(side, words) for side in _SIDES], turn.get("rolls", a_list)
    takes = [turn.get(key, optional(words, ""), None) or "" for key in _TAKES]
    with turn.at():
        return history.replayed(slips, rolls, takes)


def _who(value: object, key: str) -> tuple[Side, int]:
    if not (found := re.fullmatch(r"(you|foe)-?([1-9]\d?)?", fold(words(value, key)))):
        raise SizeupError(f"{key} must be you, foe or a member such as foe 2, not {quote(value)}.")
    return Side(_SIDES.index(found[1])), int(found[2] or 0)

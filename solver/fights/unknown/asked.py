"""Tell from a question's arguments whether the foe is unknown, and what is known of him."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias, cast

from payoffs.files.blind_log import turns_in
from payoffs.game import Who
from payoffs.notation.candidates import Foe, Guess, check_guessable, read_guess
from payoffs.notation.seen_turn import SeenTurn
from payoffs.system.lineup import Lineup
from payoffs.text.disk import AnyPath
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import fold, look_up
from solver.fights.unknown.clues import Clues, wounds_in
from solver.questions.setup import Setup, several

Turns: TypeAlias = AnyPath | Iterable[AnyPath]
"""The turns so far, each as text or a log of them."""


def clues_for(setup: Setup, you: Who, foe: Foe, played: Turns = ()) -> Clues | None:
    """None for a known foe with no turns to follow, which needs nothing of this folder."""
    game, texts, position = setup.game, several(played), dict(setup.position)
    guess = read_guess(game, you, foe, setup.recursive)
    if guess is None and not texts and not wounds_in(position):
        return None
    if guess is None:
        if isinstance(known := setup.side(cast(Who, foe)), Lineup):
            raise SizeupError("--played and a range of wounds are for one foe, not for a side.")
        check_guessable(game, you)
        guess = Guess.of(known)
    if setup.one_turn:
        raise SizeupError("--objective damage is for a known foe, with no turns played.")
    fighter = setup.fighter(you)
    setup.note(*guess.notes)
    # Who had the look before a turn does not matter, so it is taken as said of now.
    sees = position.pop("sees", None) if texts else None
    turns: list[SeenTurn] = []
    for text in texts:
        if isinstance(text, os.PathLike) or _is_log(str(text)):
            start, logged = turns_in(text, game, fighter)
            if turns or (position and position != start):
                raise SizeupError(
                    "a log says where the fight starts: give it first, and no position."
                )
            position, turns = dict(start), logged
        else:
            turns.append(SeenTurn.read(str(text)))
    if turns and sees is not None:
        looks = {word: word for word in ("you", "foe", "nobody")} | {"none": "nobody"}
        sees = look_up(str(sees), looks, "--sees value")
        if turns[-1].sees not in (None, sees):
            raise SizeupError("--sees and the last turn differ on who has the look.")
        turns[-1] = replace(turns[-1], sees=sees)
    clues = Clues.begin(game, fighter, guess, position)
    if out := len(guess.candidates) - len({each.candidate for each in clues.suspects}):
        setup.note(f"This position rules out {out} of the {len(guess.candidates)} candidates.")
    setup.note(*clues.likeliest.referee.commentary.notes())
    for number, turn in enumerate(turns, 1):
        with within(f"turn {number}, '{turn.slip} v {turn.foe_slip}'"):
            clues = clues.after(turn)
    return clues


def standing(setup: Setup, clues: Clues) -> Clues:
    """The clues of a fight that goes on, with one look and one bank for all."""
    if ending := clues.ending:
        over = f"the fight is over after those turns: a {ending.result} for you ({ending.how})."
        wider = " If he is still up, widen the guess to more ST." * (ending.result != "loss")
        raise SizeupError(over + wider)
    clues, note = clues.settled()
    setup.note(*[note] * bool(note))
    return clues


def _is_log(text: str) -> bool:
    return fold(text).endswith(".json") or os.path.isfile(text)

"""Old names, until their callers have moved to `Game.guess`."""

from dataclasses import replace
from typing import Any

from payoffs.game import Foe
from payoffs.system.candidates import MOST_CANDIDATES, Candidate, Guess

__all__ = ["MOST_CANDIDATES", "Candidate", "Foe", "Guess", "check_guessable", "read_guess"]


def read_guess(game: Any, you: Any, foe: Any, recursive: bool = False) -> Any:
    return replace(game, recursive=recursive).guess(you, foe)


def check_guessable(game: Any, you: Any) -> None:
    game.check_guessable(you)

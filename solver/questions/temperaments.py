"""Keep a fighter to the moves that suit a temperament."""

import re
from collections.abc import Callable
from functools import cache

from payoffs.contest.contest import Contest, Move, Position, Side
from payoffs.game import Game
from payoffs.system.referee import Referee
from payoffs.system.repertoire import Repertoire
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import fold, look_up, quote


def temperament_named(game: Game, name: str) -> str:
    """A temperament's name as the game spells it."""
    return look_up(name, {known: known for known in game.temperaments}, "temperament")


def tempered(game: Game, referee: Referee, contest: Contest, side: Side, name: str) -> Contest:
    """The contest with one side kept to a temperament, except where no move of his suits it."""
    name = temperament_named(game, name)
    with within(f"temperament {quote(name)}"):
        suits = _suits(game, referee, contest, side, name)
        phases = (phase for phase, turn in enumerate(contest.turns) if turn.asks[side])
        if not any(suits(move, phase) for phase in phases for move in contest.options(side, phase)):
            raise SizeupError(f"{referee.fighters[side].title} has no move that suits it.")
    return contest.narrowed(side, suits)


def _suits(
    game: Game, referee: Referee, contest: Contest, side: Side, name: str
) -> Callable[[Move, int], bool]:
    states = [
        contest.readings(Position(int(contest.boards_with(n)[0]), n)) for n in range(contest.phases)
    ]
    if (own := game.campaign.temperaments.get(name)) is None:
        return lambda move, phase: referee.moves[side].suits(name, move, states[phase])
    liked = cache(lambda known: "|".join(_pattern(known, text) for text in own.maneuvers))
    return lambda move, phase: all(
        re.fullmatch(liked(known), str(part))
        for known, part in referee.parts(states[phase], side, move)
    )


def _pattern(known: Repertoire, text: str) -> str:
    """A move that is spelled well but out of his reach matches nothing, and is no mistake."""
    if "*" not in text:
        named = [n.move for n in known.named() if fold(n.name) == fold(text)]
        return "|".join(re.escape(str(move)) for move in named or [known.read(text)])
    try:
        written = str(known.read(text.replace("*", "0")))
    except SizeupError as error:
        raise SizeupError(f"{quote(text)}, where * is any number: {error.flagged}") from None
    given = iter(re.findall(r"\*|\d+", text))
    return re.sub(
        r"\d+", lambda number: r"\d+" if next(given, "") == "*" else number[0], re.escape(written)
    )

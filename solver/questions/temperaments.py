"""Keep a fighter to the moves that suit a temperament."""

import re
from collections.abc import Callable

from payoffs.contest.contest import Contest, Move, Position, Side
from payoffs.game import Game
from payoffs.system.referee import Referee, Repertoire
from payoffs.system.state import State
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import fold, look_up, quote


def temperament_named(game: Game, name: str) -> str:
    """A temperament's name as the game spells it."""
    return look_up(name, {known: known for known in game.temperaments}, "temperament")


def tempered(game: Game, referee: Referee, contest: Contest, side: Side, name: str) -> Contest:
    """The contest with one side kept to a temperament, except where no move of his suits it."""
    name = temperament_named(game, name)
    with within(f"temperament {quote(name)}"):
        fits = _suits(game, referee, contest, side, name)
        phases = (phase for phase, turn in enumerate(contest.turns) if turn.asks[side])
        if not any(fits(move, phase) for phase in phases for move in contest.options(side, phase)):
            raise SizeupError(f"{referee.fighters[side].title} has no move that suits it.")
    return contest.narrowed(side, fits)


def suits(game: Game, name: str, known: Repertoire, move: Move, state: State) -> bool:
    """Whether one fighter's move suits a temperament, which is spelled as the game spells it."""
    if (own := game.campaign.temperaments.get(name)) is None:
        return known.suits(name, move, state)
    patterns = [_pattern(known, text) for text in own.maneuvers]  # all, so that any typo is found
    return any(re.fullmatch(pattern, str(move)) for pattern in patterns)


def _suits(
    game: Game, referee: Referee, contest: Contest, side: Side, name: str
) -> Callable[[Move, int], bool]:
    """The same for a side's move in each phase of a contest."""
    states = [
        contest.readings(Position(int(contest.boards_with(n)[0]), n)) for n in range(contest.phases)
    ]
    if name not in game.campaign.temperaments:
        return lambda move, phase: referee.moves[side].suits(name, move, states[phase])
    # A campaign's own temperament goes by the move alone, whatever the phase.
    liked: dict[tuple[Repertoire, Move], bool] = {}

    def fits(move: Move, phase: int) -> bool:
        parts = referee.parts(states[phase], side, move)
        for known, part in parts:
            if (known, part) not in liked:
                liked[known, part] = suits(game, name, known, part, states[0])
        return all(liked[each] for each in parts)

    return fits


def _pattern(known: Repertoire, text: str) -> str:
    """A pattern for the moves that some text names, where * is any number."""
    # A move that is spelled well but out of his reach matches nothing, and is no mistake.
    if "*" not in text:
        named = [n.move for n in known.named() if fold(n.name) == fold(text)]
        return "|".join(re.escape(str(move)) for move in named or [known.read(text)])
    try:
        written = str(known.read(text.replace("*", "0")))
    except SizeupError as error:
        raise SizeupError(f"{quote(text)}, where * is any number: ", error.message) from None
    given = iter(re.findall(r"\*|\d+", text))
    return re.sub(
        r"\d+", lambda number: r"\d+" if next(given, "") == "*" else number[0], re.escape(written)
    )

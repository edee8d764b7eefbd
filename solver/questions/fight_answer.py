"""The keys that every answer about one fight has, and those that say how sure a score is."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

from payoffs.contest.contest import Ending, Move, Side
from payoffs.game import Game
from payoffs.positions.position import FightPosition
from payoffs.system.state import SIDE_WORDS
from solver.fights.advice import Option
from solver.fights.fight import Fight, FoeScore, Score
from solver.questions.answer import Answer, key


class Labels(TypedDict):
    """Each side's moves as people are shown them: {"0/4": "0/4 Combat Cringe"}."""

    you: dict[str, str]
    foe: dict[str, str]


class OptionData(TypedDict):
    """One of YOU's moves, played now against the foe's best, with best play after."""

    maneuver: str
    name: str | None
    score: float
    cost: float
    if_expected: float  # its score against a foe who knows that it is coming
    risky: bool  # it costs nothing, but only while the foe does not expect it


class FightAnswer(Answer):
    """An answer about two sides in one position."""

    names: list[str]  # what the two sides are called
    you: Mapping[str, Any]  # his figures; for a side, its first fighter's, and `side`
    foe: Mapping[str, Any]  # against an unknown foe, the likeliest candidate's
    contest: str
    role: str | None
    rules: Mapping[str, str]  # those that are not the defaults

    @property
    def title(self) -> str:
        """`The Plaid Masque against Hong Kong Louie`."""
        return " against ".join(self.names)


class ScoredAnswer(FightAnswer):
    """One with a score, which may be exact, an estimate, or a guarantee against an unknown foe."""

    score: float
    exact: bool
    one_turn: bool  # the score is this turn's damage, dealt less taken
    interval: tuple[float, float] | None = key(default=None)  # where the true score lies
    # Against an unknown foe
    ceiling: float | None = key(default=None)
    if_told: float | None = key(default=None)
    foes: Sequence[FoeScore] = key(default=())
    learned: Sequence[str] | None = key(default=None)

    @property
    def estimated(self) -> bool:
        """Whether the score is a search's, with a likely range."""
        return not (self.exact or self.foes)

    @property
    def bounded(self) -> bool:
        """Whether the score is the least that the play is sure of, against foes who differ."""
        return bool(self.foes) and not self.exact


def fight_keys(game: Game, position: FightPosition) -> dict[str, Any]:
    """The fields of a FightAnswer."""
    you, foe = position.referee.fighters
    return {"names": list(position.names), "you": you.facts, "foe": foe.facts, **game.facts}


def score_keys(fight: Fight, position: FightPosition, score: Score) -> dict[str, Any]:
    """The fields of a ScoredAnswer."""
    return {
        **fight_keys(fight.game, position),
        "score": score.value,
        "exact": score.interval is None,
        "one_turn": fight.one_turn,
        "interval": score.interval,
        "ceiling": score.ceiling,
        "if_told": score.if_told,
        "foes": score.foes or (),
        "learned": position.learned if score.foes else None,
    }


def labels_of(position: FightPosition, yours: Iterable[Move], his: Iterable[Move] = ()) -> Labels:
    """The labels of the moves that an answer names."""
    return Labels(
        you={str(move): position.label(Side.YOU, move) for move in yours},
        foe={str(move): position.label(Side.FOE, move) for move in his},
    )


def name_of(position: FightPosition, move: Move) -> str | None:
    """YOU's name for a move, if his style has one."""
    return position.referee.moves[Side.YOU].name(move) or None


def options_data(position: FightPosition, options: Iterable[Option]) -> list[OptionData]:
    """YOU's ranked moves, as plain data."""
    return [
        OptionData(
            maneuver=str(option.maneuver),
            name=name_of(position, option.maneuver),
            score=option.score,
            cost=option.cost,
            if_expected=option.if_expected,
            risky=option.risky,
        )
        for option in options
    ]


def side_word(side: Side | None) -> str | None:
    """`you` or `foe`, as JSON says who has the look; None for nobody."""
    return None if side is None else SIDE_WORDS[side]


def ending_data(ending: Ending) -> dict[str, str]:
    """An ending as JSON holds it."""
    return {"result": ending.result, "how": ending.how}


def endings_data(endings: Iterable[tuple[Ending, float]]) -> list[dict[str, Any]]:
    """The same for several, each with its chance."""
    return [{**ending_data(ending), "chance": chance} for ending, chance in endings]


def members_of(position: FightPosition) -> list[str]:
    """The names of those who stand on YOU's side, in the order of its moves' parts."""
    return list(position.referee.members(position.state, Side.YOU).values())


def repair_for(game: Game) -> str | None:
    """The preset that makes choices matter, unless it would change none of these rules."""
    return "repaired" if game.preset_changes("repaired") else None


def standing_of(fight: Fight, position: FightPosition) -> str | None:
    """Where things stand in words, unless it is the start or only one turn counts."""
    if fight.one_turn or position.state == position.referee.state():
        return None
    return position.describe()

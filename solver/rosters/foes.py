"""A foe that `match` may offer, what the GM wishes of him, and the trial that weighs him."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, cast

from payoffs.system.lineup import Lineup, side_text
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Fields, Stat
from payoffs.text.errors import SizeupError
from solver.engine.limits import Estimate
from solver.fights.fight import Fight, Forecast, Score
from solver.fights.open_fight import Effort
from solver.rosters.scores import QUICK, Pair, Refused, Scorer

Shape: TypeAlias = Literal["mob", "gauntlet", "boss"]

NEAR = 0.05
"""A miss that is still what was asked for."""
SCREEN, CLOSER, FULL = range(3)
"""The looks that a foe may get, from the cheapest. The last is the one that `advise` takes."""

_LOOKS = (
    Effort(exact_within=Estimate(0.15, 2**28), rough=True),
    QUICK,
    Effort(exact_within=Estimate(12, 2**29)),
)
_DOUBT = 0.02  # what a full look may yet move an estimate by
_TRIALS = 30  # in a short search; a foe too slow for so many is not tried
_ROUNDING = 1e-9


class Monster(NamedTuple):
    """One fighter of a foe's side: the text that he is read from, and any stats that are moved."""

    source: str
    moves: tuple[tuple[str, int], ...] = ()  # each stat with the points added, by name

    def moved(self, stat: str, points: int) -> "Monster":
        """The same with so many more points of a stat."""
        moves = dict(self.moves)
        moves[stat] = moves.get(stat, 0) + points
        return Monster(self.source, tuple(sorted(move for move in moves.items() if move[1])))


class Foe(NamedTuple):
    """A side that a party could meet: its waves, in order."""

    waves: tuple[tuple[Monster, ...], ...]

    @staticmethod
    def of(*waves: Sequence[Monster]) -> "Foe":
        """The side of these waves."""
        return Foe(tuple(map(tuple, waves)))

    @property
    def members(self) -> list[Monster]:
        return [member for wave in self.waves for member in wave]

    @property
    def points(self) -> int:
        """How far his stats are moved from the sheets', in all."""
        return sum(abs(points) for member in self.members for _, points in member.moves)

    @property
    def shape(self) -> Shape:
        if len(self.waves) > 1:
            return "gauntlet"
        return "mob" if len(self.members) > 1 else "boss"


class Trial(NamedTuple):
    """How the party does against one foe."""

    score: Score
    forecast: Forecast | None  # unless only the score was needed
    look: int  # FULL, if no closer look could change it
    seconds: float  # as counted beforehand, so that every machine makes the same search

    @property
    def drops(self) -> float:
        """The chance that any hero falls; 0 if it was not needed."""
        return self.forecast.progress.drops if self.forecast else 0.0

    @property
    def doubt(self) -> float:
        """The room to leave, so that he still fits after a full look."""
        return _DOUBT if self.score.interval and self.look < FULL else 0.0


class Wishes(NamedTuple):
    """What the GM asks for."""

    odds: float
    count: int
    shape: Shape | None = None
    max_drops: float | None = None

    def allows(self, foe: Foe) -> bool:
        """Whether a foe has the shape asked for."""
        return self.shape in (None, foe.shape)

    def miss(self, trial: Trial) -> float:
        """How far a score is from the odds."""
        return round(abs(trial.score.value - self.odds), 9)

    def is_near(self, trial: Trial) -> bool:
        """Whether a foe gives the odds."""
        return self.miss(trial) <= NEAR - trial.doubt

    def is_safe(self, trial: Trial) -> bool:
        """Whether a foe keeps within any cap on drops."""
        if self.max_drops is None:
            return True
        return trial.drops <= max(self.max_drops - trial.doubt, self.max_drops / 2) + _ROUNDING

    def fits(self, trial: Trial) -> bool:
        """Whether a foe does both."""
        return self.is_near(trial) and self.is_safe(trial)

    def is_weak(self, trial: Trial) -> bool:
        """Whether a stronger foe is wanted."""
        return trial.score.value > self.odds and self.is_safe(trial)


@dataclass(frozen=True)
class Judge:
    """Tries foes against one party, in one position."""

    scorer: Scorer
    party: Combatant
    position: Mapping[str, object]
    sheets: Mapping[str, Combatant]  # the GM's own monsters, by their sources
    with_odds: bool  # even a first look at a foe needs more than his score
    fights: int | None = None  # of the full look at a brawl, if an estimate was asked for

    def sheet(self, monster: Monster) -> Combatant:
        """A monster before any stat is moved."""
        return self.sheets.get(monster.source) or self.scorer.game.fighter(monster.source)

    def stats(self, monster: Monster) -> Mapping[str, Stat]:
        """The stats that may be moved, with his present values."""
        game, moves = self.scorer.game, dict(monster.moves)
        return {
            name: stat._replace(value=stat.value + moves.get(name, 0))
            for name, stat in game.rulebook.tunable(self.sheet(monster), game.contest).items()
        }

    def overrides(self, monster: Monster) -> dict[str, int]:
        """The stats that are written over his sheet."""
        moves = dict(monster.moves)
        return {name: stat.value for name, stat in self.stats(monster).items() if name in moves}

    def fighter(self, monster: Monster) -> Combatant:
        """The fighter that a Monster stands for. No sheet is read again."""
        game, sheet = self.scorer.game, self.sheet(monster)
        if not monster.moves:
            return sheet
        overrides = {game.rulebook.stats[name]: n for name, n in self.overrides(monster).items()}
        return game.fighter({**cast(Fields, game.as_data(sheet)), **overrides})

    def side(self, foe: Foe) -> Combatant:
        """A foe as a Lineup, or as one fighter."""
        fighters = {monster: self.fighter(monster) for monster in dict.fromkeys(foe.members)}
        waves = tuple(tuple(fighters[monster] for monster in wave) for wave in foe.waves)
        return self.scorer.game.side(Lineup(waves))

    def text(self, foe: Foe) -> str:
        """What any command reads back as a foe, in the GM's own names and files."""

        def written(monster: Monster) -> str:
            if not monster.moves:
                return monster.source
            return self.scorer.game.with_stats(monster.source, **self.overrides(monster))

        return side_text(map(written, wave) for wave in foe.waves)

    def effort(self, look: int) -> Effort:
        """How hard a look works on a brawl."""
        if self.fights and look > SCREEN:
            return Effort(exact_within=Estimate(0, 0), fights=self.fights)
        return _LOOKS[look]

    def fight(self, foe: Foe, look: int) -> Fight:
        """The party's fight against a foe, not yet solved."""
        return self.scorer.fight(Pair(self.party, self.side(foe)), self.effort(look), self.position)

    def check_party(self) -> None:
        """Refuse a party whose equals would be too slow for a search."""
        mirror = self.scorer.fight(Pair(self.party, self.party), _LOOKS[SCREEN])
        self.scorer.check_time(_TRIALS, _TRIALS * mirror.needs.seconds)
        mirror.score(mirror.start)  # a brawl that goes on for too long is refused only here

    def trial(self, foe: Foe, look: int) -> Trial | Refused:
        """Take one look at a foe."""
        try:
            fight = self.fight(foe, look)
            seconds = fight.needs.seconds
            if look == SCREEN:
                self.scorer.check_time(_TRIALS, _TRIALS * seconds)
                if not self.with_odds:  # which are half of the work
                    return Trial(fight.score(fight.start), None, look, seconds / 2)
            forecast = fight.forecast(fight.start)
        except SizeupError as mistake:
            return Refused(mistake.message)
        is_final = forecast.score.interval is None or self.effort(look) == self.effort(FULL)
        return Trial(forecast.score, forecast, FULL if is_final else look, seconds)

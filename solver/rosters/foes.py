"""A foe that `match` may offer, what the GM wishes of him, and the trial that weighs him."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple, TypeAlias, cast

from payoffs.system.lineup import Lineup, side_text
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Fields, Stat
from payoffs.text.errors import SizeupError
from solver.engine.limits import Estimate
from solver.fights.fight import Fight, Forecast, Score
from solver.fights.open_fight import Effort
from solver.rosters.scores import Refused, Scorer

Shape: TypeAlias = Literal["mob", "gauntlet", "boss"]

NEAR = 0.05
"""A miss that is still what was asked for."""

# Looks at a brawl. Each solves one within its seconds, and else estimates it in a third.
_ROUGH = Effort(exact_within=Estimate(0.15, 2**28), rough=True)
_CLOSER = Effort(exact_within=Estimate(1, 2**28), fights=500)
_LAST = Effort(exact_within=Estimate(6, 2**29), fights=4000)
_AS_ADVISE = Effort(exact_within=Estimate(12, 2**29))

_ROUGH_ERROR = 0.1  # how far off a rough score may be
_DOUBT = 0.015  # and a closer one
_DROPS_DOUBT = 0.05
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
        """The side of these waves, less any that are empty."""
        return Foe(tuple(tuple(wave) for wave in waves if wave))

    @property
    def members(self) -> list[Monster]:
        return [member for wave in self.waves for member in wave]

    @property
    def points(self) -> int:
        """How far his stats are moved from the sheets', in all."""
        return sum(abs(points) for member in self.members for _, points in member.moves)


class Trial(NamedTuple):
    """How the party does against one foe."""

    score: Score
    forecast: Forecast | None  # unless only the score was needed
    is_final: bool  # no closer look is to come
    seconds: float  # as counted beforehand, so that every machine makes the same search

    @property
    def drops(self) -> float:
        """The chance that any hero falls; 0 if it was not needed."""
        return self.forecast.progress.drops if self.forecast else 0.0

    @property
    def is_provisional(self) -> bool:
        """Whether it is an estimate that the last look may yet move."""
        return self.score.interval is not None and not self.is_final

    @property
    def is_sure(self) -> bool:
        """Whether the score is too near to 0 or 1 to say how strong the foe is."""
        return not 0.01 < self.score.value < 0.99

    @property
    def lead(self) -> float:
        """The score; or if the end is sure, further out the fewer winners fall and the sooner."""
        score = self.score.value
        if not (self.forecast and self.is_sure):
            return score
        winner = "you" if score > 0.5 else "foe"
        falls = [fall["chance"] for fall in self.forecast.progress.falls if fall["side"] == winner]
        ease = 0.2 * (1 - fmean(falls or [0])) + 0.05 / max(1, self.forecast.chances.turns)
        return score + ease if winner == "you" else score - ease


@dataclass(frozen=True)
class Wishes:
    """What the GM asks for. A provisional trial must meet it with room to spare."""

    odds: float
    count: int
    shape: Shape | None = None
    max_drops: float | None = None

    def miss(self, trial: Trial) -> float:
        """How far a score is from the odds."""
        return round(abs(trial.score.value - self.odds), 9)

    def is_near(self, trial: Trial) -> bool:
        """Whether a foe gives the odds."""
        return self.miss(trial) <= (NEAR - _DOUBT if trial.is_provisional else NEAR)

    def excess(self, trial: Trial) -> float:
        """How far a foe is past any cap on drops."""
        if (cap := self.max_drops) is None:
            return 0.0
        if trial.is_provisional and cap < 1:
            cap = max(cap - _DROPS_DOUBT, cap / 2)
        return max(0.0, trial.drops - cap - _ROUNDING)

    def fits(self, trial: Trial) -> bool:
        """Whether a foe gives the odds within the cap."""
        return self.is_near(trial) and not self.excess(trial)

    def is_weak(self, trial: Trial) -> bool:
        """Whether a stronger foe would be nearer to the wishes."""
        return trial.score.value > self.odds and not self.excess(trial)

    def distance(self, trial: Trial) -> float:
        """How far a foe is from both wishes."""
        return round(abs(trial.lead - self.odds) + self.excess(trial) / 2, 9)


@dataclass(frozen=True)
class Judge:
    """Tries foes against one party, in one position."""

    scorer: Scorer
    party: Combatant
    position: Mapping[str, object]
    sheets: Mapping[str, Combatant]  # the GM's own monsters, by their sources
    with_odds: bool  # even a screen needs more than the score, which doubles an exact solve
    fights: int | None = None  # of every closer look at a brawl, if an estimate was asked for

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

    def fight(self, foe: Foe, effort: Effort = _ROUGH) -> Fight:
        """The party's fight against a foe, not yet solved."""
        return self.scorer.fight(self.party, self.side(foe), effort, self.position)

    def check_party(self) -> None:
        """Refuse a party whose equals would be too slow for a search."""
        mirror = self.scorer.fight(self.party, self.party, _ROUGH)
        self.scorer.check_time(_TRIALS, _TRIALS * mirror.needs.seconds)
        mirror.score(mirror.start)  # a brawl that goes on for too long is refused only here

    def check_many(self, foes: Sequence[Foe]) -> None:
        """Refuse more foes than can be screened in time."""
        pairs = [(self.party, self.side(foe)) for foe in foes]
        self.scorer.check_time(len(pairs), self.scorer.needs(pairs, _ROUGH).seconds)

    def glance(self, foe: Foe) -> Trial | Refused:
        """The cheapest trial."""
        return self._trial(foe, _ROUGH, is_final=False)

    def screen(self, foe: Foe, odds: float) -> Trial | Refused:
        """A glance, and then a closer look at an estimate that may be near the odds."""
        rough = self.glance(foe)
        if isinstance(rough, Refused) or rough.is_sure or not rough.is_provisional:
            return rough
        if abs(rough.score.value - odds) > NEAR + _ROUGH_ERROR:
            return rough
        return self._trial(foe, _CLOSER, is_final=False)

    def weigh(self, foe: Foe, is_capped: bool) -> Trial | Refused:
        """The last look. Drops vary far more than scores, so under a cap it is `advise`'s own."""
        return self._trial(foe, _AS_ADVISE if is_capped else _LAST, is_final=True)

    def _trial(self, foe: Foe, look: Effort, is_final: bool) -> Trial | Refused:
        try:
            if self.fights and not look.rough:
                look, is_final = Effort(exact_within=Estimate(0, 0), fights=self.fights), True
            elif look.fights and look.exact_within:
                share = look.exact_within.seconds / 3 / self.fight(foe, look).needs.seconds
                look = look._replace(fights=round(look.fights * min(1, max(0.2, share))))
            fight = self.fight(foe, look)
            seconds = fight.needs.seconds
            if look.rough:
                self.scorer.check_time(_TRIALS, _TRIALS * seconds)
            if look.rough and not self.with_odds:
                return Trial(fight.score(fight.start), None, False, seconds / 2)
            forecast = fight.forecast(fight.start)
        except SizeupError as mistake:
            return Refused(mistake.message)
        return Trial(forecast.score, forecast, is_final or not forecast.score.interval, seconds)

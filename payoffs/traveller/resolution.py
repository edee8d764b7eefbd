"""The MegaTraveller rules: which moves are open, and what comes of one action. Start reading here.

Each step of the rule is written once. An action's `odds` weigh every roll through those steps for
the tables; its `roll` takes the dice through the same steps for play.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from payoffs.contest.contest import Side
from payoffs.contest.dice import Dice, Roll, ways
from payoffs.traveller.fighter import Traveller
from payoffs.traveller.phases import NOBODY, Change, Phase, who
from payoffs.traveller.rules import TravellerRules
from payoffs.traveller.techniques import NEVER, STAND_UP, WAIT, Technique

RISING = Technique(STAND_UP, "escape", common=True)
_FILLERS = {STAND_UP: RISING, WAIT: Technique(WAIT, "wait")}
_DUST = 1e-9  # a share such as 1/3 is not exact, and three thirds must not round down to 0


class Outcome(NamedTuple):
    """One way for an action to turn out."""

    change: Change
    damage: int = 0


class Rolled(NamedTuple):
    """An action taken with dice. A roll that was not called for is None."""

    result: Outcome
    modifier: int
    roll: int | None
    margin: int | None  # None if it failed
    defence_modifier: int = 0
    defence_roll: int | None = None
    stopped: bool = False
    damage_roll: int | None = None
    footing_roll: int | None = None


Odds = Mapping[Outcome, float]


def _damage(points: int, share: float) -> int:
    return int(points * share + _DUST)


@cache
def _damages(dice: int, points: int, share: float) -> list[tuple[int, int]]:
    """Each damage, with how many throws give it."""
    counts: Counter[int] = Counter()
    for thrown, count in ways(dice).items():
        counts[_damage(thrown + points, share)] += count
    return list(counts.items())


@lru_cache(maxsize=8)
def _known_odds(*_: object) -> dict[object, Odds]:
    """One table for all the duels that agree in what `odds` reads, but for the DM to hit."""
    return {}


class Duel:
    """Two fighters, the rules and the techniques. `side` is whoever is acting or rolling."""

    caught: Side | None = None  # in a scene, he who wants to flee or draw

    def __init__(
        self,
        fighters: tuple[Traveller, Traveller],
        rules: TravellerRules,
        techniques: Mapping[str, Technique],
    ) -> None:
        self.fighters, self.rules = fighters, rules
        self.techniques = {name: move.under(rules) for name, move in techniques.items()}
        self.open = [[m for m in self.techniques.values() if not self.lacks(s, m)] for s in Side]
        self.disarms = any(move.disarm for move in techniques.values())
        self.holds = any(move.hold for move in techniques.values())
        bodies = (fighter.strength + fighter.dex + fighter.end for fighter in fighters)
        self.out_at = [max(1, math.ceil(body * rules.out_at - _DUST)) for body in bodies]
        self._chances: dict[int, float] = {}
        self._good: dict[int, range] = {}
        traits = (
            (self._agility(s), f.armor, f.art, f.weapon, f.pistol) for s, f in enumerate(fighters)
        )
        self._odds = _known_odds(rules, *self.techniques.values(), *traits)

    # The moves

    def blows(self, side: Side, at_prone: bool) -> list[Technique]:
        """His attacks that can be thrown at a standing foe, or at a prone one."""
        return [m for m in self.open[side] if m.attacks and m.location(at_prone) != NEVER]

    def of_kind(self, side: Side, kind: str) -> list[Technique]:
        return [move for move in self.open[side] if move.kind == kind]

    def technique(self, name: str) -> Technique:
        return _FILLERS.get(name) or self.techniques[name]

    def lacks(self, side: Side, move: Technique) -> str:
        """Why he can never play a move; empty if he can."""
        if move.only_disarms and not self.armed(side.other, Phase(drawn=1)):
            return "needs an armed foe"
        return self.fighters[side].lacks(move)

    def hindrance(self, side: Side, move: Technique, phase: Phase) -> str:
        """Why a move that is open to him is not so now, posture aside; empty if it is."""
        if move.needs and phase.is_disarmed(side):
            return "he is disarmed"
        if move.only_disarms and not self.armed(side.other, phase):
            return "his foe holds no weapon"
        return ""

    def armed(self, side: Side, phase: Phase) -> bool:
        """Whether he holds a weapon that could be taken from him."""
        fighter = self.fighters[side]
        return bool(fighter.weapon or fighter.pistol) and not phase.is_disarmed(side)

    def is_stunned(self, side: Side, phase: Phase) -> bool:
        return bool(phase.stunned) and side is not self.caught

    def plight(self, side: Side, phase: Phase) -> str:
        """What keeps him from attacking; empty if nothing."""
        plights = {
            "stunned": self.is_stunned(side, phase),
            "held": phase.is_held(side),
            "prone": phase.is_prone(side),
        }
        return next((plight for plight, applies in plights.items() if applies), "")

    @property
    def gauges(self) -> list[str]:
        """The fields of a Phase that this duel uses."""
        unused = ["stunned", "drawn"] if self.disarms else ["stunned", "drawn", "disarmed"]
        return [key for key in Phase._fields if key not in unused]

    # The coin, and the 2D task

    def leader(self, roll: int) -> Side:
        """Who leads a round, by the roll of the coin."""
        return Side.YOU if roll >= self.rules.lead_on else Side.FOE

    def limited(self, dm: int) -> int:
        """A DM, kept within its limit."""
        return max(-self.rules.dm_limit, min(self.rules.dm_limit, dm))

    def margin(self, roll: int, dm: int) -> int | None:
        """By how much a roll succeeds; None if it fails."""
        margin = roll + dm - self.rules.target
        return margin if margin >= 0 and roll > self.rules.fumble else None

    def chance(self, dm: int) -> float:
        """The chance that a task succeeds at a DM."""
        if dm not in self._chances:
            good = sum(n for roll, n in ways(2).items() if self.margin(roll, dm) is not None)
            self._chances[dm] = good / 36
        return self._chances[dm]

    def task(self, side: Side, purpose: str, dm: int) -> Roll:
        """The call for a roll of 2D at a DM."""
        if dm not in self._good:
            good = (roll for roll in ways(2) if self.margin(roll, dm) is not None)
            self._good[dm] = range(min(good, default=13), 13)
        return Roll(side, 2, purpose, "", dm, self._good[dm])

    # The modifiers

    def _training(self, side: Side, move: Technique) -> int:
        """What a move takes off his DM: its DF, and more if it is outside his art."""
        return -move.df - (0 if self.fighters[side].knows(move) else self.rules.untrained_penalty)

    def _agility(self, side: int) -> int:
        return self.fighters[side].skill + self.fighters[side].dex // self.rules.stat_step

    def aim(self, side: Side, blow: Technique, phase: Phase) -> int:
        """The DM to hit, before its limit."""
        rules, own, other = self.rules, self.fighters[side], 1 - side
        skill = own.skill + own.strength // rules.stat_step + self._training(side, blow)
        guard = self.fighters[other].skill + rules.to_hit_penalty
        return skill - guard + sum(self.openings(side, phase).values())

    def openings(self, side: Side, phase: Phase) -> dict[str, int]:
        """What the other's posture and balance add to a side's DM to hit, by their cause."""
        other = 1 - side
        return {
            "at a prone foe": self.rules.prone_bonus if phase.is_prone(other) else 0,
            "at a held foe": self.rules.held_bonus if phase.is_held(other) else 0,
            "for the foe's imbalance": phase.imbalance_of(other),
        }

    def aim_why(self, side: Side, phase: Phase) -> str:
        """The same in words: `+2 at a prone foe`; empty against a steady foe."""
        return ", ".join(f"{dm:+} {why}" for why, dm in self.openings(side, phase).items() if dm)

    def defence_dm(self, side: Side, defence: Technique, blow: Technique, margin: int) -> int:
        """The DM to stop a blow that has hit by some margin."""
        skill = self._agility(side) + defence.bonus + self._training(side, defence)
        return self.limited(skill - blow.bonus - margin)

    def footing_dm(self, side: Side, move: Technique = RISING) -> int:
        """To keep his feet, get up, act while caught in melee, or escape with a move."""
        edge = self._agility(side) - self._agility(1 - side)
        return self.limited(edge + move.bonus + self._training(side, move))

    # What comes of it

    def armor_share(self, side: Side, blow: Technique) -> float:
        """The share of his blow's damage that gets through the other's armor."""
        armor = self.fighters[1 - side].armor
        if blow.pen >= self.rules.full_pen * armor:
            return 1.0
        return self.rules.low_pen_share if blow.pen >= armor else 0.0

    def share(self, side: Side, blow: Technique, defence: Technique, stopped: bool) -> float:
        """The share that gets through both the armor and the defence."""
        return self.armor_share(side, blow) * (defence.share if stopped else 1.0)

    @staticmethod
    def damage(blow: Technique, rolled: int, share: float) -> int:
        return _damage(rolled + blow.points, share)

    @staticmethod
    def _spent(side: Side, own: int, others: int = 0) -> Change:
        """The change of so much imbalance to a side, and to the other."""
        return Change(others, own) if side else Change(own, others)

    def _defended(self, side: Side, blow: Technique, defence: Technique) -> Change:
        return self._spent(side, blow.bal + defence.abal, defence.bal)

    def _recovered(self, side: Side, move: Technique) -> Change:
        spent = self._spent(side, move.bal)
        return spent._replace(risen=who(side)) if move is RISING else spent._replace(freed=True)

    @staticmethod
    def _topples(move: Technique, victim: Side, phase: Phase) -> bool:
        return move.knockdown and not phase.is_prone(victim)

    def _inflict(
        self, phase: Phase, change: Change, move: Technique, victim: Side, falls: bool
    ) -> Change:
        """Add the effects of a technique that has worked."""
        return change._replace(
            imbalance=change.imbalance + (0 if victim else move.imbalance),
            foe_imbalance=change.foe_imbalance + (move.imbalance if victim else 0),
            felled=who(victim) if falls else NOBODY,
            seized=who(victim) if move.hold else NOBODY,
            disarmed=who(victim) if move.disarm and self.armed(victim, phase) else NOBODY,
        )

    # With dice

    def roll(self, phase: Phase, side: Side, own: str, other: str, dice: Dice) -> Rolled:
        """`own` is the move of the side whose action it is, and `other` the answer to it."""
        move = self.technique(own)
        if move.attacks:
            return self._roll_blow(phase, side, move, self.techniques[other], dice)
        dm = self.footing_dm(side, move)
        roll = dice(self.task(side, "to stand" if move is RISING else "to escape", dm))
        if (margin := self.margin(roll, dm)) is None:
            return Rolled(Outcome(self._spent(side, move.bal)), dm, roll, None)
        footing, falls = self._roll_footing(phase, move, side.other, dice)
        change = self._inflict(phase, self._recovered(side, move), move, side.other, falls)
        return Rolled(Outcome(change), dm, roll, margin, footing_roll=footing)

    def _roll_blow(
        self, phase: Phase, side: Side, blow: Technique, defence: Technique, dice: Dice
    ) -> Rolled:
        dm, defender = self.limited(self.aim(side, blow, phase)), side.other
        call = self.task(side, "to hit", dm)._replace(margin_counts=True, verdicts=("Hit", "Miss"))
        roll = dice(call._replace(why=self.aim_why(side, phase)))
        margin = self.margin(roll, dm)
        defence_dm = self.defence_dm(defender, defence, blow, margin or 0)
        if margin is None:
            return Rolled(Outcome(self._spent(side, blow.bal)), dm, roll, None, defence_dm)
        defence_roll = dice(self.task(defender, "to defend", defence_dm))
        stopped = self.margin(defence_roll, defence_dm) is not None
        share = self.share(side, blow, defence, stopped)
        thrown = dice(Roll(side, blow.dv, "for damage")) if share and blow.dv else None
        winner, victim = (defence, side) if stopped else (blow, defender)
        footing, falls = self._roll_footing(phase, winner, victim, dice)
        change = self._inflict(phase, self._defended(side, blow, defence), winner, victim, falls)
        result = Outcome(change, self.damage(blow, thrown or 0, share))
        return Rolled(result, dm, roll, margin, defence_dm, defence_roll, stopped, thrown, footing)

    def _roll_footing(
        self, phase: Phase, move: Technique, victim: Side, dice: Dice
    ) -> tuple[int | None, bool]:
        """The victim's roll to keep his feet, if a move calls for one, and whether he falls."""
        if not self._topples(move, victim, phase):
            return None, False
        roll = dice(self.task(victim, "for footing", self.footing_dm(victim)))
        return roll, self.margin(roll, self.footing_dm(victim)) is None

    # Over all the dice

    def odds(self, phase: Phase, side: Side, own: str, other: str) -> Odds:
        """The chance of every result that `roll` can give."""
        move = self.technique(own)
        dm = self.limited(self.aim(side, move, phase)) if move.attacks else 0
        key = side, own, other, dm, phase.prone, phase.disarmed, phase.stunned, phase.drawn
        if key not in self._odds:
            odds = self._weighed(phase, side, move, other, dm)
            self._odds[key] = {result: chance for result, chance in odds.items() if chance}
        return self._odds[key]

    def _weighed(self, phase: Phase, side: Side, move: Technique, other: str, dm: int) -> Odds:
        """The odds, worked out afresh."""
        if move.attacks:
            return self._blow_odds(phase, side, move, self.techniques[other], dm)
        return self._recovery_odds(phase, side, move)

    def _recovery_odds(self, phase: Phase, side: Side, move: Technique) -> Odds:
        works = self.chance(self.footing_dm(side, move))
        effects = self._effect_odds(phase, self._recovered(side, move), move, side.other)
        odds = {Outcome(change): works * chance for change, chance in effects.items()}
        return odds | {Outcome(self._spent(side, move.bal)): 1 - works}

    def _blow_odds(
        self, phase: Phase, side: Side, blow: Technique, defence: Technique, dm: int
    ) -> Odds:
        odds: defaultdict[Outcome, float] = defaultdict(float)
        odds[Outcome(self._spent(side, blow.bal))] = 1 - self.chance(dm)
        defender, stops, lands = side.other, 0.0, 0.0
        for roll, count in ways(2).items():
            if (margin := self.margin(roll, dm)) is not None:
                defends = self.chance(self.defence_dm(defender, defence, blow, margin))
                stops, lands = stops + count / 36 * defends, lands + count / 36 * (1 - defends)
        for stopped, weight in ((True, stops), (False, lands)):
            share = self.share(side, blow, defence, stopped)
            winner, victim = (defence, side) if stopped else (blow, defender)
            effects = self._effect_odds(phase, self._defended(side, blow, defence), winner, victim)
            damages = _damages(blow.dv, blow.points, share)
            for change, chance in effects.items():
                each = weight * chance / 6**blow.dv
                for damage, count in damages:
                    odds[Outcome(change, damage)] += each * count
        return odds

    def _effect_odds(
        self, phase: Phase, change: Change, move: Technique, victim: Side
    ) -> dict[Change, float]:
        """The chance of each change that a technique which has worked can make."""
        if not self._topples(move, victim, phase):
            return {self._inflict(phase, change, move, victim, False): 1.0}
        stands = self.chance(self.footing_dm(victim))
        return {
            self._inflict(phase, change, move, victim, False): stands,
            self._inflict(phase, change, move, victim, True): 1 - stands,
        }

    def average(self, phase: Phase, side: Side, blow: str, defence: str) -> float:
        """The damage that a blow does on average, misses included."""
        return sum(r.damage * chance for r, chance in self.odds(phase, side, blow, defence).items())

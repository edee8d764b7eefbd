"""One action of the MegaTraveller rules. Start reading here.

1. The actor rolls 2D, plus a DM, for the target number. Hit or miss, the move costs him balance.
2. After a hit, the other rolls for his defence, less the margin of that hit.
3. The dice of damage are cut by his armor, and by a defence that worked.
4. Whichever of the two moves worked has its effects: it may fell, hold, disarm or unbalance.

`Action.outcome` is that rule, once the dice are known. `Action.odds` weighs it over all the dice
for the tables, and `play.py` rolls them.
"""

from functools import lru_cache

from payoffs.contest.contest import Side
from payoffs.contest.dice import ways
from payoffs.system.state import Pair
from payoffs.traveller.duel import DUST, Duel
from payoffs.traveller.phases import NOBODY, Change, Odds, Phase, who
from payoffs.traveller.rules import TravellerRules
from payoffs.traveller.techniques import DRAW, FILLERS, FLEE, STAND_UP, TRY, WAIT, Technique

_NO_ANSWER = FILLERS[WAIT]


class Action:
    """One side's move in a phase, and the other's answer to it."""

    def __init__(
        self, duel: Duel, phase: Phase, side: Side, move: Technique, answer: Technique = _NO_ANSWER
    ) -> None:
        self.duel, self.phase, self.side, self.move, self.answer = duel, phase, side, move, answer
        # The DM of the actor's roll.
        self.dm = _limited(duel.rules, self.aim) if move.attacks else footing_dm(duel, side, move)

    @staticmethod
    def of(duel: Duel, phase: Phase, moves: Pair) -> "Action | None":
        """The action that two moves make; None before the coin."""
        if (side := phase.actor) is None:
            return None
        move, answer = duel.technique(moves[side]), duel.technique(moves[1 - side])
        return Action(duel, phase, side, move, answer)

    # The rule

    def outcome(
        self, works: bool, stopped: bool = False, thrown: int = 0, falls: bool = False
    ) -> tuple[Change, int]:
        """What it changes, and its damage.

        The dice have said whether the move `works`, whether the defence `stopped` it, the total
        `thrown` for damage, and whether a victim who rolled for his footing `falls`.
        """
        duel, phase, side, move, answer = self.duel, self.phase, self.side, self.move, self.answer
        imbalance = [0, 0]
        imbalance[side] = move.bal
        if not works:
            return Change(imbalance[0], imbalance[1], stunned=self._stunned(0)), 0
        if move.attacks:
            imbalance[side] += answer.abal
            imbalance[1 - side] += answer.bal
        winner, victim = self.winner(stopped)
        imbalance[victim] += winner.imbalance
        damage = int((thrown + move.points) * self.share(stopped) + DUST)
        change = Change(
            imbalance=imbalance[Side.YOU],
            foe_imbalance=imbalance[Side.FOE],
            felled=who(victim) if falls else NOBODY,
            risen=who(side) if move.name == STAND_UP else NOBODY,
            seized=who(victim) if winner.hold else NOBODY,
            freed=move.kind == "escape" and move.name != STAND_UP,
            disarmed=who(victim) if winner.disarm and duel.armed(victim, phase) else NOBODY,
            stunned=self._stunned(damage),
            drawn=int(move.kind == TRY and move.name == DRAW),
            fled=move.kind == TRY and move.name == FLEE,
        )
        return change, damage

    def winner(self, stopped: bool) -> tuple[Technique, Side]:
        """The move that has its effects, and their victim."""
        return (self.answer, self.side) if stopped else (self.move, self.side.other)

    def topples(self, stopped: bool) -> bool:
        """Whether that victim must roll for his footing."""
        winner, victim = self.winner(stopped)
        return winner.knockdown and not self.phase.is_prone(victim)

    def share(self, stopped: bool = False) -> float:
        """The share of the damage that gets through the armor, and any defence that worked."""
        rules, armor = self.duel.rules, self.duel.fighters[1 - self.side].armor
        passed = self.answer.share if stopped else 1.0
        if self.move.pen >= rules.full_pen * armor:
            return passed
        return rules.low_pen_share * passed if self.move.pen >= armor else 0.0

    def stuns(self, damage: int) -> bool:
        """Whether so much damage stuns. Only the blow of a fighter who is caught can."""
        # Not a shot: it could not miss a stunned man, so one stun would settle the scene.
        is_able = self.side is self.duel.caught and self.move.attacks
        return is_able and damage >= self.duel.rules.stun_damage

    def _stunned(self, damage: int) -> int:
        """For how many of the caught fighter's actions his attacker is stunned afterwards."""
        if self.side is not self.duel.caught:
            return self.phase.stunned
        if self.stuns(damage):
            return self.duel.rules.stun_actions
        return max(0, self.phase.stunned - 1)

    # The modifiers

    @property
    def is_certain(self) -> bool:
        """Whether it takes no roll: a try, while the attacker is stunned."""
        return self.move.kind == TRY and self.phase.stunned > 0

    @property
    def aim(self) -> int:
        """The DM to hit, before its limit."""
        duel, side, blow = self.duel, self.side, self.move
        own, other = duel.fighters[side], duel.fighters[1 - side]
        skill = own.skill + own.strength // duel.rules.stat_step + _training(duel, side, blow)
        return skill - other.skill - duel.rules.to_hit_penalty + sum(self.openings.values())

    @property
    def openings(self) -> dict[str, int]:
        """What the other's posture and balance add to a blow's DM, by their cause."""
        rules, phase, other = self.duel.rules, self.phase, 1 - self.side
        return {
            "at a prone foe": rules.prone_bonus if phase.is_prone(other) else 0,
            "at a held foe": rules.held_bonus if phase.is_held(other) else 0,
            "for the foe's imbalance": phase.imbalance_of(other),
        }

    def defence_dm(self, margin: int) -> int:
        """The DM to stop a blow that has hit by some margin."""
        return _limited(self.duel.rules, self._guard - margin)

    @property
    def _guard(self) -> int:
        """The DM to stop the blow, before the margin and the limit."""
        duel, defender, defence = self.duel, self.side.other, self.answer
        skill = _agility(duel, defender) + defence.bonus + _training(duel, defender, defence)
        return skill - self.move.bonus

    # Over all the dice

    @property
    def chance(self) -> float:
        """The chance that the move works, before any defence."""
        if self.move.name == WAIT:
            return 0.0
        return 1.0 if self.is_certain else chance_at(self.duel.rules, self.dm)

    def odds(self) -> Odds:
        """The chance of every outcome."""
        key = self._likeness, self.dm
        if (odds := self.duel.known_odds.get(key)) is None:
            odds = self.duel.known_odds[key] = {}
            works = self.chance
            stops = (
                _chance_stopped(self.duel.rules, self.dm, self._guard) if self.move.attacks else 0
            )
            change, _ = self.outcome(works=False)
            _add(odds, {change: {0: 1.0}}, 1 - works)
            for stopped, weight in ((True, stops), (False, works - stops)):
                if weight > DUST:
                    _add(odds, self._odds_once_it_works(stopped), weight)
        return odds

    def average(self) -> float:
        """Its damage on average, misses included."""
        return sum(n * chance for damages in self.odds().values() for n, chance in damages.items())

    @property
    def _likeness(self) -> tuple[object, ...]:
        """Equal for two actions whose outcomes are the same for the same dice."""
        phase, moves = self.phase, (self.side, self.move.name, self.answer.name)
        return moves, phase.prone, phase.disarmed, phase.stunned, phase.drawn

    def _odds_once_it_works(self, stopped: bool) -> Odds:
        key = self._likeness, "stopped" if stopped else "landed"
        if key not in self.duel.known_odds:
            odds = self.duel.known_odds[key] = {}
            _, victim = self.winner(stopped)
            stands = footing_chance(self.duel, victim) if self.topples(stopped) else 1.0
            dice = self.move.dv if self.share(stopped) else 0
            for falls, chance in ((False, stands), (True, 1 - stands)):
                for thrown, count in ways(dice).items() if chance else ():
                    change, damage = self.outcome(True, stopped, thrown, falls)
                    _add(odds, {change: {damage: count / 6**dice}}, chance)
        return self.duel.known_odds[key]


def _add(odds: Odds, more: Odds, weight: float) -> None:
    """Add to some odds a share of others."""
    for change, damages in more.items() if weight else ():
        own = odds.setdefault(change, {})
        for damage, chance in damages.items():
            own[damage] = own.get(damage, 0.0) + weight * chance


def successes(rules: TravellerRules, dm: int) -> range:
    """The totals of 2D that succeed at a DM."""
    return range(max(2, rules.fumble + 1, rules.target - dm), 13)


def chance_at(rules: TravellerRules, dm: int) -> float:
    """The chance that a task succeeds at a DM."""
    return sum(ways(2)[total] for total in successes(rules, dm)) / 36


@lru_cache(maxsize=4096)  # most pairs of moves share their DMs
def _chance_stopped(rules: TravellerRules, dm: int, guard: int) -> float:
    """The chance of a hit that the defence then stops."""
    margins = {roll + dm - rules.target: ways(2)[roll] / 36 for roll in successes(rules, dm)}
    return sum(p * chance_at(rules, _limited(rules, guard - n)) for n, p in margins.items())


def footing_dm(duel: Duel, side: Side, move: Technique = FILLERS[STAND_UP]) -> int:
    """The DM to keep his feet, get up, act while caught in melee, or escape with a move."""
    edge = _agility(duel, side) - _agility(duel, side.other)
    return _limited(duel.rules, edge + move.bonus + _training(duel, side, move))


def footing_chance(duel: Duel, side: Side) -> float:
    return chance_at(duel.rules, footing_dm(duel, side))


def _limited(rules: TravellerRules, dm: int) -> int:
    return max(-rules.dm_limit, min(rules.dm_limit, dm))


def _agility(duel: Duel, side: Side) -> int:
    return duel.fighters[side].skill + duel.fighters[side].dex // duel.rules.stat_step


def _training(duel: Duel, side: Side, move: Technique) -> int:
    """What a move takes off his DM: its DF, and more if it is outside his art."""
    return -move.df - (0 if duel.fighters[side].knows(move) else duel.rules.untrained_penalty)

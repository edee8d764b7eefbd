"""Which maneuvers one fighter may play, and what he calls them."""

from bisect import bisect_left
from collections.abc import Collection
from functools import cached_property
from types import SimpleNamespace
from typing import cast

import numpy as np

from payoffs.contest.contest import Move, Numbers, Side
from payoffs.gurps.effects import ACTING_KEYS, HT_ONLY, NO_EFFECT, Condition, Conditions, Effect
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import Maneuver, NamedManeuver, read_pair
from payoffs.gurps.rules import Rules
from payoffs.gurps.turn import Slip
from payoffs.system.referee import Repertoire
from payoffs.system.state import SEERS, Named, State, key_of
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import counted, fold, in_full, nearest, quote

TEMPERAMENTS = {  # these are ours; the text has none
    "berserker": "never defends and never holds back",
    "cautious": "keeps at least half of his points on defense",
    "tactician": "holds back whenever he lacks the look",
    "show-off": "scorns the plain attack for named moves and effects",
}
_NOTHING = Maneuver(0, 0)


class Maneuvers(Repertoire):
    """One fighter's maneuvers under some rules."""

    def __init__(
        self,
        fighter: Fighter,
        rules: Rules,
        side: Side = Side.YOU,
        number: int = 1,
        idle: Collection[str] = (),
    ) -> None:
        """`number` is his in his wave. `idle` effects can do nothing in this contest."""
        self.fighter, self.owner, self.side = fighter, fighter.title, side
        self.rules, self.effects, self._idle = rules, rules.all_effects, idle
        self.conditions = Conditions.of(self.effects.values())
        self.condition_key = key_of(side, number, "condition")
        self._bank_key = key_of(side, 1, "bank")
        self.level = fighter.tactical
        can_bank = rules.bank != "off" and self.level > 0
        self.bank_limit = (rules.bank_cap or self.level) if can_bank else 0
        self.taught = fighter.style.maneuvers if fighter.style else ()
        self.only_named = rules.repertoire == "named" and fighter.style is not None
        self.names = {n.maneuver: n.name for n in reversed(self.taught) if not self.lacks(n)}
        if self.only_named and self._is_stranded(self.level):
            raise SizeupError(
                f"with repertoire=named, {fighter.title} can play nothing: no maneuver of his"
                f" style is open at skill {fighter.skill} and tactical level {self.level}."
            )

    # What he can afford

    @cached_property
    def maneuvers(self) -> tuple[Maneuver, ...]:
        """All that he could play with a full bank, best liked first."""
        moves = set(self.names)
        if not self.only_named:
            for effect in [NO_EFFECT, *(each for each in self.effects.values() if each.open)]:
                most = self.level + self.bank_limit - effect.cost
                for attack in range(most + 1):
                    moves.update(Maneuver(attack, d, effect.name) for d in range(most - attack + 1))
        elif self._is_stranded(min(map(self.level_under, range(len(self.conditions))))):
            moves.add(_NOTHING)
        return tuple(sorted(moves, key=self.liking))

    def liking(self, maneuver: Maneuver) -> tuple[int, int, int, str]:
        """The order in which ties are broken: more points spent first, then more attack."""
        return -self.spent(maneuver), -maneuver.attack, -maneuver.defense, maneuver.effect

    def spent(self, maneuver: Maneuver) -> int:
        """The points that a maneuver takes, with its effect."""
        cost = self.effects[maneuver.effect].cost if maneuver.effect else 0
        return maneuver.attack + maneuver.defense + cost

    def level_under(self, condition: int) -> int:
        """His tactical level under a condition. A stagger does not lower his `bank_limit`."""
        return max(0, self.level - self.conditions[condition].effect.stagger)

    def affordable(self, points: int) -> list[int]:
        """The places in `maneuvers` of what he may play in a duel, with so many points."""
        first = bisect_left(self.maneuvers, -points, key=lambda move: -self.spent(move))
        places = range(first, len(self.maneuvers))
        if self.only_named and not self._is_stranded(points):
            return [place for place in places if self.maneuvers[place] in self.names]
        return list(places)

    def in_brawl(self, condition: int) -> list[int]:
        """The same in a brawl, where he spends every point unless he is kept to his style."""
        level = self.level_under(condition)
        places = self.affordable(level)
        if self.only_named:
            return places
        return [place for place in places if self.spent(self.maneuvers[place]) == level]

    def _is_stranded(self, points: int) -> bool:
        """Whether he can afford none of his style. Kept to it, he then plays 0/0."""
        return all(self.spent(move) > points for move in self.names)

    def lacks(self, named: NamedManeuver) -> str:
        """What a named maneuver needs that he does not have; empty if nothing."""
        if named.maneuver.effect and named.maneuver.effect not in self.effects:
            return f"needs the effect {named.maneuver.effect}, which is not in play"
        if self.fighter.skill < named.skill:
            return f"needs skill {named.skill}; he has {self.fighter.skill}"
        if (spent := self.spent(named.maneuver)) > self.level + self.bank_limit:
            return f"needs {counted(spent, 'point')}; his tactical level is {self.level}"
        return ""

    # In figures, for `run_turn`

    def slip(self, maneuver: Maneuver) -> Slip:
        """One maneuver in figures."""
        effect = self.effects.get(maneuver.effect, NO_EFFECT)
        leaves = self.conditions.fresh(effect.name)
        return Slip(maneuver.attack, maneuver.defense, self.spent(maneuver), leaves, effect)

    def slips(self, places: Numbers) -> Slip:
        """The maneuvers at some places in `maneuvers`, as arrays of the same shape."""
        attack, defense, which = self._pairs[:, places]
        if not self.effects:
            return Slip(attack, defense, attack + defense, 0, NO_EFFECT)
        cost, leaves, *values = self._effect_table[:, which]
        keys = {key.replace("-", "_"): own for key, own in zip(ACTING_KEYS, values, strict=True)}
        effect = cast(Effect, SimpleNamespace(**keys))
        return Slip(attack, defense, attack + defense + cost, leaves, effect)

    @cached_property
    def _pairs(self) -> Numbers:
        """[attack, defense and effect, maneuver]. The effect is a column of `_effect_table`."""
        columns = {name: column for column, name in enumerate(["", *self.effects])}
        rows = [(move.attack, move.defense, columns[move.effect]) for move in self.maneuvers]
        return np.array(rows, np.int32).T

    @cached_property
    def _effect_table(self) -> Numbers:
        """[its cost, the condition that it leaves and each key, effect]. The first is none."""
        rows = [
            (effect.cost, self.conditions.fresh(effect.name), *map(effect.value, ACTING_KEYS))
            for effect in [NO_EFFECT, *self.effects.values()]
        ]
        return np.array(rows, np.int32).T

    # In a state

    def condition(self, state: State) -> Condition:
        return self.conditions[state.get(self.condition_key, 0)]

    def level_at(self, state: State) -> int:
        return self.level_under(state.get(self.condition_key, 0))

    def bank(self, state: State) -> int:
        return state.get(self._bank_key, 0)

    def has_look(self, state: State) -> bool:
        return SEERS[state.get("sees", 0)] is self.side

    def objection(self, move: Move, state: State) -> str:
        maneuver, level, bank = cast(Maneuver, move), self.level_at(state), self.bank(state)
        if (spent := self.spent(maneuver)) > level + bank:
            lowered = f" under {self.condition(state).name}" if level < self.level else ""
            saved = f" and his bank {bank}" if self.bank_limit else ""
            return (
                f"it takes {counted(spent, 'point')}, and his tactical level is"
                f" {level}{lowered}{saved}"
            )
        if maneuver in self.names or (maneuver == _NOTHING and self._is_stranded(level + bank)):
            return ""
        if self.only_named:
            return "repertoire=named allows only the maneuvers of his style"
        if maneuver.effect and not self.effects[maneuver.effect].open:
            return f"{maneuver.effect} goes only with the named maneuvers that carry it"
        return ""

    def holds_back(self, move: Move, state: State | None = None) -> bool:
        underspends = self.spent(cast(Maneuver, move)) < self.level_at(state or {})
        return self.rules.sizing_up != "off" and underspends

    def suits(self, temperament: str, move: Move, state: State) -> bool:
        maneuver, level = cast(Maneuver, move), self.level_at(state)
        underspends = self.spent(maneuver) < level
        if temperament == "berserker":
            return maneuver.defense == 0 and not underspends
        if temperament == "cautious":
            return 2 * maneuver.defense >= level
        if temperament == "tactician":
            return underspends or self.has_look(state)
        flourish = maneuver.attack > 0 and maneuver.defense > 0
        return bool(maneuver.effect) or (flourish and (maneuver in self.names or not self.names))

    # In words

    def named(self) -> tuple[Named, ...]:
        return tuple(Named(each.maneuver, each.name, self.lacks(each)) for each in self.taught)

    def name(self, move: Move) -> str:
        return self.names.get(cast(Maneuver, move), "")

    def read(self, text: str) -> Maneuver:
        """Read a pair such as `4/2`, a name from his style, or the two as `label` writes them."""
        for maneuver in self.names:
            if fold(text) == fold(self.label(maneuver)):
                return maneuver
        if pair := read_pair(text):
            self._check_effect(pair.effect)
            return pair
        names = [named.name for named in self.taught]
        said = fold(in_full(text, names))
        for named in self.taught:
            if fold(named.name) == said:
                if lack := self.lacks(named):
                    raise SizeupError(f"{self.owner} cannot play {named.name}: it {lack}.")
                return named.maneuver
        hint = f" {nearest(text, names)}" if names else ""
        effect = f", and an effect as in 1/0+{next(iter(self.effects))}" if self.effects else ""
        raise SizeupError(
            f"{self.owner} has no maneuver {quote(text)}."
            f" Write attack/defense, such as {self.level}/0{effect}.{hint}"
        )

    def _check_effect(self, effect: str) -> None:
        if not effect or effect in self.effects:
            return
        if effect in self._idle:
            raise SizeupError(f"the effect {effect} can do nothing in this contest.")
        if effect == HT_ONLY:
            rule = OptionName("rules", {HT_ONLY: 3})
            raise SizeupError("the effect ht-only is off. Turn it on with ", rule, ".")
        raise SizeupError(f"unknown effect {quote(effect)}. {nearest(effect, self.effects)}")

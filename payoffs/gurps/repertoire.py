"""Which maneuvers a fighter may play."""

from bisect import bisect_left
from collections.abc import Collection
from functools import cached_property
from typing import cast

from payoffs.contest.contest import Move, Side
from payoffs.gurps.conditions import Condition, Conditions
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import HT_ONLY, Maneuver, NamedManeuver, read_pair
from payoffs.gurps.resolution import SEERS, Phase, bank_limit
from payoffs.gurps.rules import Rules
from payoffs.system.repertoire import Named, Repertoire
from payoffs.system.state import State
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import counted, fold, in_full, nearest, quote

TEMPERAMENTS = {  # these are ours; the text has none
    "berserker": "never defends and never holds back",
    "cautious": "keeps at least half of his points on defense",
    "tactician": "holds back whenever he lacks the look",
    "show-off": "scorns the plain attack for named moves and effects",
}
_NOTHING = Maneuver(0, 0)


class Maneuvers(Repertoire):
    def __init__(
        self, fighter: Fighter, rules: Rules, side: Side = Side.YOU, idle: Collection[str] = ()
    ) -> None:
        """`idle` are the campaign's effects that can do nothing in this contest."""
        self.fighter, self.owner, self.side = fighter, fighter.title, side
        self.rules, self.idle = rules, idle
        self.conditions = Conditions.of(rules)
        self.effects = rules.all_effects
        self.level = fighter.tactical
        self.bank_limit = bank_limit(rules, self.level)
        self.taught = fighter.style.maneuvers if fighter.style else ()
        self.only_named = rules.repertoire == "named" and fighter.style is not None
        self.names = {n.maneuver: n.name for n in reversed(self.taught) if not self.lacks(n)}
        if self.only_named and all(self.spent(m) > self.level for m in self.names):
            raise SizeupError(
                f"with repertoire=named, {fighter.title} can play nothing: no maneuver of his"
                f" style is open at skill {fighter.skill} and tactical level {self.level}."
            )

    def spent(self, maneuver: Maneuver) -> int:
        cost = self.effects[maneuver.effect].cost if maneuver.effect else 0
        return maneuver.attack + maneuver.defense + cost

    @cached_property
    def maneuvers(self) -> tuple[Maneuver, ...]:
        """All that he could play with a full bank: more points spent first, then more attack."""
        moves = set(self.names)
        if self.only_named:
            lowest = min(condition.level(self.level) for condition in self.conditions)
            moves |= {_NOTHING} if self._stranded(lowest) else set()
        else:
            most = self.level + self.bank_limit
            for effect, cost in [
                ("", 0),
                *((n, e.cost) for n, e in self.effects.items() if e.open),
            ]:
                moves.update(
                    Maneuver(attack, defense, effect)
                    for attack in range(most - cost + 1)
                    for defense in range(most - cost - attack + 1)
                )
        return tuple(sorted(moves, key=lambda m: (-self.spent(m), -m.attack, -m.defense, m.effect)))

    def affordable(self, points: int) -> list[int]:
        """The places in `maneuvers` of what he may play with so many points."""
        spare = self.only_named and _NOTHING not in self.names and not self._stranded(points)
        first = bisect_left(self.maneuvers, -points, key=lambda move: -self.spent(move))
        places = range(first, len(self.maneuvers))
        return [n for n in places if self.maneuvers[n] != _NOTHING] if spare else list(places)

    def _stranded(self, points: int) -> bool:
        """Kept to his style, a staggered fighter may afford none of it. He then plays 0/0."""
        return all(self.spent(move) > points for move in self.names)

    def condition(self, state: State) -> Condition:
        return self.conditions[Phase.of(state).conditions[self.side]]

    def tags(self, state: State) -> list[str]:
        """His condition, his bank and the look, each in a word or two."""
        phase, tags = Phase.of(state), []
        if (condition := self.condition(state)).effect:
            tags.append(f"{condition.effect} for {condition.span}")
        if bank := phase.banks[self.side]:
            tags.append(f"{bank} banked")
        if SEERS[phase.sees] is self.side:
            tags.append("has the look")
        return tags

    def level_at(self, state: State) -> int:
        return self.condition(state).level(self.level)

    def lacks(self, named: NamedManeuver) -> str:
        """What a named maneuver needs that he does not have; empty if nothing."""
        if named.maneuver.effect and named.maneuver.effect not in self.effects:
            return f"needs the effect {named.maneuver.effect}, which is not in play"
        if self.fighter.skill < named.skill:
            return f"needs skill {named.skill}; he has {self.fighter.skill}"
        if (spent := self.spent(named.maneuver)) > self.level + self.bank_limit:
            return f"needs {counted(spent, 'point')}; his tactical level is {self.level}"
        return ""

    def read(self, text: str) -> Maneuver:
        """A pair, or a name from his style."""
        for maneuver in self.names:
            if fold(text) == fold(self.label(maneuver)):
                return maneuver
        if pair := read_pair(text):
            if pair.effect in self.idle:
                raise SizeupError(f"the effect {pair.effect} can do nothing in this contest.")
            if pair.effect == HT_ONLY and HT_ONLY not in self.effects:
                raise SizeupError("the effect ht-only is off. Turn it on with --rule ht-only=3.")
            if pair.effect and pair.effect not in self.effects:
                hint = nearest(pair.effect, self.effects)
                raise SizeupError(f"unknown effect {quote(pair.effect)}. {hint}")
            return pair
        said = fold(in_full(text, [named.name for named in self.taught]))
        for named in self.taught:
            if fold(named.name) == said:
                if lack := self.lacks(named):
                    raise SizeupError(f"{self.fighter.title} cannot play {named.name}: it {lack}.")
                return named.maneuver
        hint = f" {nearest(text, [n.name for n in self.taught])}" if self.taught else ""
        raise SizeupError(
            f"{self.fighter.title} has no maneuver {quote(text)}."
            f" Write attack/defense, such as {self.level}/0.{hint}"
        )

    def objection(self, move: Move, state: State) -> str:
        maneuver, bank = cast(Maneuver, move), Phase.of(state).banks[self.side]
        if (spent := self.spent(maneuver)) > (level := self.level_at(state)) + bank:
            lowered = f" under {self.condition(state).effect}" if level < self.level else ""
            saved = f" and his bank {bank}" if self.bank_limit else ""
            return (
                f"it takes {counted(spent, 'point')}, and his tactical level is"
                f" {level}{lowered}{saved}"
            )
        if maneuver in self.names or (maneuver == _NOTHING and self._stranded(level + bank)):
            return ""
        if self.only_named:
            return "repertoire=named allows only the maneuvers of his style"
        if maneuver.effect and not self.effects[maneuver.effect].open:
            return f"{maneuver.effect} goes only with the named maneuvers that carry it"
        return ""

    def named(self) -> tuple[Named, ...]:
        return tuple(Named(n.maneuver, n.name, self.lacks(n)) for n in self.taught)

    def name(self, move: Move) -> str:
        return self.names.get(cast(Maneuver, move), "")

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
            return underspends or SEERS[Phase.of(state).sees] is self.side
        flourish = maneuver.attack > 0 and maneuver.defense > 0
        return bool(maneuver.effect) or (flourish and (maneuver in self.names or not self.names))

"""The ways to change a style's named maneuvers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import cast

from payoffs.contest.contest import Move
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import Maneuver, NamedManeuver, Style
from payoffs.gurps.referee import TacticalReferee
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.rules import Rules
from payoffs.system.design import Changes, Edit, Revision, StyleEditor
from payoffs.system.referee import Combatant, Referee
from payoffs.text.spelling import fold

_NEW = {1: "New Attack", 0: "New Stance", -1: "New Guard"}
_REMEDIES = (
    {"attack-accuracy": "0"},
    {"bank": "next-turn"},
    {"defense-absorbs": "1"},
    {"bank": "next-turn", "defense-absorbs": "1"},
)


class ManeuverEditor(StyleEditor):
    subject = "style"

    def __init__(
        self, rules: Rules, contest: str, role: str | None, styles: Mapping[str, Style]
    ) -> None:
        self.rules, self.contest, self.role, self.styles = rules, contest, role, styles

    def style(self, fighter: Combatant) -> str:
        style = cast(Fighter, fighter).style
        return style.name if style and style.maneuvers else ""

    def names(self, referee: Referee) -> dict[str, Move]:
        return {each.name: each.move for each in referee.moves[0].named() if not each.locked}

    def changes(self, referees: Sequence[Referee], name: str) -> list[Revision]:
        """Another split before another effect, and the nearest first."""
        own, old = _yours(referees[0]), cast(Maneuver, self.names(referees[0])[name])
        found = [
            Revision(
                "split" if new.effect == old.effect else "effect",
                name,
                str(old),
                str(new),
                _edits(own, (name, "pair"), str(new)),
                new,
                abs(new.attack - old.attack) + abs(new.defense - old.defense),
                _tied(own, old) or _tied(own, new),
            )
            for new in _affordable(own)
            if new != old and _character(old) in (0, _character(new))
        ]
        return sorted(found, key=lambda change: (change.kind == "effect", change.size))

    def additions(self, referee: Referee) -> list[Revision]:
        own = _yours(referee)
        taken = {fold(each.name) for each in own.taught}

        def added(new: Maneuver) -> Revision:
            names = (f"{_NEW[_character(new)]} {n}".removesuffix(" 1") for n in count(1))
            name = next(name for name in names if fold(name) not in taken)
            edits = _edits(own, (name,), str(new))
            return Revision("add", name, "", str(new), edits, new, alters=_tied(own, new))

        return list(map(added, _affordable(own)))

    def removal(self, referee: Referee, name: str) -> Revision:
        own, old = _yours(referee), cast(Maneuver, self.names(referee)[name])
        return Revision(
            "drop", name, str(old), "", _edits(own, (name,), None), alters=_tied(own, old)
        )

    def trial(self, referee: Referee, changes: Sequence[Revision]) -> Referee:
        you, foe = cast(TacticalReferee, referee).fighters
        style, moves = cast(Style, you.style), dict.fromkeys(change.move for change in changes)
        more = (NamedManeuver(str(move), cast(Maneuver, move)) for move in moves)
        you = replace(you, style=replace(style, maneuvers=(*style.maneuvers, *more)))
        return TacticalReferee(you, foe, self.rules, self.contest, self.role)

    def adopted(self, fighter: Combatant) -> Combatant:
        own = cast(Fighter, fighter)
        return (
            replace(own, style=self.styles.get(fold(own.style.name), own.style))
            if own.style
            else own
        )

    def remedies(self) -> list[Changes]:
        now = self.rules.written(self.contest)
        usual = Rules().written(self.contest)
        return [each for each in _REMEDIES if all(now[key] == usual[key] for key in each)]


def _yours(referee: Referee) -> Maneuvers:
    return cast(TacticalReferee, referee).moves[0]


def _character(maneuver: Maneuver) -> int:
    """1 for an attack, -1 for a guard, and 0 for an even split, which may become either."""
    return (maneuver.attack > maneuver.defense) - (maneuver.attack < maneuver.defense)


def _tied(own: Maneuvers, maneuver: Maneuver) -> bool:
    """Whether he may play it only if his style names it."""
    return own.only_named or (bool(maneuver.effect) and not own.effects[maneuver.effect].open)


def _affordable(own: Maneuvers) -> list[Maneuver]:
    most = own.level + own.bank_limit
    return [
        Maneuver(attack, spent - attack, effect)
        for effect, cost in [("", 0), *((name, e.cost) for name, e in own.effects.items())]
        for spent in range(most - cost, -1, -1)
        for attack in range(spent, -1, -1)
    ]


def _edits(own: Maneuvers, path: tuple[str, ...], value: str | None) -> tuple[Edit, ...]:
    """A campaign's style replaces a bundled one whole, so that is first written out."""
    style = cast(Style, own.fighter.style)
    maneuvers = {
        each.name: {"pair": str(each.maneuver), "skill": each.skill}
        if each.skill
        else str(each.maneuver)
        for each in style.maneuvers
    }
    whole = {"difficulty": style.difficulty, "maneuvers": maneuvers}
    return (
        Edit(("styles", style.name), whole, if_absent=True),
        Edit(("styles", style.name, "maneuvers", *path), value),
    )

"""The tactical rules, as the lab sees them. See payoffs/system/design.py for each method's job."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, count, product
from typing import cast

from payoffs.contest.contest import Move, Side
from payoffs.gurps import points as point_buy
from payoffs.gurps.effects import EFFECT_KEYS, HT_ONLY, Effect, made_up_effect
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import Maneuver, NamedManeuver, Style
from payoffs.gurps.members import DOUBLE_KNOCK_OUT
from payoffs.gurps.points import ARTS, skills_within, student
from payoffs.gurps.referee import TacticalReferee
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.rules import LIMITS, WOUNDING, Rules
from payoffs.system.design import (
    ALL,
    RANK,
    ArtsDuel,
    Budget,
    Build,
    Changes,
    Design,
    Edit,
    Goal,
    KnownStyle,
    Offer,
    RankLadder,
    RankTerms,
    Revision,
    Ware,
)
from payoffs.system.referee import Combatant, Referee
from payoffs.system.settings import Settings
from payoffs.text.errors import Message, OptionName, SizeupError
from payoffs.text.spelling import fold, listing, look_up

_BUDGETS = (2, 4, 8, 16, 32)  # at which the arts meet
_SKILLS = range(6, 25)  # of the ladder
_BODIES = range(-6, 7)  # points of ST and HT to add to a fighter

_DIALS = ("attack-accuracy", "defense-weight", "defense-absorbs", "min-damage")
_SWITCHES = {
    "bank": ("off", "next-turn", "any-time"),
    "sizing-up": ("most-held", "least-used", "smallest-share"),
    "under-three": ("hit", "miss"),
}
_QUARTERS = range(1, 5)  # by which a divisor is moved
_ROOM_MAKERS = (
    {"attack-accuracy": "0"},
    {"bank": "next-turn"},
    {"defense-absorbs": "1"},
    {"bank": "next-turn", "defense-absorbs": "1"},
)

_TEXT_EFFECT = Effect(HT_ONLY, 3, ht_only=True)  # at the source text's price
_MOST_COST = 40
_NEW_NAMES = {"attack": "New Attack", "even": "New Stance", "guard": "New Guard"}


class TacticalDesign(Design):
    # Equals in tactical level, a point or two apart in skill, stay close whatever the rules.
    standard = (
        ("easy 12", "easy 13"),
        ("average 14", "easy 16"),
        ("hard 10", "hard 11"),
        ("average 15", "average 16"),
        ("hard 12", "hard 13"),
        ("hard 14", "hard 15"),
    )
    showcase = (("masque", "louie"),)
    both_down = DOUBLE_KNOCK_OUT
    sizes_up = True
    coin = "tactical points"
    free_is_automatic = True
    subject = "style"

    def __init__(
        self, rules: Settings, contest: str, role: str | None, styles: Mapping[str, Style]
    ) -> None:
        self.rules, self.contest, self.role, self.styles = cast(Rules, rules), contest, role, styles
        self.fair = contest != "pursuit" and self.rules.draw == 0.5
        own_costs = bool(self.rules.skill_costs)
        self.rank_terms = RankTerms(self.rules.rank_cost, self.rules.edition, own_costs)

    def dx(self, given: object) -> int:
        return point_buy.read_dx(given)

    # For `audit`.

    def rule_changes(self, goal: Goal, arts: Sequence[str] = ()) -> list[Changes]:
        now, usual = self.rules.written(self.contest), Rules().written(self.contest)
        if goal == "arts":
            return _art_changes(self.rules, worst=arts[0], best=arts[-1])
        if goal == "room":
            return [each for each in _ROOM_MAKERS if all(now[key] == usual[key] for key in each)]
        return [
            *({key: str(int(now[key]) + step)} for key in _DIALS for step in (-1, 1)),
            *({key: word} for key in _SWITCHES for word in _SWITCHES[key] if word != now[key]),
        ]

    def duels(self, dx: int) -> list[ArtsDuel]:
        found = []
        for points in _BUDGETS:
            skills = {art: skills_within(self.rules, art, dx, points) for art in ARTS}
            best = {art: student(self.rules, art, skills[art][-1]) for art in ARTS if skills[art]}
            found += [
                ArtsDuel(points, (a, b), (best[a], best[b])) for a, b in combinations(best, 2)
            ]
        return found

    def ladder(self) -> tuple[Settings, Mapping[Combatant, Move]]:
        # Nothing is banked before a first turn, and a bank would only make the tables larger.
        rules = replace(self.rules, bank="off", bank_cap=None)
        fighters = (student(rules, art, skill) for art in ARTS for skill in _SKILLS)
        return rules, {fighter: Maneuver(fighter.tactical, 0) for fighter in fighters}

    def outdone(self, move: Move, moves: Sequence[Move]) -> bool:
        # One who never varies gains nothing by holding back: he uses neither look nor bank.
        own = cast(Maneuver, move)
        return any(
            other != own
            and other.effect == own.effect
            and other.attack >= own.attack
            and other.defense >= own.defense
            for other in cast(Sequence[Maneuver], moves)
        )

    def bodies(self, fighter: Combatant) -> dict[Combatant, int]:
        if self.contest not in WOUNDING:
            return {}
        own, (least, most) = cast(Fighter, fighter), LIMITS["st"]
        stats = ((own.st + more - more // 2, own.ht + more // 2) for more in _BODIES)
        return {
            replace(own, st=st, ht=ht): st + ht - 1
            for st, ht in stats
            if least <= min(st, ht) and max(st, ht) <= most and st + ht - 1 > own.damage
        }

    # For `price`.

    def wares(self, what: str, fighters: Sequence[Combatant]) -> list[Ware]:
        said, own = fold(what), self.rules.all_effects
        known = {HT_ONLY: _TEXT_EFFECT, **own}
        if said in known:  # a campaign's effect keeps its name, even if that is `all` or `rank`
            effect = known[said]
            self._check_works(effect, wholly=False)  # a note has told of any keys left out
            return [self._ware(effect, effect.cost, fighters)]
        if said == RANK:
            return []
        if said == ALL:
            # Beside conditions, ht-only would take longer than all the rest, so it must be in play.
            sold = own if any(effect.leaves_condition for effect in own.values()) else known
            return [self._ware(e, e.cost, fighters) for e in sold.values() if self._working(e)]
        if "=" in what or "," in what or said in EFFECT_KEYS:
            effect = made_up_effect(what)
            self._check_works(effect, wholly=True)
            return [self._ware(effect, effect.cost if "cost" in said else None, fighters)]
        names = {name: name for name in (*known, RANK, ALL, "extra-damage=2", "stagger=2")}
        return self.wares(look_up(what, names, "effect"), fighters)

    def _working(self, effect: Effect) -> Effect | None:
        """The part of an effect that can do anything in this contest."""
        alone = replace(self.rules, ht_only=None, effects=(effect,))
        return next(iter(alone.in_play(self.contest).effects), None)

    def _check_works(self, effect: Effect, wholly: bool) -> None:
        working = self._working(effect)
        idle = [key for key in effect.does if not working or key not in working.does]
        if not working or (idle and wholly):
            raise SizeupError(
                f"{listing(idle, 'and')} does nothing in a {self.contest}: nobody is wounded there."
            )

    def _ware(self, effect: Effect, cost: int | None, fighters: Sequence[Combatant]) -> Ware:
        own = cast(Sequence[Fighter], fighters)
        others = [each for each in self.rules.all_effects.values() if each.name != effect.name]

        def offer(price: int, opened: bool) -> Offer:
            sold = replace(effect, cost=price, open=effect.open or opened)
            rules = replace(self.rules, ht_only=None, effects=(*others, sold))
            return Offer(rules, fighters={each: _refitted(each, effect, price) for each in own})

        # A tied effect that nobody could play, even for free, is priced as open to all.
        free = offer(0, opened=False)
        repertoires = [
            _yours(TacticalReferee(each, each, cast(Rules, free.rules), self.contest))
            for each in cast(Iterable[Fighter], free.fighters.values())
        ]
        carried = (self.carries(move, effect.name) for each in repertoires for move in each.names)
        opened = not effect.open and not any(carried)
        too_dear = 1 + max((each.level + each.bank_limit for each in repertoires), default=0)
        offers = [offer(price, opened) for price in range(min(_MOST_COST, too_dear) + 1)]

        out_of_reach = Message(
            f"with repertoire=named, none of these fighters can use {effect.name}: give a style a"
            " maneuver that carries it, or price it with ",
            OptionName("rules", {"repertoire": "any"}),
            ".",
        )
        note = "These fighters have no {0}, so {1} does nothing. Name one such as 'hard 12 {0} 2'."
        notes, soaks = [], any(each.soak for each in (effect, *others))
        if effect.disarm and not any(each.weapon for each in own):
            notes.append(note.format("weapon", "disarm"))
        if effect.pierce and not soaks and not any(each.armor for each in own):
            notes.append(note.format("armor", "pierce"))
        return Ware(effect.name, cost, offers, out_of_reach, notes, opened)

    def carries(self, move: Move, ware: str) -> bool:
        return cast(Maneuver, move).effect == ware

    def rank_ladder(self, fighter: Combatant, dx: int) -> RankLadder:
        return point_buy.rank_ladder(self.rules, cast(Fighter, fighter), dx)

    # For `build`.

    def budget(self, points: object, fighter: Combatant | None, **stats: object) -> Budget:
        return point_buy.read_budget(self.rules, points, cast(Fighter | None, fighter), **stats)

    def builds(
        self, budget: Budget, shares: Callable[[Combatant], Mapping[Move, float]]
    ) -> list[Build]:
        if budget.is_new:
            return point_buy.first_builds(self.rules, budget)
        return self.upgrades(budget, budget.fighter, budget.points)

    def upgrades(self, budget: Budget, fighter: Combatant, points: float) -> list[Build]:
        return point_buy.upgrades(self.rules, budget, cast(Fighter, fighter), points)

    def traits(self, build: Build) -> dict[str, object]:
        own = cast(Fighter, build.fighter)
        traits = {"difficulty": own.difficulty, "skill": own.skill, "tactical": own.tactical}
        return traits | {"rank_points": build.other_points}

    # For `tune`.

    def style(self, referee: Referee) -> KnownStyle:
        own = _yours(referee)
        name = own.fighter.style.name if own.fighter.style and own.taught else ""
        return KnownStyle(name, {each.name: each.move for each in own.named() if not each.locked})

    def revisions(self, referees: Sequence[Referee], name: str | None) -> list[Revision]:
        own = _yours(referees[0])
        if name is None:
            return [_addition(own, new) for new in _affordable(own)]
        old = cast(Maneuver, self.style(referees[0]).moves[name])
        changes = [
            _change(own, name, old, new)
            for new in _affordable(own)
            if new != old and _character(old) in ("even", _character(new))
        ]
        changes.sort(key=lambda change: (change.kind == "effect", change.size))
        edits = _edits(own, (name,), None)
        return [*changes, Revision("drop", name, str(old), "", edits, alters=_tied(own, old))]

    def trial(self, referee: Referee, revisions: Sequence[Revision]) -> Referee:
        you, foe = cast(tuple[Fighter, Fighter], referee.fighters)
        style, moves = cast(Style, you.style), dict.fromkeys(each.move for each in revisions)
        more = (NamedManeuver(str(move), cast(Maneuver, move)) for move in moves)
        you = replace(you, style=replace(style, maneuvers=(*style.maneuvers, *more)))
        return TacticalReferee(you, foe, self.rules, self.contest, self.role)

    def adopted(self, fighter: Combatant) -> Combatant:
        own = cast(Fighter, fighter)
        if own.style is None:
            return own
        return replace(own, style=self.styles.get(fold(own.style.name), own.style))


def _art_changes(rules: Rules, worst: str, best: str) -> list[Changes]:
    """Fewer levels for the best art, more for the worst, or less from each level."""

    def divisor(art: str, quarters: int) -> Changes:
        return {f"{art}-divisor": f"{getattr(rules.levels, art) + quarters / 4:g}"}

    steps = sorted(product(_QUARTERS, _QUARTERS), key=sum)
    return [
        *(divisor(art, n * way) for n in _QUARTERS for art, way in ((best, 1), (worst, -1))),
        {"base-tactical": str(rules.base_tactical + 2)},
        {"base-damage": str(rules.base_damage + 2)},
        {"attack-damage": f"{rules.attack_damage / 2:g}"},
        *({**divisor(worst, -down), **divisor(best, up)} for down, up in steps),
        {"attack-damage": "0", "base-damage": str(rules.base_damage + 4)},
    ]


def _refitted(fighter: Fighter, effect: Effect, cost: int) -> Fighter:
    """The fighter once an effect has a new cost: each maneuver that carries it keeps its total."""

    def refit(named: NamedManeuver) -> NamedManeuver:
        old = named.maneuver
        if old.effect != effect.name:
            return named
        before = old.attack + old.defense
        after = max(0, before + effect.cost - cost)
        if before:
            attack = round(after * old.attack / before)
        else:  # with no split to follow, the points go where the effect works
            attack = 0 if effect.does.keys() <= {"soak", "riposte"} else after
        return replace(named, maneuver=Maneuver(attack, after - attack, old.effect))

    if fighter.style is None:
        return fighter
    maneuvers = tuple(map(refit, fighter.style.maneuvers))
    return replace(fighter, style=replace(fighter.style, maneuvers=maneuvers))


def _yours(referee: Referee) -> Maneuvers:
    return cast(Maneuvers, referee.moves[Side.YOU])


def _character(maneuver: Maneuver) -> str:
    if maneuver.attack == maneuver.defense:
        return "even"
    return "attack" if maneuver.attack > maneuver.defense else "guard"


def _tied(own: Maneuvers, maneuver: Maneuver) -> bool:
    """Whether he may play it only if his style names it."""
    return own.only_named or (bool(maneuver.effect) and not own.effects[maneuver.effect].open)


def _affordable(own: Maneuvers) -> list[Maneuver]:
    """Every maneuver that he could pay for with a full bank, named or not."""
    most = own.level + own.bank_limit
    costs = {"": 0} | {name: effect.cost for name, effect in own.effects.items()}
    return [
        Maneuver(attack, spent - attack, effect)
        for effect, cost in costs.items()
        for spent in range(most - cost, -1, -1)
        for attack in range(spent, -1, -1)
    ]


def _change(own: Maneuvers, name: str, old: Maneuver, new: Maneuver) -> Revision:
    return Revision(
        "split" if new.effect == old.effect else "effect",
        name,
        str(old),
        str(new),
        _edits(own, (name, "pair"), str(new)),
        new,
        size=abs(new.attack - old.attack) + abs(new.defense - old.defense),
        alters=_tied(own, old) or _tied(own, new),
    )


def _addition(own: Maneuvers, new: Maneuver) -> Revision:
    taken = {fold(each.name) for each in own.taught}
    names = (f"{_NEW_NAMES[_character(new)]} {n}".removesuffix(" 1") for n in count(1))
    name = next(name for name in names if fold(name) not in taken)
    edits = _edits(own, (name,), str(new))
    return Revision("add", name, "", str(new), edits, new, alters=_tied(own, new))


def _edits(own: Maneuvers, path: tuple[str, ...], value: str | None) -> tuple[Edit, ...]:
    """The edits that set one key among his style's maneuvers."""

    def written(named: NamedManeuver) -> object:
        pair = str(named.maneuver)
        return {"pair": pair, "skill": named.skill} if named.skill else pair

    # A campaign's style replaces a bundled one whole, so that is first written out.
    style = cast(Style, own.fighter.style)
    maneuvers = {each.name: written(each) for each in style.maneuvers}
    whole = {"difficulty": style.difficulty, "maneuvers": maneuvers}
    return (
        Edit(("styles", style.name), whole, if_absent=True),
        Edit(("styles", style.name, "maneuvers", *path), value),
    )

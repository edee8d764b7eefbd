"""MegaTraveller, as the lab sees it. See payoffs/system/design.py for each method's job.

A move's price is its DF, which makes it harder both to learn and to use. A build spends skill
levels, on skill and on moves. Tuning changes the table's columns, and only for the better.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from math import ceil
from typing import Any, NamedTuple, cast

from payoffs.contest.contest import Move, Side
from payoffs.system.design import (
    ALL,
    RANK,
    ArtsDuel,
    Budget,
    Build,
    Changes,
    Column,
    Design,
    Edit,
    Goal,
    KnownStyle,
    Offer,
    RankLadder,
    Revision,
    Ware,
)
from payoffs.system.referee import Combatant, Referee
from payoffs.system.settings import Settings
from payoffs.text.errors import Message, OptionName, SizeupError
from payoffs.text.spelling import fold, in_full, look_up, whole
from payoffs.traveller.fighter import FIELDS, LIMITS, UNTRAINED, Art, Traveller
from payoffs.traveller.referee import TravellerReferee
from payoffs.traveller.rules import CONTEST, TravellerRules
from payoffs.traveller.techniques import NEVER, Technique

_DUEL_SKILL = 2  # at which the arts meet
_SKILLS = range(7)  # of the ladder
_FAIR_COIN = 4
_SWITCHES = {
    "blows": ("declared", "secret"),
    "block-share": ("0.25",),
    "feint-imbalance": ("8",),
    "prone-bonus": ("4",),
}
_MOST_DF = 8
_NO_RANKS = f"the {CONTEST} contest has no ranks."

_PLAYED = 0.02  # the least share of best play for which a move may be learned
_MOST_MOVES = 8  # that are weighed for learning
_SETS_TRIED = {1: 2, 2: 1}  # of moves, by the levels that they cost

_MOST_STEPS, _MOST_COLUMNS = 7, 3  # in one revision


class _Field(NamedTuple):
    """A column of the table of moves."""

    title: str  # as the table heads it; in lower case, its key in a campaign
    field: str  # of a Technique
    better: int  # the step that helps the move
    limit: int


_DF, _BAL = _Field("DF", "df", -1, 0), _Field("Bal", "bal", -1, 0)
_ATTACK = (
    _Field("Atk", "bonus", 1, 6),
    _BAL,
    _DF,
    _Field("Pen", "pen", 1, 8),
    _Field("DV", "dv", 1, 6),
    _Field("Points", "points", 1, 6),
    _Field("Imbalance", "imbalance", 1, 12),
)
_COLUMNS = {
    "blow": _ATTACK,
    "grapple": _ATTACK,
    "defence": (
        _Field("Def", "bonus", 1, 6),
        _Field("DBal", "bal", -1, 0),
        _DF,
        _Field("ABal", "abal", 1, 6),
    ),
    "escape": (_Field("Esc", "bonus", 1, 6), _BAL, _DF),
}


class TravellerDesign(Design):
    # Gutshot needs a pistol, and Pen needs armor to matter.
    standard = (("skill 2 pistol", "skill 2 pistol"), ("skill 3 pistol", "skill 2 armor 1"))
    showcase = ()
    both_down = None
    sizes_up = False
    coin = "DF"
    free_is_automatic = False
    rank_terms = None
    subject = "table"

    def __init__(
        self, rules: Settings, techniques: Mapping[str, Technique], arts: Mapping[str, Art]
    ) -> None:
        self.rules = cast(TravellerRules, rules)
        self.moves = {name: move.under(self.rules) for name, move in techniques.items()}
        self.arts = [art for art in arts.values() if art != UNTRAINED]
        self.fair = self.rules.draw == 0.5 and self.rules.lead_on == _FAIR_COIN

    def dx(self, given: object) -> int:
        return _read_stat(given, "dx", "dex")

    # For `audit`.

    def rule_changes(self, goal: Goal, arts: Sequence[str] = ()) -> list[Changes]:
        if goal != "choices":  # the arts and the moves are the table's affair, not the rules'
            return []
        now = self.rules.written(CONTEST)
        return [
            *({"to-hit-penalty": str(self.rules.to_hit_penalty + step)} for step in (-1, 1)),
            *({key: word} for key in _SWITCHES for word in _SWITCHES[key] if word != now[key]),
        ]

    def duels(self, dx: int) -> list[ArtsDuel]:
        students = {art.name: Traveller(skill=_DUEL_SKILL, dex=dx, art=art) for art in self.arts}
        return [
            ArtsDuel(_DUEL_SKILL, (a, b), (students[a], students[b]))
            for a, b in combinations(students, 2)
        ]

    def ladder(self) -> tuple[Settings, Mapping[Combatant, Move]]:
        fighters = [Traveller(skill=skill) for skill in _SKILLS]
        attacks = [move for move in self.moves.values() if move.attacks and move.stand != NEVER]
        unarmed = (move for move in attacks if not fighters[0].lacks(move))
        hardest = max(unarmed, key=lambda move: move.dv)
        return self.rules, dict.fromkeys(fighters, hardest.name)

    def outdone(self, move: Move, moves: Sequence[Move]) -> bool:
        return False

    def bodies(self, fighter: Combatant) -> dict[Combatant, int]:
        return {}

    # For `price`.

    def wares(self, what: str, fighters: Sequence[Combatant]) -> list[Ware]:
        if "=" in what:
            raise SizeupError("MegaTraveller has moves, not effects. Name one, such as haymaker.")
        if fold(what) == RANK and RANK not in map(fold, self.moves):
            raise SizeupError(f"{_NO_RANKS} Price a move, or all.")
        names = {name: name for name in (*self.moves, ALL)}
        name = look_up(what if fold(what) == ALL else in_full(what, self.moves), names, "move")
        if name in self.moves:
            return [self._ware(self.moves[name])]
        return [self._ware(move) for move in self.moves.values() if not move.common]

    def _ware(self, move: Technique) -> Ware:
        edits = (Edit((*_place(move), "df"), df) for df in range(_MOST_DF + 1))
        needs = move.needs or "a hold to escape from"
        out_of_reach = Message(f"none of these fighters can use {move.name}: it needs {needs}.")
        return Ware(move.name, move.df, [Offer(self.rules, (e,)) for e in edits], out_of_reach)

    def carries(self, move: Move, ware: str) -> bool:
        return move == ware

    def rank_ladder(self, fighter: Combatant, dx: int) -> RankLadder:
        raise SizeupError(_NO_RANKS)

    # For `build`.

    def budget(self, points: object, fighter: Combatant | None, **stats: object) -> Budget:
        if stats["ranks"] is not None:
            raise SizeupError(OptionName("ranks"), f" does not apply: {_NO_RANKS}")
        if fighter and stats["dx"] is not None:
            raise SizeupError(OptionName("dx"), " does not apply: write Dex in his fighter text.")
        own = cast(Traveller | None, fighter) or Traveller(
            skill=0,
            strength=_read_stat(stats["st"], "st", "str"),
            dex=_read_stat(stats["dx"], "dx", "dex"),
            end=_read_stat(stats["ht"], "ht", "end"),
            art=UNTRAINED,
        )
        terms = (
            "Points are levels for skill + moves. By our ruling a level teaches"
            f" {self.rules.level_teaches} DF of moves (level-teaches). Only the sets that a master"
            " plays most are tried."
        )
        levels = whole(points, OptionName("points"), 0, LIMITS["skill"][1] - own.skill)
        return Budget(float(levels), own.dex, "off", own, fighter is None, terms, "skill level", 2)

    def builds(
        self, budget: Budget, shares: Callable[[Combatant], Mapping[Move, float]]
    ) -> list[Build]:
        """All in skill; or some for a campaign's art, or for the moves that a master plays most."""
        own, levels = cast(Traveller, budget.fighter), int(budget.points)
        found = [Build(replace(own, skill=own.skill + levels), float(levels), 0)]
        if own.art is None or not levels:  # with no art named, he knows every move
            return found
        known = own.art.moves
        master = replace(own, skill=own.skill + levels - 1, art=None)
        arts = [art for art in self.arts if set(known) <= set(art.moves) and art != own.art]
        for moves in self._favourites(shares(master), known):
            arts.append(Art("/".join((*known, *moves)), (*known, *moves)))
        for art in arts:
            cost = self._levels_for([name for name in art.moves if name not in known])
            if cost <= levels:
                taught = replace(own, skill=own.skill + levels - cost, art=art)
                found.append(Build(taught, float(levels - cost), cost))
        return found

    def _favourites(
        self, shares: Mapping[Move, float], known: Sequence[str]
    ) -> list[tuple[str, ...]]:
        """The sets of new moves that see most play, for each number of levels that they cost."""
        new = [name for name, move in self.moves.items() if not move.common and name not in known]
        played = [name for name in new if shares.get(name, 0) >= _PLAYED]
        played = sorted(played, key=lambda name: -shares[name])[:_MOST_MOVES]
        sets = [each for size in range(len(played)) for each in combinations(played, size + 1)]
        sets.sort(key=lambda each: -sum(shares[name] for name in each))
        found = []
        for levels, tried in _SETS_TRIED.items():
            found += [each for each in sets if self._levels_for(each) == levels][:tried]
        return found

    def _levels_for(self, names: Sequence[str]) -> int:
        """The skill levels that it takes to learn some moves."""
        moves = (self.moves[name] for name in names)
        return ceil(sum(max(1, m.df) for m in moves if not m.common) / self.rules.level_teaches)

    def upgrades(self, budget: Budget, fighter: Combatant, points: float) -> list[Build]:
        own = cast(Traveller, fighter)
        most = min(int(points), LIMITS["skill"][1] - own.skill)
        return [Build(replace(own, skill=own.skill + n), float(n), 0) for n in range(most + 1)]

    def traits(self, build: Build) -> dict[str, object]:
        own = cast(Traveller, build.fighter)
        moves = list(own.art.moves if own.art else ())
        return {"skill": own.skill, "moves": moves, "move_points": build.other_points}

    # For `tune`.

    def style(self, referee: Referee) -> KnownStyle:
        # A move outside his art is poor for that reason, which no column should make up for.
        you = cast(TravellerReferee, referee).fighters[Side.YOU]
        playable = (each.name for each in referee.moves[Side.YOU].named() if not each.locked)
        known = (name for name in playable if name in self.moves and you.knows(self.moves[name]))
        return KnownStyle("the table", {name: name for name in known})

    def revisions(self, referees: Sequence[Referee], name: str | None) -> list[Revision]:
        if name is None:
            return []
        move = self.moves[name]
        armored = any(cast(TravellerReferee, each).fighters[Side.FOE].armor for each in referees)
        # A feint gains no dice of damage, and a punch no imbalance: each stays what it is.
        idle = {field for field in ("dv", "points", "imbalance") if not getattr(move, field)}
        if not (armored and (move.dv or move.points)):
            idle.add("pen")
        columns = [column for column in _COLUMNS[move.kind] if column.field not in idle]
        found = [_revision(move, steps) for steps in _steps(move, columns)]
        return sorted(found, key=lambda each: (each.size, len(each.edits)))

    def trial(self, referee: Referee, revisions: Sequence[Revision]) -> Referee:
        you, foe = cast(TravellerReferee, referee).fighters
        tried = {str(each.move): self._revised(each) for each in revisions}
        now = cast(TravellerReferee, referee).duel.techniques
        wider = TravellerReferee(you, foe, self.rules, {**now, **tried})
        # Nobody need know what the foe would do with them, and they would square the tables.
        wider.duel.open[Side.FOE] = [m for m in wider.duel.open[Side.FOE] if m.name not in tried]
        return wider

    def _revised(self, revision: Revision) -> Technique:
        """The changed move, under a name of its own, and known to everyone."""
        move = self.moves[revision.name]
        fields = {column.title: column.field for column in _COLUMNS[move.kind]}
        values: dict[str, Any] = {fields[c["column"]]: c["after"] for c in revision.columns}
        return move._replace(**values, ruled=(), name=str(revision.move), common=True)

    def adopted(self, fighter: Combatant) -> Combatant:
        return fighter


def _read_stat(given: object, option: str, stat: str) -> int:
    usual: int = getattr(Traveller, FIELDS[stat])
    return usual if given is None else whole(given, OptionName(option), *LIMITS[stat])


def _place(move: Technique) -> tuple[str, str]:
    """Where a campaign file changes a move."""
    return "weapons" if move.needs == move.name else f"{move.kind}s", move.name


def _steps(move: Technique, columns: Sequence[_Field]) -> Iterator[dict[_Field, int]]:
    """Each small way to improve a move: how many steps in which columns."""
    room = {c: (c.limit - getattr(move, c.field)) * c.better for c in columns}
    for count in range(1, _MOST_COLUMNS + 1):
        for some in combinations(columns, count):
            for steps in product(*(range(1, room[column] + 1) for column in some)):
                if sum(steps) <= _MOST_STEPS:
                    yield dict(zip(some, steps, strict=True))


def _revision(move: Technique, steps: Mapping[_Field, int]) -> Revision:
    columns = []
    for column, count in steps.items():
        old = getattr(move, column.field)
        columns.append(Column(column=column.title, before=old, after=old + column.better * count))
    before = ", ".join(f"{each['column']} {each['before']}" for each in columns)
    after = ", ".join(f"{each['column']} {each['after']}" for each in columns)
    return Revision(
        "columns",
        move.name,
        before,
        after,
        tuple(Edit((*_place(move), each["column"].lower()), each["after"]) for each in columns),
        f"{move.name}, {after}",
        size=sum(steps.values()),
        columns=tuple(columns),
    )

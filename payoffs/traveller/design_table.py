"""The ways to change the table of blows and defences: a move's price, and its other columns."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple, cast

from payoffs.contest.contest import Move, Side
from payoffs.system.design import Edit, PriceList, Revision, StyleEditor, Ware
from payoffs.system.referee import Combatant, Referee
from payoffs.system.settings import Settings
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, in_full, look_up
from payoffs.traveller.referee import TravellerReferee
from payoffs.traveller.rules import TravellerRules
from payoffs.traveller.techniques import Technique

_MOST_DF = 8
_MOST_STEPS = 7
_MOST_COLUMNS = 3


class MovePrices(PriceList):
    """A move's price is its DF, which makes it harder both to learn and to use."""

    coin = "DF"
    free_is_automatic = False

    def __init__(self, rules: TravellerRules, moves: Mapping[str, Technique]) -> None:
        self.rules, self.moves = rules, moves

    def wares(self) -> dict[str, Ware]:
        """The moves that must be learned."""
        return {fold(n): Ware(n, m.df, m) for n, m in self.moves.items() if not m.common}

    def ware(self, text: str, others: Sequence[str]) -> Ware:
        if "=" in text:
            raise SizeupError("MegaTraveller has moves, not effects. Name one, such as haymaker.")
        names = {name: name for name in (*self.moves, *others)}
        move = self.moves[look_up(in_full(text, self.moves), names, "move")]
        return Ware(move.name, move.df, move)

    def costs(self, referees: Sequence[Referee]) -> range:
        return range(_MOST_DF + 1)

    def selling(self, ware: Ware, cost: int) -> tuple[Settings, Sequence[Edit]]:
        return self.rules, [Edit((*_place(cast(Technique, ware.thing)), "df"), cost)]

    def carries(self, move: Move, ware: Ware) -> bool:
        return move == ware.name

    def out_of_reach(self, ware: Ware) -> str:
        needs = cast(Technique, ware.thing).needs or "a hold to escape from"
        return f"none of these fighters can use {ware.name}: it needs {needs}."


class _Field(NamedTuple):
    title: str  # as the page heads it; in lower case, its key
    field: str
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


class TableEditor(StyleEditor):
    """A column is only ever made better, so a change takes nothing from a fighter."""

    subject = "table"

    def __init__(self, rules: TravellerRules, moves: Mapping[str, Technique]) -> None:
        self.rules, self.moves = rules, moves

    def style(self, fighter: Combatant) -> str:
        return "the table"

    def names(self, referee: Referee) -> dict[str, Move]:
        """A move outside his art is poor for that reason, which no column should make up for."""
        you = cast(TravellerReferee, referee).fighters[Side.YOU]
        playable = (each.name for each in referee.moves[Side.YOU].named() if not each.locked)
        return {n: n for n in playable if n in self.moves and you.knows(self.moves[n])}

    def changes(self, referees: Sequence[Referee], name: str) -> list[Revision]:
        move = self.moves[name]
        armored = any(cast(TravellerReferee, each).fighters[Side.FOE].armor for each in referees)
        # A feint gains no dice of damage, and a punch no imbalance: each stays what it is.
        idle = {field for field in ("dv", "points", "imbalance") if not getattr(move, field)}
        idle |= set() if armored and (move.dv or move.points) else {"pen"}
        columns = [column for column in _COLUMNS[move.kind] if column.field not in idle]
        found = [_change(move, steps) for steps in _steps(move, columns)]
        return sorted(found, key=lambda change: (change.size, len(change.edits)))

    def trial(self, referee: Referee, changes: Sequence[Revision]) -> Referee:
        you, foe = cast(TravellerReferee, referee).fighters
        tried = {
            str(change.move): self._changed(change)._replace(name=str(change.move), common=True)
            for change in changes
        }
        now = cast(TravellerReferee, referee).duel.techniques
        wider = TravellerReferee(you, foe, self.rules, {**now, **tried})
        # Nobody need know what the foe would do with them, and they would square the tables.
        wider.duel.open[Side.FOE] = [m for m in wider.duel.open[Side.FOE] if m.name not in tried]
        return wider

    def _changed(self, change: Revision) -> Technique:
        move = self.moves[change.name]
        fields = {column.title.lower(): column.field for column in _COLUMNS[move.kind]}
        values: dict[str, Any] = {fields[edit.path[-1]]: edit.value for edit in change.edits}
        return move._replace(**values, ruled=())


def _place(move: Technique) -> tuple[str, str]:
    return "weapons" if move.needs == move.name else f"{move.kind}s", move.name


def _steps(move: Technique, columns: Sequence[_Field]) -> Iterator[dict[_Field, int]]:
    room = {c: (c.limit - getattr(move, c.field)) * c.better for c in columns}
    for count in range(1, _MOST_COLUMNS + 1):
        for some in combinations(columns, count):
            for steps in product(*(range(1, room[column] + 1) for column in some)):
                if sum(steps) <= _MOST_STEPS:
                    yield dict(zip(some, steps, strict=True))


def _change(move: Technique, steps: Mapping[_Field, int]) -> Revision:
    old = {column: getattr(move, column.field) for column in steps}
    new = {column: old[column] + column.better * steps[column] for column in steps}
    before, after = (", ".join(f"{c.title} {n}" for c, n in each.items()) for each in (old, new))
    edits = tuple(Edit((*_place(move), c.title.lower()), n) for c, n in new.items())
    size = sum(steps.values())
    return Revision("columns", move.name, before, after, edits, f"{move.name}, {after}", size)

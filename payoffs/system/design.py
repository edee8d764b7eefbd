"""What a rule system tells the lab, which audits, prices, builds and tunes: the Design protocol."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias, TypedDict

from payoffs.contest.contest import Move
from payoffs.system.referee import Combatant, Referee
from payoffs.system.settings import Settings
from payoffs.text.errors import Message

Changes: TypeAlias = Mapping[str, str]
"""Rules with their new values, as a user writes them."""
Goal: TypeAlias = Literal["choices", "arts", "room"]
"""What a change of rules is for: that choices matter, arts balance, or more moves have a use."""

ALL, RANK = "all", "rank"  # what `price` takes in place of an effect's name


class Edit(NamedTuple):
    """One key of a campaign file, from the top table down, with its new value."""

    path: tuple[str, ...]
    value: object  # None removes the key
    if_absent: bool = False  # the campaign's own value stands


class ArtsDuel(NamedTuple):
    """The best that equal points buy in each of two arts."""

    points: int
    arts: tuple[str, str]
    fighters: tuple[Combatant, Combatant]


class Offer(NamedTuple):
    """The game in which a ware has one cost."""

    rules: Settings
    edits: tuple[Edit, ...] = ()
    fighters: Mapping[Combatant, Combatant] = {}  # those whom the cost changes, as they then are


class Ware(NamedTuple):
    """Something to price: an effect, or a move."""

    name: str
    cost: int | None  # what it costs now; None for one that was made up to be priced
    offers: Sequence[Offer]  # at a cost of 0, 1, 2, ...
    out_of_reach: Message  # what to say if none of the fighters can use it
    notes: Sequence[str] = ()  # on what it has nothing to work on, among these fighters
    opened: bool = False  # everyone is given it, though the campaign ties it to some maneuvers


class RankTerms(NamedTuple):
    """What a tactical level costs, and which table of skill costs it is weighed against."""

    cost: int
    edition: int
    own_costs: bool  # the campaign's table stands for that edition's


class RankLadder(NamedTuple):
    """A fighter with one more tactical level, and his twins with 0, 1, 2, ... more skill."""

    level: int  # before the rank
    ranked: Combatant
    twins: Sequence[Combatant]
    costs: Mapping[int, list[float] | None]  # by edition, of each twin's extra skill, if it is sold
    most_dx: int  # above this DX, no skill as low as his is sold


class Budget(NamedTuple):
    """The options of `build`, checked."""

    points: float
    dx: int
    ranks: str
    fighter: Combatant  # whose points they are; for a new character, only his body counts
    is_new: bool
    terms: str  # what the points buy, in a sentence or two
    unit: str  # what they count
    most_saved: int  # how many more it is worth waiting for


class Build(NamedTuple):
    """A fighter, and what was paid for him."""

    fighter: Combatant
    skill_points: float
    other_points: int  # for a rank, or for moves

    @property
    def points(self) -> float:
        return self.skill_points + self.other_points


class Column(TypedDict):
    """One changed figure in a table of moves."""

    column: str
    before: int
    after: int


class Revision(NamedTuple):
    """One change to one named move."""

    kind: Literal["split", "effect", "columns", "add", "drop"]
    name: str
    before: str  # "4/2", or "DF 3, Atk 0"; empty for a move that is added
    after: str  # empty for one that is dropped
    edits: tuple[Edit, ...]
    move: Move = None  # what it becomes, as the referee of `Design.trial` calls it
    size: int = 0  # in steps of one point
    alters: bool = True  # the contest itself, and not just a name
    columns: tuple[Column, ...] = ()


class KnownStyle(NamedTuple):
    """A style, as far as one fighter can play it."""

    name: str  # empty if he has none
    moves: Mapping[str, Move]  # by name


class Design(Protocol):
    """One rule system under some rules, as its designer sees it."""

    standard: Sequence[tuple[str, str]]  # close matches, as fighter text
    showcase: Sequence[tuple[str, str]]  # matches between styles, for when the others have none
    fair: bool  # whether two fighters who change places just exchange their scores
    both_down: str | None  # the `how` of a double knock-out
    sizes_up: bool
    coin: str  # what a ware's cost is paid in
    free_is_automatic: bool  # or else a ware that costs nothing is still a choice
    rank_terms: RankTerms | None  # None if no rank is sold
    subject: str  # what `tune` changes: a "style", or a "table" that everyone shares

    def dx(self, given: object) -> int:
        """Check the dexterity at which arts are bought. None gives the usual one."""

    # For `audit`.

    def rule_changes(self, goal: Goal, arts: Sequence[str] = ()) -> list[Changes]:
        """The changes worth trying for a goal, the smallest first. `arts` run weak to strong."""

    def duels(self, dx: int) -> list[ArtsDuel]:
        """Every two arts, at each of several budgets."""

    def ladder(self) -> tuple[Settings, Mapping[Combatant, Move]]:
        """The rules for one turn alone, and fighters of every skill with their hardest attacks."""

    def outdone(self, move: Move, moves: Sequence[Move]) -> bool:
        """Whether another of the moves is surely as good for one who plays it every turn."""

    def bodies(self, fighter: Combatant) -> dict[Combatant, int]:
        """Himself, frailer and tougher, with the damage that drops him. Empty if none does."""

    # For `price`.

    def wares(self, what: str, fighters: Sequence[Combatant]) -> list[Ware]:
        """The one that is named or made up; or every one for ALL, and none for RANK."""

    def carries(self, move: Move, ware: str) -> bool:
        """Whether playing a move is using the ware of this name."""

    def rank_ladder(self, fighter: Combatant, dx: int) -> RankLadder:
        """The fighters whose duels show what a rank is worth to him."""

    # For `build`.

    def budget(self, points: object, fighter: Combatant | None, **stats: object) -> Budget:
        """Check the points, and the `dx`, `st`, `ht` and `ranks`, which are None if not given."""

    def builds(
        self, budget: Budget, shares: Callable[[Combatant], Mapping[Move, float]]
    ) -> list[Build]:
        """Those worth trying. `shares` says how much a fighter would play each of his moves."""

    def upgrades(self, budget: Budget, fighter: Combatant, points: float) -> list[Build]:
        """What a fighter could become for up to so many more points, keeping all that he has."""

    def traits(self, build: Build) -> dict[str, object]:
        """The JSON keys for what a build has, and for the points that it spends beside skill."""

    # For `tune`. Each is about YOU's moves.

    def style(self, referee: Referee) -> KnownStyle:
        """The named moves that he can play."""

    def revisions(self, referees: Sequence[Referee], name: str | None) -> list[Revision]:
        """The changes that keep a move's character, the best liked first; then any drop.

        With no name, the moves that his style could gain.
        """

    def trial(self, referee: Referee, revisions: Sequence[Revision]) -> Referee:
        """The same match, in which he may also play what each revision would give him."""

    def adopted(self, fighter: Combatant) -> Combatant:
        """A fighter of the campaign before it was edited, as this one has him."""

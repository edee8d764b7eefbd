"""What every rule system must tell the lab, which audits, prices, builds and tunes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple, TypeAlias

from payoffs.contest.contest import Move
from payoffs.system.referee import Combatant, Referee
from payoffs.system.settings import Settings

Changes: TypeAlias = Mapping[str, str]
"""Settings with their new values, as `--rule` takes them."""


class Edit(NamedTuple):
    """One key of a campaign file, from the top table down, with its new value."""

    path: tuple[str, ...]
    value: object  # None removes the key
    if_absent: bool = False  # the campaign's own value stands


class Ware(NamedTuple):
    """Something to price: an effect, or a move."""

    name: str
    cost: int | None  # what it costs now; None for one that was made up to be priced
    thing: object
    opened: bool = False  # everyone is given it, though the campaign ties it to some maneuvers


class PriceList(ABC):
    coin: ClassVar[str]  # what a cost is paid in
    sells_ranks: ClassVar[bool] = False
    # Where a cost of 0 is still a choice, costs have no end, and are tried until one is too dear.
    free_is_automatic: ClassVar[bool] = True

    @abstractmethod
    def wares(self) -> dict[str, Ware]:
        """What `price all` prices."""

    @abstractmethod
    def ware(self, text: str, others: Sequence[str]) -> Ware:
        """One by name, or made up. `others` are more words to offer for a typo."""

    @abstractmethod
    def costs(self, referees: Sequence[Referee]) -> range:
        """The costs to try in these matches."""

    @abstractmethod
    def selling(self, ware: Ware, cost: int) -> tuple[Settings, Sequence[Edit]]:
        """The rules, and the edits to the campaign, under which it has this cost."""

    @abstractmethod
    def carries(self, move: Move, ware: Ware) -> bool: ...

    @abstractmethod
    def out_of_reach(self, ware: Ware) -> str:
        """What to say when none of the fighters can use it."""

    def idle(self, ware: Ware, fighters: Sequence[Combatant]) -> list[str]:
        """Sentences on what it has nothing to work on, among these fighters."""
        return []


class Budget(NamedTuple):
    points: float
    dx: int
    ranks: str
    st: int
    ht: int


class Build(NamedTuple):
    """A fighter, and what was paid for him."""

    fighter: Combatant
    skill_points: float
    other_points: int  # for a rank, or for moves

    @property
    def points(self) -> float:
        return self.skill_points + self.other_points


class PointBuy(ABC):
    unit: ClassVar[str]  # what a budget counts
    most_saved: ClassVar[int]  # how far ahead `grown` looks

    @abstractmethod
    def budget(self, points: object, dx: object, st: object, ht: object, ranks: object) -> Budget:
        """Check the options of `build`. None stands for one that was not given."""

    @abstractmethod
    def builds(
        self, budget: Budget, shares: Callable[[Combatant], Mapping[Move, float]]
    ) -> list[Build]:
        """Those worth trying. `shares` says how much a fighter would play each of his moves."""

    @abstractmethod
    def grown(self, budget: Budget, best: Build) -> Collection[Build]:
        """What he could become for more points, keeping all that he has bought."""

    @abstractmethod
    def facts(self, build: Build) -> dict[str, object]:
        """Its JSON, from `fighter` on."""

    @abstractmethod
    def terms(self, budget: Budget) -> str:
        """What the points bought, in a sentence or two."""


class Revision(NamedTuple):
    """One change to one named move."""

    kind: Literal["split", "effect", "columns", "add", "drop"]
    name: str
    before: str  # "4/2", or "DF 3, Atk 0"; empty for a move that is added
    after: str  # empty for one that is dropped
    edits: tuple[Edit, ...]
    move: Move = None  # what it becomes, as the referee of `StyleEditor.trial` calls it
    size: int = 0  # in steps of one point
    alters: bool = True  # the contest itself, and not just a name


class StyleEditor(ABC):
    """Each method is about YOU's moves, in the referees of his matches."""

    subject: ClassVar[str]  # what is edited: "style"

    @abstractmethod
    def style(self, fighter: Combatant) -> str:
        """The name of what names his moves; empty if nothing does."""

    @abstractmethod
    def names(self, referee: Referee) -> dict[str, Move]:
        """The moves of his style that he can play."""

    @abstractmethod
    def changes(self, referees: Sequence[Referee], name: str) -> list[Revision]:
        """All that keep a move's character, the one to be preferred first."""

    def additions(self, referee: Referee) -> list[Revision]:
        return []

    def removal(self, referee: Referee, name: str) -> Revision | None:
        return None

    @abstractmethod
    def trial(self, referee: Referee, changes: Sequence[Revision]) -> Referee:
        """The same match, in which he may also play what each change would give him."""

    def adopted(self, fighter: Combatant) -> Combatant:
        """A fighter of the campaign before it was edited, as this one has him."""
        return fighter

    def remedies(self) -> list[Changes] | None:
        """Rule changes that may give more moves a use, the smallest first. None where the rules
        set no limit to what a move can be."""
        return None


class ArtsPair(NamedTuple):
    """The best that equal points buy in each of two arts."""

    points: int
    arts: tuple[str, str]
    fighters: tuple[Combatant, Combatant]
    key: Hashable  # the same for duels that must come out the same, whatever the rules


class Design(ABC):
    """One rule system under some rules, as its designer sees it."""

    standard: ClassVar[tuple[tuple[str, str], ...]]  # close matches, as fighter text
    showcase: ClassVar[tuple[tuple[str, str], ...]] = ()  # for styles, if the matches have none
    both_down: ClassVar[str | None] = None  # the `how` of a double knock-out
    sizes_up: ClassVar[bool] = False

    fair: bool  # whether two fighters who change places just exchange their scores
    arts: tuple[str, ...]
    prices: PriceList
    point_buy: PointBuy
    editor: StyleEditor

    @abstractmethod
    def dx(self, given: object) -> int:
        """The dexterity at which arts are bought: the usual one for None."""

    @abstractmethod
    def duels(self, dx: int) -> list[ArtsPair]: ...

    @abstractmethod
    def dials(self) -> list[Changes]:
        """The settings that may make choices matter, each moved by one step."""

    def art_dials(self, scores: Mapping[str, float]) -> list[Changes]:
        """Sets of changes that may balance arts with these scores, the smallest first."""
        return []

    @abstractmethod
    def ladder(self) -> tuple[Settings, list[Combatant]]:
        """The rules for one turn alone, and fighters of every skill to play it."""

    @abstractmethod
    def all_out(self, fighter: Combatant) -> Move:
        """His hardest attack."""

    def outdone(self, move: Move, moves: Sequence[Move]) -> bool:
        """Whether another of the moves is surely as good for one who plays it every turn."""
        return False

    def brink(self, you: Combatant, foe: Combatant) -> Mapping[str, int] | None:
        """The position options for both being a point from collapse, if they can collapse."""
        return None

    def bodies(self, fighter: Combatant) -> dict[int, Combatant]:
        """Him, from frail to tough, by the damage that drops him."""
        return {}

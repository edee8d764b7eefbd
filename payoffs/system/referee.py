"""What the solver asks of a rule system, once there are two sides. Start reading here.

The solver and the commands talk to a Referee, and never ask which contest it runs. It has two
helpers: a Repertoire for each side's moves, and a Commentary for words. A rule system writes the
abstract methods; the rest have defaults that suit one fighter against one.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from payoffs.contest.contest import Contest, Ending, Floats, Move, Numbers, Position, Side, Size
from payoffs.contest.dice import Dice
from payoffs.system.state import (
    SIDE_WORDS,
    Chooser,
    Choosing,
    Clock,
    Fall,
    Named,
    Pair,
    Played,
    Progress,
    State,
    Status,
)
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, listing, quote


class Combatant(Protocol):
    """A fighter of any rule system, or a side of several."""

    @property
    def title(self) -> str:
        """His name, or his text if he has none."""

    @property
    def text(self) -> str:
        """Fighter text that reads back as him, less his name."""

    @property
    def summary(self) -> str:
        """His figures, on one line."""

    @property
    def facts(self) -> dict[str, object]:
        """His figures for JSON, from `name` on."""


class Referee(Protocol):
    """Two sides under one set of rules: their positions, their tables, and one turn with dice."""

    fighters: tuple[Combatant, Combatant]
    moves: tuple[Repertoire, Repertoire]
    commentary: Commentary
    kept_score: tuple[str, ...]  # the position options that the one-turn game does not read

    # Positions

    @abstractmethod
    def state(self, asked: Mapping[str, object] | None = None) -> State:
        """The start, but for the position options asked. Refuses any that do not apply."""

    @abstractmethod
    def statuses(self, state: State) -> list[Status]:
        """How every fighter of every wave stands, YOU's first. The contest may be over."""

    @abstractmethod
    def clock(self, state: State, turns_played: int = 0) -> Clock:
        """The turn and the round. With no turn limit a state counts none, so the caller does."""

    @abstractmethod
    def facing(self, state: State) -> State:
        """The state in which YOU answers a move that the foe has shown."""

    def leading(self, state: State) -> State:
        """The state in which YOU has a choice to make, if a coin is still to decide that."""
        return state

    def staged(self, state: State, moves: Pair) -> State:
        """The state in which these moves are played, if they settle who is attacking."""
        return state

    # Tables

    @abstractmethod
    def contest(self, at: State | None = None) -> Contest:
        """The whole contest, starting from a state."""

    @abstractmethod
    def exchange(self, at: State) -> Contest:
        """This turn alone, scored as damage dealt less damage taken."""

    @abstractmethod
    def size(self, one_turn: bool = False) -> Size:
        """About how large `contest` would be, or for `one_turn` `exchange`. It builds neither."""

    @abstractmethod
    def shrink(self) -> str:
        """What to change to make the contest smaller."""

    def tables(self) -> Contest:
        """The whole contest for the library, whose questions name positions as the options do."""
        return replace(self.contest(), finder=self._find)

    def _find(self, contest: Contest, asked: Mapping[str, object]) -> Position:
        return contest.locate(self.state(asked))

    def unrestricted(self, side: Side) -> Referee:
        """The same fight with a side free to leave its styles, if the rules keep it to them."""
        return self

    def progress(self, contest: Contest, odds: PlayOdds) -> Progress:
        """How far each side gets under some play, and each fighter's chance of falling."""
        return duel_progress(
            self.fighters, zip(contest.endings, odds.endings.tolist(), strict=True)
        )

    # Play

    @abstractmethod
    def choosing(self, state: State) -> Choosing:
        """Who sees, and what each side picks. It needs no Contest."""

    @abstractmethod
    def choosers(self, state: State, side: Side) -> list[Chooser]:
        """Each member of a side who stands, with his legal moves and targets."""

    @abstractmethod
    def play(
        self, state: State, moves: Pair, dice: Dice, takes: tuple[str, str] = ("", "")
    ) -> Played:
        """Resolve one turn of legal moves, by the same rule that fills the tables.

        `takes` is how each victim shares his damage between ST and HT, if not the usual way.
        """

    @abstractmethod
    def hurt(
        self, state: State, side: Side, amount: str, member: int = 0
    ) -> tuple[State, Ending | None]:
        """What follows damage from outside the rules: `3`, or `1 st 2 ht`.

        `member` is the victim's number, or 0 for the only one who stands.
        """

    @abstractmethod
    def heal(self, state: State, side: Side, amount: str, member: int = 0) -> State:
        """The state after healing from outside the rules, given as for `hurt`."""

    # Sides of several

    @property
    def has_brawl(self) -> bool:
        """Whether three or more will stand at once. Only then is there an estimate."""
        return False

    def at(self, state: State) -> Referee:
        """The same referee, whose `moves` speak for those who are up in a state."""
        return self

    def members(self, state: State, side: Side) -> dict[int, str]:
        """The names of those who stand, by their numbers from 1; if none does, of the fallen."""
        return {1: self.fighters[side].title}

    def titles(self, state: State) -> tuple[str, str]:
        """Who is up on each side."""
        you, foe = (listing(self.members(state, side).values(), "and") for side in Side)
        return you, foe

    def parts(self, state: State, side: Side, move: Move) -> list[tuple[Repertoire, Move]]:
        """Each member's part in a side's move, with all that he knows."""
        return [(self.moves[side], move)]


class Repertoire(Protocol):
    """One side's moves: how they are written, and which may be played."""

    owner: str  # who plays them

    @abstractmethod
    def read(self, text: str) -> Move:
        """Read a move as a player writes it."""

    @abstractmethod
    def named(self) -> tuple[Named, ...]:
        """The moves of his style, locked ones too."""

    @abstractmethod
    def name(self, move: Move) -> str:
        """His style's name for a move; empty if it has none."""

    def label(self, move: Move) -> str:
        """A move as people are shown it: `0/4 Combat Cringe`. `read` takes it back."""
        name = self.name(move)
        return str(move) if name in ("", str(move)) else f"{move} {name}"

    def brief(self, move: Move) -> str:
        """A move for a sentence: `6/0 at Sora`. Logs and JSON hold `str(move)`, with numbers."""
        return str(move)

    @abstractmethod
    def objection(self, move: Move, state: State) -> str:
        """Why a move may not be played now; empty if it may."""

    def check(self, move: Move, state: State) -> None:
        """Refuse a move that may not be played now."""
        if objection := self.objection(move, state):
            raise SizeupError(f"{self.owner} cannot play {self.brief(move)}: {objection}.")

    @abstractmethod
    def suits(self, temperament: str, move: Move, state: State) -> bool:
        """Whether a fighter of this temperament would play a move. Reads phase gauges only."""

    def holds_back(self, move: Move, state: State | None = None) -> bool:
        """Whether a move bids for the look. A state may lower what he has to spend."""
        return False

    def needs_answer(self, move: Move) -> bool:
        """Whether it matters what the other plays, once he has been shown this move."""
        return True


class Commentary(Protocol):
    """A contest in words."""

    unit: str = "turn"  # what Turn.length counts
    points: str = "damage"  # what the one-turn game counts

    # For the GM

    @abstractmethod
    def describe(self, state: State) -> str:
        """Where things stand, on a line or two, with the fighters' names."""

    @abstractmethod
    def calls(self, state: State, moves: Pair) -> list[str]:
        """What each must roll, said after the slips and before the dice."""

    @abstractmethod
    def tell(
        self, state: State, moves: Pair, played: Played, heard_calls: bool = False
    ) -> list[str]:
        """The arithmetic of a turn that was played from `state`, and why each number is so.

        It may be briefer for one who has heard the `calls`.
        """

    @abstractmethod
    def milestones(self, state: State) -> Mapping[str, int]:
        """The turns or rounds still to come, each with how many units away its end is."""

    def notes(self) -> list[str]:
        """What was taken for granted about these fighters, and may surprise."""
        return []

    # Said to YOU. `whole` is false where one turn alone is scored.

    @abstractmethod
    def cause(self, state: State, moves: Pair) -> str:
        """One sentence on why the odds are what they are, given the likely moves."""

    @abstractmethod
    def remarks(self, state: State) -> list[str]:
        """Anything else that YOU should know here, such as where to take damage."""

    @abstractmethod
    def obvious(self, state: State, moves: Sequence[Move]) -> tuple[list[Move], str]:
        """Those of YOU's moves that a beginner would pick, and what to call one."""

    @abstractmethod
    def contrast(self, state: State, mine: Pair, other: Pair | None, whole: bool) -> list[str]:
        """What the advised move does, beside a rival. Each comes with the foe's likeliest."""

    @abstractmethod
    def reasons(self, state: State, coin: Sequence[tuple[State, float]], whole: bool) -> list[str]:
        """What else shapes the advice. `coin` has each way that one can fall, with its score."""

    def savings(self, state: State, move: Move) -> list[str]:
        """What a move that holds back keeps for later, the look aside."""
        return []


class PlayOdds(Protocol):
    """What comes of two strategies, as the engine works it out."""

    @property
    def endings(self) -> Floats:
        """The chance of each of the contest's endings."""

    def steps(self) -> tuple[Numbers, Numbers, Floats]:
        """For each outcome that play reaches: its board, its event, and the times to expect it."""


def duel_progress(
    fighters: tuple[Combatant, Combatant], endings: Iterable[tuple[Ending, float]]
) -> Progress:
    """Each one's chance of falling in a fight of one against one, from those of its endings."""
    knock_outs = {"win": 0.0, "draw": 0.0, "loss": 0.0}
    for ending, chance in endings:
        if "knock-out" in ending.how:
            knock_outs[ending.result] += chance
    chances = [knock_outs[alone] + knock_outs["draw"] for alone in ("loss", "win")]
    falls = [
        Fall(side=SIDE_WORDS[side], wave=1, number=1, name=fighter.title, chance=chances[side])
        for side, fighter in enumerate(fighters)
    ]
    return Progress([], [], chances[Side.YOU], falls)


def members_called(text: str, members: Mapping[int, str]) -> list[int]:
    """The numbers of those whom some text fits best: a number, a name, or a part of a name."""
    said = fold(text.replace("#", " "))
    if said.isdecimal() and len(said) < 4:
        return [int(said)] if int(said) in members else []
    names = {number: fold(name.replace("#", " ")) for number, name in members.items()}
    whole_name = [number for number, name in names.items() if name == said]
    whole_words = [number for number, name in names.items() if f"-{said}-" in f"-{name}-"]
    starts_a_word = [number for number, name in names.items() if f"-{said}" in f"-{name}"]
    anywhere = [number for number, name in names.items() if said in name]
    return whole_name or whole_words or starts_a_word or anywhere


def member_called(text: str, members: Mapping[int, str]) -> int:
    """The number of the one fighter whom some text names. Refuses none, and several."""
    found = members_called(text, members)
    if len(found) == 1:
        return found[0]
    if found:
        raise SizeupError(f"{quote(text)} could be {listing(members[n] for n in found)}.")
    choices = listing(members.values())
    raise SizeupError(f"{quote(text)} is nobody who is standing. Choose from {choices}.")

"""`dominated`: which maneuvers of a style earn their names, and which the style lacks."""

from collections.abc import Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple, TypedDict, Unpack

from payoffs.contest.contest import Contest, Floats, Move, Position, Side
from payoffs.game import Who
from payoffs.system.lineup import Lineup
from payoffs.system.referee import Referee
from payoffs.system.state import Named, State
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import listing, percent, share
from solver.design.lab import REPAIRED, Facts, Lab, LabAnswer, LabOptions
from solver.design.measures import LEAST_LOSS, keeping_to
from solver.design.rule_search import Room, RoomCheck, check_room
from solver.design.survey import Survey
from solver.design.verdicts import (
    CORE,
    KINDEST_FIRST,
    THRESHOLD,
    TRAPS,
    Here,
    Kind,
    Verdict,
    judge,
    judge_here,
    shares,
)
from solver.engine.backward_induction import Solved
from solver.engine.order import can_stall
from solver.fights.advice import Mix
from solver.pool import run_all
from solver.questions.answer import Record
from solver.questions.options import ObjectiveOptions, PositionOptions
from solver.questions.setup import Setup, Several
from solver.rosters.scores import Pair

_ROOM_SECONDS = 2
_SEEN = 0.01  # the least share of turns at which an unnamed move is tried out
_SUGGESTED = 4  # moves that the style lacks
_SOLVES, _SWEEPS = 12, 1  # for each foe, about. Past a size, the other sweeps take only a sample
_LOCKED = Verdict("locked")
_COLUMNS = (
    *("maneuver", "name", "here", "by", "playable_here", "verdict", "use", "dominated_in"),
    *("ban_cost", "foe", "instead", "when", "when_options", "worth", "same_as", "needs"),
)


class DominatedOptions(LabOptions, PositionOptions, ObjectiveOptions, total=False):
    """The keywords of `dominated`."""


class MixPart(TypedDict):
    maneuver: str
    chance: float


class Against(TypedDict):
    """A move against one foe."""

    foe: str
    verdict: Kind
    use: float
    dominated_in: float
    ban_cost: float


class Occasion(TypedDict):
    """The position to save a move for."""

    when: dict[str, int | str] | None  # every gauge's reading
    when_text: str
    when_phrases: dict[str, str]  # of the gauges that are not as at the start
    when_options: dict[str, int | str] | None  # that reach it; None if options alone cannot
    worth: float  # of having the move then


class Judged(Against, Occasion):
    """A move, against the foe who gives it the kindest verdict. `use` is the mean over them all."""

    maneuver: str
    name: str | None
    here: str  # how it is dominated in this position, against the first foe
    by: list[MixPart]
    playable_here: bool
    instead: list[MixPart]
    same_as: list[str]
    needs: str | None  # what would unlock it
    forced: bool  # he never has anything to play in its place
    against: list[Against]


class Lack(TypedDict):
    """A move that the style has no name for, against the foe who calls for it most."""

    maneuver: str
    use: float
    gain: float  # from adding it alone to the named moves
    foe: str


class Review(LabAnswer):
    """Which maneuvers to use, which to save for a moment, and which to forget."""

    maneuvers: list[Judged]
    lacks: list[Lack]
    tunable: bool  # some named maneuver is a trap, in a duel that `tune` takes
    has_room: bool | None  # for each named maneuver to have a use; None if it was not checked
    room: Room | None  # if there is too little
    try_preset: str | None  # if choices hardly matter, the preset to try
    sampled: int  # if dominance is an estimate, the fewest positions that it rests on
    objective: str
    at_start: bool
    you: Facts
    foe: Facts  # the first
    foes: list[Facts]

    def _heading(self) -> list[str]:
        estimate = ["Which are dominated is an estimate."] if self.sampled else []
        return [*super()._heading(), *estimate]

    def records(self) -> Sequence[Record]:
        """One for each maneuver."""
        estimate = {"dominance_estimated_from": self.sampled} if self.sampled else {}
        return [_record(each) | estimate for each in self.maneuvers]


def dominated(
    you: Who,
    *foes: Several,
    all: bool = False,
    threshold: float | str = THRESHOLD,
    **options: Unpack[DominatedOptions],
) -> Review:
    """Which maneuvers of `you` are traps? Each gets the kindest verdict that any foe gives.

    With `all`, every pair is judged, and not just the named maneuvers.

    >>> import sizeup
    >>> review = sizeup.dominated("louie", "masque")
    >>> [each["name"] for each in review.maneuvers if each["verdict"] == "core"]
    ['Flailing Windmill', 'Sucker Punch']
    """
    setup = Setup.of(options, DominatedOptions)
    if not (least := share(threshold, OptionName("threshold"))):
        raise SizeupError(
            OptionName("threshold"), " must be above 0, or every maneuver would reach it."
        )
    fighter, gathered = setup.side(you), setup.gather(*foes, sides=True).fighters
    if not gathered:
        raise SizeupError("dominated needs at least one foe.")
    lab, count = Lab.of(setup), len(gathered)
    if not setup.one_turn and any(lab.game.referee(fighter, foe).has_brawl for foe in gathered):
        raise SizeupError(
            "a brawl's moves have targets, so a style cannot be judged in one. Name the foes one by"
            " one or in waves ('thug then boss'); 'sizeup advise' says what to play in the brawl."
        )
    fights = [setup.matchup(fighter, foe, _SOLVES * count, _SWEEPS * count) for foe in gathered]
    first = fights[0].referee
    duels = not setup.one_turn and not any(isinstance(f, Lineup) for f in (fighter, *gathered))
    repairable = duels and lab.game.preset == "written" and REPAIRED in lab.presets
    found = judge_style(
        lab,
        [(fight.referee, fight.state) for fight in fights],
        Judging(all, least, setup.one_turn, lacks=True, habit=repairable),
    )

    named = [each["verdict"] for each in found.maneuvers if each["name"]]
    tunable = duels and any(verdict in TRAPS for verdict in named)
    check = RoomCheck(True if duels and named else None)
    if tunable:
        check = check_room(lab, [Pair(fighter, foe) for foe in gathered], _ROOM_SECONDS)
    preset = check.room["preset"] if check.room else None
    if preset is None and found.habit_loss is not None and found.habit_loss < LEAST_LOSS:
        preset = REPAIRED
    return Review(
        maneuvers=found.maneuvers,
        lacks=found.lacks,
        tunable=tunable,
        has_room=check.has_room,
        room=check.room,
        try_preset=preset,
        sampled=found.sampled,
        objective="damage" if setup.one_turn else "win",
        at_start=fights[0].state == first.state(),
        you=first.fighters[Side.YOU].facts,
        foe=first.fighters[Side.FOE].facts,
        foes=[fight.referee.fighters[Side.FOE].facts for fight in fights],
        notes=setup.notes,
        **lab.facts,
    )


class Judging(NamedTuple):
    """How a style is to be judged."""

    every_move: bool = False  # and not just the named
    threshold: float = THRESHOLD
    one_turn: bool = False  # for this turn's damage alone
    lacks: bool = False  # also find the moves that the style lacks
    habit: bool = False  # also find what he loses by always playing his most used move


class JudgedStyle(NamedTuple):
    maneuvers: list[Judged]
    lacks: list[Lack]
    sampled: int
    habit_loss: float | None  # the mean over the foes, if it was found


class _Findings(NamedTuple):
    """All that is found against one foe."""

    foe: str
    verdicts: dict[Move, Verdict]
    here: dict[Move, Here]
    occasions: dict[Move, Occasion]
    lacks: list[Lack]
    habit_loss: float | None


def judge_style(
    lab: Lab, positions: Sequence[tuple[Referee, State]], judging: Judging
) -> JudgedStyle:
    """Judge YOU's moves against each foe, and put the verdicts together."""
    found = run_all("Judging against each foe", partial(_against, lab, judging), positions)
    entries = list(positions[0][0].moves[Side.YOU].named())
    if judging.every_move or not entries:
        named = {entry.move for entry in entries if not entry.locked}
        played = dict.fromkeys(move for each in found for move in each.verdicts)
        entries += [Named(move, "") for move in played if move not in named]
    if judging.one_turn:  # a move for some other turn is left out
        entries = [entry for entry in entries if entry.locked or entry.move in found[0].verdicts]
    lacks: dict[str, Lack] = {}
    for lack in sorted((lack for each in found for lack in each.lacks), key=lambda x: -x["use"]):
        lacks.setdefault(lack["maneuver"], lack)
    samples = (verdict.sampled for each in found for verdict in each.verdicts.values())
    losses = [each.habit_loss for each in found if each.habit_loss is not None]
    return JudgedStyle(
        [_judged(entry, found) for entry in entries],
        list(lacks.values())[:_SUGGESTED],
        min(filter(None, samples), default=0),
        fmean(losses) if losses else None,
    )


def _against(lab: Lab, judging: Judging, position: tuple[Referee, State]) -> _Findings:
    referee, state = position

    def solve(referee: Referee, start: State | None = None) -> Solved:
        return lab.solve(referee.exchange(state) if judging.one_turn else referee.contest(start))

    whole = solve(referee)
    now = whole if judging.one_turn or state == referee.state() else solve(referee, state)
    style, foe = referee.moves[Side.YOU].named(), referee.fighters[Side.FOE].title
    named = {entry.move for entry in style if not entry.locked}
    wanted = named if style and not judging.every_move else set(whole.contest.moves[Side.YOU])
    uses, lacks = shares(Survey(whole)), []
    if named and judging.lacks:
        free, free_uses = whole, uses
        if (unrestricted := referee.unrestricted(Side.YOU)) is not referee:
            free = solve(unrestricted)
            free_uses = shares(Survey(free))
        lacks = _lacks(lab, free.contest, free_uses, named, judging.threshold, foe)
    verdicts = judge(whole, wanted, judging.threshold, uses=uses)
    occasions = {
        move: _occasion(referee, whole.contest, *verdict.moment)
        for move, verdict in verdicts.items()
        if verdict.moment
    }
    loss = None
    if judging.habit and not can_stall(whole.contest):
        usual = whole.contest.moves[Side.YOU][int(uses.argmax())]
        loss = whole.score - keeping_to(whole, Side.YOU, [usual]).score
    here = judge_here(now, now.contest.start, wanted)
    return _Findings(foe, verdicts, here, occasions, lacks, loss)


def _occasion(referee: Referee, contest: Contest, position: Position, worth: float) -> Occasion:
    """A position as gauges, in words, and as the fewest options that reach it."""
    when, start = dict(contest.shown(position)), contest.shown(contest.start)
    moved, numbers = [key for key in when if when[key] != start[key]], contest.readings(position)

    def reaches(options: Mapping[str, int | str]) -> bool:
        try:
            return contest.locate(referee.state(options)) == position
        except SizeupError:
            return False

    options = {key: when[key] for key in when if key in PositionOptions.__annotations__}
    reachable = reaches(options)
    if reachable:
        # One gauge can imply another, as a bank does the look.
        for key in [*(key for key in options if key not in moved), *reversed(moved)]:
            if reaches(fewer := {other: options[other] for other in options if other != key}):
                options = fewer
    return Occasion(
        when=when,
        when_text=contest.describe(position),
        when_phrases={key: contest.gauges[key].phrase(numbers[key]) for key in moved},
        when_options=options if reachable else None,
        worth=worth,
    )


def _lacks(
    lab: Lab, free: Contest, played: Floats, named: set[Move], threshold: float, foe: str
) -> list[Lack]:
    """Each unnamed move that is core in `free` play, or gains the threshold beside the named."""
    moves = free.moves[Side.YOU]
    uses = dict(zip(moves, played.tolist(), strict=True))
    tried = [move for move in moves if move not in named and uses[move] >= _SEEN]
    if not tried:
        return []

    def score(allowed: set[Move]) -> float:
        return lab.solve(free.without(Side.YOU, set(moves) - allowed)).score

    base = score(named)
    gains = {move: max(0.0, score(named | {move}) - base) for move in tried}
    return [
        Lack(maneuver=str(move), use=uses[move], gain=gain, foe=foe)
        for move, gain in gains.items()
        if gain >= threshold or uses[move] >= CORE
    ]


def _judged(entry: Named, found: Sequence[_Findings]) -> Judged:
    """One move against all the foes."""
    move, name, locked = entry
    verdicts = [_LOCKED if locked else each.verdicts.get(move, _LOCKED) for each in found]
    against = [
        Against(
            foe=each.foe,
            verdict=verdict.kind,
            use=verdict.use,
            dominated_in=verdict.dominated_in,
            ban_cost=verdict.ban_cost,
        )
        for each, verdict in zip(found, verdicts, strict=True)
    ]
    kindest = min(
        range(len(found)), key=lambda n: (KINDEST_FIRST.index(verdicts[n].kind), -verdicts[n].use)
    )
    verdict, here = verdicts[kindest], None if locked else found[0].here.get(move)
    occasion = Occasion(when=None, when_text="", when_phrases={}, when_options=None, worth=0.0)
    if verdict.moment:
        occasion = found[kindest].occasions[move]
    return {
        "maneuver": str(move),
        "name": name or None,
        "here": here.kind if here else "none",
        "by": _listed(here.by if here else {}),
        "playable_here": here is not None,
        **against[kindest],
        "use": fmean(each.use for each in verdicts),
        "instead": _listed(verdict.instead),
        **occasion,
        "same_as": [str(twin) for twin in verdict.twins],
        "needs": (locked or "never gets the chance") if verdict is _LOCKED else None,
        "forced": verdict.forced,
        "against": against,
    }


def _listed(mix: Mix) -> list[MixPart]:
    return [MixPart(maneuver=str(move), chance=chance) for move, chance in mix.items()]


def _record(judged: Judged) -> dict[str, object]:
    """A move as one row of plain cells."""
    options = judged["when_options"] or {}
    cells = {
        "by": rival_words(judged["by"]),
        "instead": rival_words(judged["instead"]),
        "when": judged["when_text"],
        "when_options": " ".join(f"{key}={value}" for key, value in options.items()),
        "same_as": " ".join(judged["same_as"]),
    }
    return {key: cells.get(key, judged.get(key)) for key in _COLUMNS}


def rival_words(mix: Sequence[MixPart]) -> str:
    """`4/0`, or `a mix of 4/0 60% and 2/2 40%`."""
    if len(mix) <= 1:
        return "".join(part["maneuver"] for part in mix)
    parts = (f"{part['maneuver']} {percent(part['chance'], 0)}" for part in mix)
    return f"a mix of {listing(parts, 'and')}"

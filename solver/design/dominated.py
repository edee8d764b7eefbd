"""`dominated`: which maneuvers of a style earn their names, and which the style lacks."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from math import inf
from statistics import fmean
from typing import NamedTuple, TypedDict, Unpack, cast

from payoffs.contest.contest import Contest, Move, Side
from payoffs.game import Who
from payoffs.system.lineup import Lineup
from payoffs.system.referee import Referee
from payoffs.system.state import Named, State
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import listing, percent, share
from solver.design.lab import REPAIRED, Facts, Lab, LabAnswer, LabOptions, Match, score_with
from solver.design.measures import LEAST_LOSS
from solver.design.rule_search import Room, check_room
from solver.design.survey import Survey
from solver.design.verdicts import (
    CORE,
    KINDEST_FIRST,
    THRESHOLD,
    TRAPS,
    Against,
    Judged,
    MixPart,
    judge,
    listed,
    unjudged,
)
from solver.engine.backward_induction import Solved
from solver.engine.order import can_stall
from solver.fights.advice import as_mix, ways
from solver.matrix.dominance import dominance
from solver.pool import run_all
from solver.questions.answer import Record
from solver.questions.options import ObjectiveOptions, PositionOptions
from solver.questions.setup import Setup, Several

_ROOM_SECONDS = 2
_SEEN = 0.01  # the least share of turns at which an unnamed move is tried out
_SUGGESTED = 4  # moves that the style lacks
_SOLVES, _SWEEPS = 12, 1  # for each foe, about. Past a size, the other sweeps take only a sample
_COLUMNS = (
    *("maneuver", "name", "here", "by", "playable_here", "verdict", "use", "dominated_in"),
    *("ban_cost", "foe", "instead", "when", "when_options", "worth", "same_as", "needs"),
)


class DominatedOptions(LabOptions, PositionOptions, ObjectiveOptions, total=False):
    """The keywords of `dominated`."""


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
    against = partial(_against, lab, all, least, setup.one_turn)
    found = run_all("Judging against each foe", against, [(f.referee, f.state) for f in fights])

    first = fights[0].referee
    entries = list(first.moves[Side.YOU].named())
    if all or not entries:
        named = {entry.move for entry in entries if not entry.locked}
        played = dict.fromkeys(move for each in found for move in each.judged)
        entries += [Named(move, "") for move in played if move not in named]
    if setup.one_turn:  # a move for some other turn is left out
        entries = [entry for entry in entries if entry.locked or entry.move in found[0].judged]
    maneuvers = [over_all_foes(entry, found) for entry in entries]
    lacks: dict[str, Lack] = {}
    for lack in sorted((lack for each in found for lack in each.lacks), key=lambda x: -x["use"]):
        lacks.setdefault(lack["maneuver"], lack)

    duels = not setup.one_turn and not any(isinstance(f, Lineup) for f in (fighter, *gathered))
    verdicts = {each["verdict"] for each in maneuvers if each["name"] and duels}
    tunable = not verdicts.isdisjoint(TRAPS)
    has_room, room = True if verdicts else None, None
    if tunable:
        has_room, room = check_room(lab, [Match(fighter, foe) for foe in gathered], _ROOM_SECONDS)
    return Review(
        maneuvers=maneuvers,
        lacks=list(lacks.values())[:_SUGGESTED],
        tunable=tunable,
        has_room=has_room,
        room=room,
        try_preset=REPAIRED if fmean(each.habit_loss for each in found) < LEAST_LOSS else None,
        sampled=least_sample(found),
        objective="damage" if setup.one_turn else "win",
        at_start=fights[0].state == first.state(),
        you=first.fighters[Side.YOU].facts,
        foe=first.fighters[Side.FOE].facts,
        foes=[fight.referee.fighters[Side.FOE].facts for fight in fights],
        notes=setup.notes,
        **lab.facts,
    )


class Findings(NamedTuple):
    """All that is found against one foe."""

    foe: str
    judged: dict[Move, Judged]
    sampled: int
    lacks: Sequence[Lack] = ()
    habit_loss: float = inf  # from always playing one move, where a preset could mend it


def _against(
    lab: Lab, every_move: bool, threshold: float, one_turn: bool, position: tuple[Referee, State]
) -> Findings:
    """Judge his moves against one foe, and find what his style lacks."""
    referee, state = position

    def solve(referee: Referee, start: State | None = None) -> Solved:
        return lab.solve(referee.exchange(state) if one_turn else referee.contest(start))

    whole = solve(referee)
    now = whole if one_turn or state == referee.state() else solve(referee, state)
    survey, style = Survey(whole), referee.moves[Side.YOU].named()
    named = {entry.move for entry in style if not entry.locked}
    wanted = named if style and not every_move else survey.moves
    found = judge_moves(referee, survey, now, wanted, threshold)
    if named:
        unrestricted = referee.unrestricted(Side.YOU)
        free = survey if unrestricted is referee else Survey(solve(unrestricted))
        found = found._replace(lacks=_lacks(free, named, threshold, found.foe))
    repairable = lab.game.preset == "written" and REPAIRED in lab.presets
    if repairable and not one_turn and not can_stall(whole.contest):
        # A habit must be open to him every turn, so it is one of his openings.
        openings = whole.contest.turns[whole.contest.start.phase].rows
        usual = survey.moves[openings[survey.shares[openings].argmax()]]
        found = found._replace(habit_loss=whole.score - score_with(whole, Side.YOU, [usual]))
    return found


def judge_moves(
    referee: Referee, survey: Survey, now: Solved, wanted: Collection[Move], threshold: float
) -> Findings:
    """Each wanted move over a whole contest, and at the start of the contest from `now`."""
    judged = judge(survey, wanted, threshold)
    for own in judged.values():
        if own["when"]:
            own["when_options"] = _options_for(referee, survey.contest, own["when"])
    # Before a coin, a move is judged at the first place where it would be played.
    for _, place in ways(now.contest, now.contest.start):
        options, matrix = now.contest.options(Side.YOU, place.phase), now.matrix(place)
        for row, move in enumerate(options):
            if move in judged and not judged[move]["playable_here"]:
                here = dominance(matrix, row, engine=now.engine, scale=1)
                by = [] if here.by is None else listed(as_mix(options, here.by))
                judged[move].update({"here": here.kind, "by": by, "playable_here": True})
    return Findings(referee.fighters[Side.FOE].title, judged, survey.sampled)


def over_all_foes(entry: Named, found: Sequence[Findings]) -> Judged:
    """One move, with the kindest verdict that any foe gives it."""
    move, name, locked = entry
    every: list[Judged] = []
    for each in found:
        own = each.judged.get(move)
        if locked or not own:
            own = unjudged(move, locked or "never gets the chance")
        every.append({**own, "foe": each.foe})
    against = [{key: each.get(key) for key in Against.__annotations__} for each in every]
    return {
        **min(every, key=lambda each: (KINDEST_FIRST.index(each["verdict"]), -each["use"])),
        "name": name or None,
        "use": fmean(each["use"] for each in every),
        "here": every[0]["here"],
        "by": every[0]["by"],
        "playable_here": every[0]["playable_here"],
        "against": cast(list[Against], against),
    }


def least_sample(found: Sequence[Findings]) -> int:
    """The fewest positions that an estimate of dominance rests on, or 0 if all is exact."""
    return min((each.sampled for each in found if each.sampled), default=0)


def _options_for(
    referee: Referee, contest: Contest, when: Mapping[str, int | str]
) -> dict[str, int | str] | None:
    """The fewest options that give these readings. None if options alone cannot."""

    def reaches(options: Mapping[str, int | str]) -> bool:
        try:
            return contest.shown(contest.locate(referee.state(options))) == when
        except SizeupError:
            return False

    start = contest.shown(contest.start)
    options = {key: when[key] for key in when if key in PositionOptions.__annotations__}
    if not reaches(options):
        return None
    # One gauge can imply another, as a bank does the look. Those as at the start are tried first.
    moved = [key for key in options if when[key] != start[key]]
    for key in [*(key for key in options if key not in moved), *reversed(moved)]:
        if reaches(fewer := {other: options[other] for other in options if other != key}):
            options = fewer
    return options


def _lacks(free: Survey, named: set[Move], threshold: float, foe: str) -> list[Lack]:
    """Each unnamed move that is core in `free` play, or gains the threshold beside the named."""
    uses = dict(zip(free.moves, free.shares.tolist(), strict=True))
    tried = [move for move in uses if move not in named and uses[move] >= _SEEN]
    if not tried:
        return []
    base = score_with(free.solved, Side.YOU, named)
    gains = {move: score_with(free.solved, Side.YOU, named | {move}) - base for move in tried}
    return [
        Lack(maneuver=str(move), use=uses[move], gain=max(0.0, gain), foe=foe)
        for move, gain in gains.items()
        if gain >= threshold or uses[move] >= CORE
    ]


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

"""A fighter's style against one foe or many: what earns its name, and what it lacks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from payoffs.contest.contest import Contest, Move, Side
from payoffs.files.campaign import POSITION_OPTIONS
from payoffs.game import Who
from payoffs.system.lineup import Lineup
from payoffs.system.referee import Combatant, Referee
from payoffs.system.repertoire import Named
from payoffs.system.state import State
from payoffs.text.errors import SizeupError
from payoffs.text.shell import command_line
from payoffs.text.spelling import fold, listing, percent, share
from solver.design.room import Leeway, room
from solver.design.verdicts.survey import Survey
from solver.design.verdicts.verdict import (
    CORE,
    KINDEST_FIRST,
    THRESHOLD,
    Here,
    Verdict,
    judge,
    judge_here,
    shares,
)
from solver.engine.backward_induction import Solved, solve_contest
from solver.fights.advice import Mix
from solver.fights.matchup import Matchup
from solver.pool import run_all
from solver.questions.old_answer import Answer, Record, mix_data
from solver.questions.setup import FOLDERS, OBJECTIVE, POSITION, SOLVING, Setup, Several, question
from solver.rosters.scores import Pair, Scorer

TRAPS = ("redundant", "dominated")
_ROOM_SECONDS = 2
_SEEN = 0.01  # the least share of turns at which an unnamed move is tried out
_SUGGESTED = 4
_SOLVES, _SWEEPS = 12, 1  # for each foe, about. Past a size, the other sweeps take only a sample


class Gap(NamedTuple):
    """A move that the style has no name for."""

    move: Move
    use: float
    gain: float  # from adding it alone to the named moves
    foe: str


class Occasion(NamedTuple):
    """The position to save a move for."""

    readings: Mapping[str, int | str]  # of the gauges that are not as at the start
    phrases: Mapping[str, str]  # the same, as each gauge words it
    options: Mapping[str, int | str] | None  # that reach it; None if options alone cannot


@dataclass(frozen=True)
class Judged:
    move: Move
    name: str
    here: Here | None  # against the first foe; None if it cannot be played here
    verdicts: dict[str, Verdict]  # by foe
    occasions: Mapping[str, Occasion]  # by foe, where it is situational
    forced: bool  # he never has anything to play in its place

    @property
    def foe(self) -> str:
        """The foe against whom it does best. His verdict is the one that counts."""

        def harshness(foe: str) -> tuple[int, float]:
            return KINDEST_FIRST.index(self.verdicts[foe].kind), -self.verdicts[foe].use

        return min(self.verdicts, key=harshness)

    @property
    def verdict(self) -> Verdict:
        return self.verdicts[self.foe]

    @property
    def flags(self) -> str:
        """The options that reach the position to save it for, ready to paste."""
        options = self.occasions[self.foe].options if self.foe in self.occasions else None
        pairs = ((f"--{fold(key)}", value) for key, value in (options or {}).items())
        return command_line(*(word for pair in pairs for word in pair))


@dataclass(frozen=True, eq=False, repr=False)
class Review(Answer):
    matchups: Sequence[Matchup]  # one for each foe
    judged: Sequence[Judged]
    gaps: Sequence[Gap]
    lack_of_room: Leeway | None = None
    _columns = "maneuver name verdict use ban_cost"

    @property
    def one_on_one(self) -> bool:
        return not any(isinstance(f, Lineup) for m in self.matchups for f in m.referee.fighters)

    @property
    def traps(self) -> list[Judged]:
        """Among the named moves."""
        return [each for each in self.judged if each.name and each.verdict.kind in TRAPS]

    @property
    def sampled(self) -> int:
        """If dominance is an estimate, the fewest positions that it rests on against any foe."""
        counts = (verdict.sampled for each in self.judged for verdict in each.verdicts.values())
        return min(filter(None, counts), default=0)

    def records(self) -> Sequence[Record]:
        label = {"dominance_estimated_from": self.sampled} if self.sampled else {}
        return [
            _record(j)
            | {
                "by": mix_words(j.here.by if j.here else {}),
                "instead": mix_words(j.verdict.instead),
            }
            | {
                "when": j.verdict.when_text,
                "when_options": j.flags,
                "same_as": " ".join(map(str, j.verdict.twins)),
            }
            | label
            for j in self.judged
        ]

    def _gist(self) -> str:
        kinds = Counter(each.verdict.kind for each in self.judged)
        counts = (f"{kinds[kind]} {kind}" for kind in KINDEST_FIRST if kinds[kind])
        estimate = " Which are dominated is an estimate." * bool(self.sampled)
        return f"{self.matchups[0].names[Side.YOU]}: {listing(counts, 'and')}.{estimate}"

    def _figures(self) -> Record:
        maneuvers = [
            _record(j)
            | {"against": [{"foe": f, **_verdict_data(v)} for f, v in j.verdicts.items()]}
            for j in self.judged
        ]
        lacks = [
            {"maneuver": str(g.move), "use": g.use, "gain": g.gain, "foe": g.foe} for g in self.gaps
        ]
        lack = self.lack_of_room and self.lack_of_room.facts
        found = {"maneuvers": maneuvers, "lacks": lacks, "room": lack, "sampled": self.sampled}
        return found | self.matchups[0].facts


class _Finding(NamedTuple):
    verdicts: dict[Move, Verdict]
    here: dict[Move, Here]
    gaps: list[Gap]
    occasions: dict[Move, Occasion]
    forced: set[Move]


@question(*OBJECTIVE, *SOLVING, *POSITION, *FOLDERS)
def dominated(
    setup: Setup, you: Who, *foes: Several, all: bool = False, threshold: float = THRESHOLD
) -> Review:
    """Which maneuvers of `you` are traps? Each gets the kindest verdict that any foe gives.

    With `all`, every pair is judged, and not just the named maneuvers.

    >>> import sizeup
    >>> review = sizeup.dominated("louie", "masque")
    >>> [each["name"] for each in review.maneuvers if each["verdict"] == "core"]
    ['Flailing Windmill', 'Sucker Punch']
    """
    if not (least := share(threshold, "--threshold")):
        raise SizeupError("--threshold must be above 0, or every maneuver would reach it.")
    fighter, gathered = setup.side(you), setup.gather(*foes, sides=True).fighters
    if not gathered:
        raise SizeupError("dominated needs at least one foe.")
    found = review(setup, fighter, gathered, all, least)
    if setup.one_turn or not found.traps or not found.one_on_one:
        return found
    pairs = [Pair(fighter, foe) for foe in gathered]
    return replace(found, lack_of_room=room(Scorer.of(setup), pairs, _ROOM_SECONDS))


def review(
    setup: Setup,
    fighter: Combatant,
    gathered: Sequence[Combatant],
    all: bool = False,
    least: float = THRESHOLD,
) -> Review:
    count = len(gathered)
    matchups = [setup.matchup(fighter, foe, _SOLVES * count, _SWEEPS * count) for foe in gathered]
    if not setup.one_turn and any(each.referee.has_brawl for each in matchups):
        raise SizeupError(
            "a brawl's moves have targets, so a style cannot be judged in one. Name the foes one by"
            " one or in waves ('thug then boss'); 'sizeup advise' says what to play in the brawl."
        )
    answers = run_all("Judging against each foe", partial(_against, all, least), matchups)
    first, titles = matchups[0], [foe.title for foe in gathered]
    entries = list(first.referee.moves[Side.YOU].named())
    if all or not entries:
        named = {entry.move for entry in entries if not entry.locked}
        played = dict.fromkeys(move for answer in answers for move in answer.verdicts)
        entries += [Named(move, "") for move in played if move not in named]
    judged = []
    for move, name, lack in entries:
        locked = Verdict("locked", needs=lack or "never gets the chance")
        found = [locked if lack else answer.verdicts.get(move, locked) for answer in answers]
        if lack or not first.one_turn or move in answers[0].verdicts:
            here = None if lack else answers[0].here.get(move)
            by_foe = zip(titles, answers, strict=True)
            occasions = {foe: a.occasions[move] for foe, a in by_foe if move in a.occasions}
            verdicts = dict(zip(titles, found, strict=True))
            forced = move in answers[0].forced
            judged.append(Judged(move, name, here, verdicts, occasions, forced))
    best: dict[Move, Gap] = {}
    for gap in sorted((gap for answer in answers for gap in answer.gaps), key=lambda g: -g.use):
        best.setdefault(gap.move, gap)
    return Review(matchups, judged, list(best.values())[:_SUGGESTED])


def _against(every_move: bool, threshold: float, matchup: Matchup) -> _Finding:
    referee, engine = matchup.referee, matchup.engine

    def tables(referee: Referee, state: State | None = None) -> Contest:
        return referee.exchange(matchup.state) if matchup.one_turn else referee.contest(state)

    whole = solve_contest(tables(referee), engine)
    from_start = matchup.one_turn or matchup.state == referee.state()
    now = whole if from_start else solve_contest(tables(referee, matchup.state), engine)
    named = {entry.move for entry in referee.moves[Side.YOU].named() if not entry.locked}
    styled = bool(referee.moves[Side.YOU].named())
    wanted = named if styled and not every_move else set(whole.contest.moves[Side.YOU])
    gaps = []
    if named:
        free = referee.unrestricted(Side.YOU)
        opened = whole if free is referee else solve_contest(tables(free), engine)
        gaps = _gaps(opened, named, threshold, referee.fighters[Side.FOE].title)
    verdicts = judge(whole, wanted, threshold)
    occasions = {
        move: _occasion(referee, whole.contest, verdict.when)
        for move, verdict in verdicts.items()
        if verdict.kind == "situational"
    }
    here = judge_here(now, now.contest.start, wanted)
    return _Finding(verdicts, here, gaps, occasions, _forced(whole.contest, verdicts))


def _occasion(referee: Referee, contest: Contest, when: Mapping[str, int | str]) -> Occasion:
    position, start = contest.position(**when), contest.shown(contest.start)
    moved = {key: reading for key, reading in when.items() if reading != start[key]}
    numbers = contest.readings(position)
    phrases = {key: contest.gauges[key].phrase(numbers[key]) for key in moved}

    def reaches(options: Mapping[str, int | str]) -> bool:
        try:
            return referee.locate(contest, referee.state(options)) == position
        except SizeupError:
            return False

    if not reaches(options := {key: when[key] for key in when if key in POSITION_OPTIONS}):
        return Occasion(moved, phrases, None)
    # One gauge can imply another, as a bank does the look.
    for key in [*(key for key in options if key not in moved), *reversed(moved)]:
        if reaches(fewer := {other: options[other] for other in options if other != key}):
            options = fewer
    return Occasion(moved, phrases, options)


def _forced(contest: Contest, verdicts: Mapping[Move, Verdict]) -> set[Move]:
    choices = {tuple(contest.options(Side.YOU, phase)) for phase in range(contest.phases)}
    return {
        move
        for move, verdict in verdicts.items()
        if all({*each} <= {move, *verdict.twins} for each in choices if move in each)
    }


def _gaps(opened: Solved, named: set[Move], threshold: float, foe: str) -> list[Gap]:
    """Each unnamed move that sees use, tried alone beside the named ones."""
    moves = opened.contest.moves[Side.YOU]
    uses = dict(zip(moves, shares(Survey(opened)).tolist(), strict=True))
    tried = [move for move in moves if move not in named and uses[move] >= _SEEN]

    def score(allowed: set[Move]) -> float:
        narrow = opened.contest.without(Side.YOU, set(moves) - allowed)
        return solve_contest(narrow, opened.engine).score

    base = score(named) if tried else 0.0
    gaps = [Gap(move, uses[move], max(0.0, score(named | {move}) - base), foe) for move in tried]
    return [gap for gap in gaps if gap.gain >= threshold or gap.use >= CORE]


def mix_words(mix: Mix) -> str:
    if len(mix) <= 1:
        return "".join(map(str, mix))
    return "a mix of " + listing((f"{move} {percent(c, 0)}" for move, c in mix.items()), "and")


def _verdict_data(verdict: Verdict) -> dict[str, object]:
    return {"verdict": verdict.kind} | {
        key: getattr(verdict, key) for key in ("use", "dominated_in", "ban_cost")
    }


def _record(judged: Judged) -> dict[str, object]:
    verdict, here = judged.verdict, judged.here
    return {
        "maneuver": str(judged.move),
        "name": judged.name or None,
        "here": here.kind if here else "none",
        "by": mix_data(here.by if here else {}),
        "playable_here": here is not None,
        **_verdict_data(verdict),
        "foe": judged.foe,
        "instead": mix_data(verdict.instead),
        "when": dict(verdict.when) if verdict.kind == "situational" else None,
        "when_options": judged.occasions[judged.foe].options
        if verdict.kind == "situational"
        else None,
        "worth": verdict.worth,
        "same_as": [str(twin) for twin in verdict.twins],
        "needs": verdict.needs or None,
    }

"""`tune`: changes to a style, the style before and after, and the campaign that holds it."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import TypedDict, Unpack

from payoffs.contest.contest import Move, Side
from payoffs.files.campaign import Campaign
from payoffs.game import Who
from payoffs.system.design import Column, Edit
from payoffs.system.referee import Referee
from payoffs.text.disk import AnyPath, named, write_whole
from payoffs.text.errors import OptionName, SizeupError, within
from payoffs.text.spelling import decimal, fold, in_full, look_up, whole
from solver.design.dominated import Findings, judge_moves, least_sample, over_all_foes
from solver.design.lab import Facts, Lab, LabAnswer, LabOptions, Match
from solver.design.rule_search import Room, check_room
from solver.design.style_search import USE_SOLVES, Draft, StyleSearch
from solver.design.survey import Survey
from solver.design.verdicts import THRESHOLD, TRAPS, Judged
from solver.progress import progress
from solver.questions.answer import Record
from solver.questions.setup import Setup, Several, several

SHIFT = 5
"""By default, how many points of 100 his score may move."""

_SOLVES = 60  # for each foe, about
_EXTRA_SECONDS = 60  # for the check of room, and again for a cure under other rules


class StyleScore(TypedDict):
    """A style as `dominated` judges it, and how it fares."""

    score: float  # the mean of `scores`
    scores: list[float]  # against each foe
    regulars: int  # how many named moves are in regular play
    maneuvers: list[Judged]
    sampled: int


class Change(TypedDict):
    """One change to one named move."""

    kind: str
    name: str
    before: str | None
    after: str | None
    columns: list[Column]  # for a change to a table, figure by figure


class Cure(TypedDict):
    """What the search finds under the rules that make more room."""

    changes: list[Change]
    traps_left: list[str]


class Tuning(LabAnswer):
    """The changes that give each move of a style a use."""

    before: StyleScore
    after: StyleScore
    changes: list[Change]
    traps_left: list[str]
    kept: list[str]  # the names that were not to be changed
    outside_art: list[str]  # traps that are left alone, since he has not learned them
    shift: float  # the most points of 100 that his score might move
    held_back: bool  # that limit ruled out a change
    has_room: bool | None  # for each move to have a use; None if it was not checked
    room: Room | None  # if there is too little
    cure: Cure | None
    subject: str  # what was changed: a "style", or the "table"
    campaign: str  # the whole file
    you: Facts
    foes: list[Facts]

    def records(self) -> Sequence[Record]:
        """One for each named move, with its change if it has one, and its verdict after."""
        verdicts = {str(each["name"]): each["verdict"] for each in self.after["maneuvers"]}
        changes = {each["name"]: each for each in self.changes}
        rows = [changes.get(name) or {"name": name} for name in {**changes, **verdicts}]
        return [
            {key: row.get(key) for key in ("kind", "name", "before", "after")}
            | {"verdict": verdicts.get(row["name"])}
            for row in rows
        ]


def tune(
    you: Who,
    *foes: Several,
    keep: str | Iterable[str] = (),
    shift: float | str = SHIFT,
    regulars: int | str | None = None,
    write: AnyPath | None = None,
    **options: Unpack[LabOptions],
) -> Tuning:
    """How do I make every maneuver of his style worth having?

    `keep` names maneuvers to leave alone, and `shift` is how many points of 100 his score may move.
    It tries to have `regulars` of them played on 3% of turns: by default five, in a style of ten or
    more. `write` names a new file for the campaign. Where the rules leave no room for the style,
    nothing is dropped, and `cure` has the changes under rules that do.

    >>> import sizeup
    >>> tuned = sizeup.tune("louie st 4 ht 4", "masque st 4 ht 4")
    >>> tuned.has_room, tuned.room["preset"], tuned.cure["traps_left"]
    (False, 'repaired', [])
    """
    setup = Setup.of(options, LabOptions)
    lab, fighter, points = Lab.of(setup), setup.fighter(you), _read_shift(shift)
    if not (matches := [Match(fighter, foe) for foe in setup.gather(*foes).fighters]):
        raise SizeupError("tune needs at least one foe.")
    lab.afford(matches, _SOLVES)
    referee = lab.referee(matches[0])
    if not lab.design.style(referee).moves:
        raise SizeupError(
            f"{fighter.title} has no named maneuver that he can play, so there is nothing to tune."
            " Give him a style, as in 'zamboni 13'; 'sizeup list styles' has them."
        )
    if regulars is not None:
        regulars = whole(regulars, OptionName("regulars"), 0, 30)
        if not lab.design.revisions([referee], None):
            raise SizeupError(
                OptionName("regulars"),
                " needs a style that can gain maneuvers; here none can be added.",
            )
    with within(OptionName("keep")):
        kept = [_read_name(referee, text) for text in several(keep)]
    if write is not None:
        _check_new(lab.game.campaign, os.fspath(write))

    search_in = partial(
        StyleSearch, matches=matches, keep=kept, shift=points / 100, regulars=regulars
    )
    with progress("Tuning", 4) as advance:
        search = search_in(_self_contained(lab))
        draft = search.mended()
        advance(1)
        has_room, room = None if draft.traps else True, None
        if search.changeable(draft):
            has_room, room = check_room(lab, matches, _EXTRA_SECONDS)
        # Where the rules are at fault, the style should not pay for it.
        draft = search.finished(draft, may_drop=room is None)
        advance(1)
        cure = None
        if room and room["changes"]:
            roomy = lab.changed(room["changes"])
            if lab.no_limit or roomy.seconds(matches, _SOLVES) <= _EXTRA_SECONDS:
                other, fits = search_in(roomy), room["places_then"] == room["maneuvers_then"]
                cured = other.finished(other.mended(), may_drop=fits)
                cure = Cure(changes=_changes(other.first, cured), traps_left=cured.traps)
        advance(1)
        before, after = _before_and_after(search.first, draft)

    traps = [each["name"] for each in after["maneuvers"] if each["verdict"] in TRAPS]
    campaign = draft.lab.edited(_temperament_edits(lab.game.campaign, draft)).game.campaign.text
    if write is not None:
        write_whole(write, campaign, replace=False)
    return Tuning(
        before=before,
        after=after,
        changes=_changes(search.first, draft),
        traps_left=draft.traps,
        kept=kept,
        outside_art=[name for name in traps if name and name not in draft.names],
        shift=points,
        held_back=search.held_back,
        has_room=has_room,
        room=room,
        cure=cure,
        subject=lab.design.subject,
        campaign=campaign,
        you=fighter.facts,
        foes=[match.foe.facts for match in matches],
        notes=setup.notes,
        **lab.facts,
    )


def _before_and_after(first: Draft, last: Draft) -> tuple[StyleScore, StyleScore]:
    """Judge the style as it was and as it is. If only names have changed, one judging serves."""

    def judged(draft: Draft, *more: Draft) -> list[Findings]:
        styles = [each.referees[0].moves[Side.YOU].named() for each in (draft, *more)]
        wanted = {entry.move for style in styles for entry in style if not entry.locked}
        return draft.lab.study("Judging", partial(_judged, wanted), draft.matches, USE_SOLVES)

    def scored(draft: Draft, found: list[Findings]) -> StyleScore:
        style = draft.referees[0].moves[Side.YOU].named()
        return StyleScore(
            score=fmean(draft.scores),
            scores=list(draft.scores),
            regulars=draft.regulars,
            maneuvers=[over_all_foes(entry, found) for entry in style],
            sampled=least_sample(found),
        )

    if any(change.alters for change in last.changes.values()):
        return scored(first, judged(first)), scored(last, judged(last))
    found = judged(last, first)
    return scored(first, found), scored(last, found)


def _judged(wanted: Collection[Move], lab: Lab, match: Match) -> Findings:
    referee = lab.referee(match)
    solved = lab.solve(referee.contest())
    return judge_moves(referee, Survey(solved), solved, wanted, THRESHOLD)


def _changes(first: Draft, last: Draft) -> list[Change]:
    """A draft's changes, in the order of the style."""
    names = dict.fromkeys([*first.names, *last.changes])
    return [
        Change(
            kind=each.kind,
            name=each.name,
            before=each.before or None,
            after=each.after or None,
            columns=list(each.columns),
        )
        for each in map(last.changes.get, names)
        if each
    ]


def _read_shift(shift: object) -> float:
    """`5` and `5%` are the same. `0.05` might mean either that or a twentieth of a point."""
    said = str(shift).strip()
    points = decimal(said.removesuffix("%"), OptionName("shift"), 100)
    if 0 < points < 1 and not said.endswith("%"):
        raise SizeupError(
            OptionName("shift"),
            f" is in points of 100. Write {100 * points:g} for {100 * points:g} points, or"
            f" {points:g}% for less than one.",
        )
    return points


def _read_name(referee: Referee, text: object) -> str:
    """A maneuver's name, given in full, by a word of it, or by the move itself."""
    entries = referee.moves[Side.YOU].named()
    names = {each.name: each.name for each in entries}
    by_move = {str(each.move): each.name for each in entries}
    return by_move.get(str(text)) or look_up(in_full(str(text), names), names, "maneuver")


def _self_contained(lab: Lab) -> Lab:
    """The lab, with its rules written into its campaign."""
    contest, written = lab.game.contest, lab.edited(lab.game.rule_edits())
    if written.game.campaign.rules(contest).settled(contest) != lab.game.rules.settled(contest):
        raise SizeupError("tune writes a campaign, so define the effects there, not in the rules.")
    return written


def _temperament_edits(campaign: Campaign, draft: Draft) -> Iterator[Edit]:
    """A temperament that names a dropped maneuver keeps it, as a bare pair."""
    dropped = {fold(each.name): each.before for each in draft.changes.values() if not each.after}
    for name, (maneuvers, _) in campaign.temperaments.items():
        if any(fold(each) in dropped for each in maneuvers):
            pairs = [dropped.get(fold(each), each) for each in maneuvers]
            yield Edit(("temperaments", name, "maneuvers"), pairs)


def _check_new(campaign: Campaign, path: str) -> None:
    """Refuse a file that cannot be written, before the search and not after it."""
    whole_path = os.path.expanduser(path)
    if os.path.lexists(whole_path):
        raise SizeupError(f"{named(path)} exists, and tune writes over nothing. Give another name.")
    if not os.path.isdir(os.path.dirname(whole_path) or "."):
        raise SizeupError(f"{named(path)}: there is no such folder.")
    with within(f"the campaign names sheets from its own folder, so write beside {campaign.file}"):
        Campaign(campaign.text, whole_path)

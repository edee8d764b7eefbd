"""All that one `tune` asks: the changes, the style before and after, and the campaign to keep."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from payoffs.contest.contest import Side
from payoffs.files.campaign import Campaign
from payoffs.files.campaign_text import edited, rule_edits
from payoffs.game import Game, Who
from payoffs.system.design import Edit, Revision
from payoffs.system.referee import Combatant, Referee
from payoffs.text.disk import AnyPath, named, write_whole
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import counted, decimal, fold, in_full, look_up, whole
from solver.design.dominated import Review, review
from solver.design.lab import Lab
from solver.design.room import Leeway, room
from solver.design.tuner import Draft, Tuner
from solver.questions.old_answer import Answer, Record
from solver.questions.setup import FOLDERS, SOLVING, Setup, Several, question, several
from solver.rosters.scores import Pair, Work, afford

SHIFT = 5
REGULARS = 5
_SOLVES = 60  # for each foe, about
_ROOM_SECONDS = 60


class StyleReport(NamedTuple):
    review: Review
    scores: Sequence[float]  # against each foe

    @property
    def score(self) -> float:
        return fmean(self.scores)

    @property
    def facts(self) -> dict[str, object]:
        judged = self.review.to_dict()
        verdicts = {key: judged[key] for key in ("maneuvers", "sampled")}
        return {"score": self.score, "scores": self.scores, **verdicts}


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Answer):
    lab: Lab
    pairs: Sequence[Pair[Combatant]]
    standings: tuple[StyleReport, StyleReport]  # before and after
    made: Sequence[Revision]
    campaign: str  # the whole file
    left: Sequence[str]  # the traps that remain
    kept: Sequence[str]
    shift: float  # the most that the score might move
    held_back: bool  # that limit ruled out a change
    lack_of_room: Leeway | None

    def records(self) -> Sequence[Record]:
        return [
            {"kind": c.kind, "name": c.name, "before": c.before or None, "after": c.after or None}
            for c in self.made
        ]

    def _gist(self) -> str:
        made, left = counted(len(self.made), "change"), counted(len(self.left), "trap")
        return f"{self.pairs[0].you.title}: {made}, leaving {left}."

    def _figures(self) -> Record:
        before, after = self.standings
        return {
            "before": before.facts,
            "after": after.facts,
            "changes": self.records(),
            "traps_left": self.left,
            "room": self.lack_of_room and self.lack_of_room.facts,
            "campaign": self.campaign,
            "you": self.pairs[0].you.facts,
            "foes": [pair.foe.facts for pair in self.pairs],
            **self.lab.game.facts,
        }


@question(*SOLVING, *FOLDERS)
def tune(
    setup: Setup,
    you: Who,
    *foes: Several,
    keep: str | Iterable[str] = (),
    shift: float = SHIFT,
    regulars: int | None = None,
    write: AnyPath | None = None,
) -> Tuning:
    """How do I make every maneuver of his style worth having?

    `keep` names maneuvers to leave alone, and `shift` is how many points of 100 his score may move.
    It tries to have `regulars` of them played on 3% of turns: by default five, in a style of ten or
    more. `write` names a new file for the campaign.

    >>> import sizeup
    >>> tuned = sizeup.tune("louie st 4 ht 4", "masque st 4 ht 4")
    >>> sorted({each["verdict"] for each in tuned.after["maneuvers"]})
    ['core', 'locked', 'situational']
    """
    lab, fighter = Lab.of(setup), setup.fighter(you)
    most = _points(shift) / 100
    if not (pairs := [Pair(fighter, foe) for foe in setup.gather(*foes).fighters]):
        raise SizeupError("tune needs at least one foe.")
    afford(Work(lab, pair, _SOLVES) for pair in pairs)
    referee = lab.referee(pairs[0])
    if not (names := lab.design.editor.names(referee)):
        raise SizeupError(
            f"{fighter.title} has no named maneuver that he can play, so there is nothing to tune."
            " Give him a style, as in 'zamboni 13'; 'sizeup list styles' has them."
        )
    if regulars is None:
        regulars = REGULARS if len(names) >= 2 * REGULARS else 1
    elif not lab.design.editor.additions(referee):
        raise SizeupError(
            "--regulars needs a style that can gain maneuvers; here none can be added."
        )
    with within("--keep"):
        kept = [_name(referee, text) for text in several(keep)]
    lab = Lab(_self_contained(lab.game), lab.engine, lab.no_limit)
    if write is not None:
        _check_new(lab.game.campaign, os.fspath(write))
    tuner = Tuner(lab, pairs, kept, most, whole(regulars, "--regulars", 0, 30))
    first, last = tuner.first, tuner.tuned()
    before = _standing(first)
    after = _standing(last) if last.changes else before
    dropped = {fold(c.name): c.before for c in last.changes.values() if c.kind == "drop"}
    seconds = float("inf") if lab.no_limit else _ROOM_SECONDS
    lack = room(lab, pairs, seconds) if dropped or set(last.traps) - set(kept) else None
    text = last.lab.edited(_temperament_edits(lab.game.campaign, dropped)).game.campaign.text
    if write is not None:
        write_whole(write, text, replace=False)
    order = [*first.names, *last.changes]
    made = sorted(last.changes.values(), key=lambda change: order.index(change.name))
    return Tuning(
        lab, pairs, (before, after), made, text, last.traps, kept, most, tuner.held_back, lack
    )


def _points(shift: object) -> float:
    """`5` and `5%` are the same. `0.05` might mean either that or a twentieth of a point."""
    said = str(shift).strip()
    points = decimal(said.removesuffix("%"), "--shift", 100)
    if 0 < points < 1 and not said.endswith("%"):
        raise SizeupError(
            f"--shift is in points of 100. Write {100 * points:g} for {100 * points:g} points, or"
            f" {points:g}% for less than one."
        )
    return points


def _name(referee: Referee, text: object) -> str:
    """A name, a word of it, or the move itself."""
    entries = referee.moves[Side.YOU].named()
    names = {each.name: each.name for each in entries}
    by_move = {str(each.move): each.name for each in entries}
    return by_move.get(str(text)) or look_up(in_full(str(text), names), names, "maneuver")


def _self_contained(game: Game) -> Game:
    """The game, with its rules written into its campaign."""
    whole = edited(game, rule_edits(game))
    if whole.campaign.rules(game.contest).settled(game.contest) != game.rules.settled(game.contest):
        raise SizeupError("tune writes a campaign, so define the effects there, not in the rules.")
    return whole


def _temperament_edits(campaign: Campaign, dropped: Mapping[str, str]) -> Iterator[Edit]:
    """A temperament that names a dropped maneuver keeps it, as a bare pair."""
    for name, (maneuvers, _) in campaign.temperaments.items():
        if any(fold(each) in dropped for each in maneuvers):
            pairs = [dropped.get(fold(each), each) for each in maneuvers]
            yield Edit(("temperaments", name, "maneuvers"), pairs)


def _check_new(campaign: Campaign, path: str) -> None:
    """Refuse before the search, not after it."""
    if os.path.lexists(path):
        raise SizeupError(f"{named(path)} exists, and tune writes over nothing. Give another name.")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise SizeupError(f"{named(path)}: there is no such folder.")
    with within(f"the campaign names sheets from its own folder, so write beside {campaign.file}"):
        Campaign(campaign.text, path)


def _standing(draft: Draft) -> StyleReport:
    game, lab = draft.lab.game, draft.lab
    setup = Setup(
        campaign=game.campaign,
        contest=game.contest,
        role=game.role,
        engine=lab.engine,
        no_limit=lab.no_limit,
    )
    you, foes = draft.referees[0].fighters[0], [each.fighters[1] for each in draft.referees]
    return StyleReport(review(setup, you, foes), draft.scores)

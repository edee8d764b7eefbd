"""What is being played: a contest, under some rules, in a campaign."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias, cast

from payoffs.contest.contest import Contest
from payoffs.files.campaign import ALIASES, CONTESTS, Campaign
from payoffs.gurps.referee import read_role
from payoffs.gurps.rules import Rules
from payoffs.notation.fighter_text import leading_name, read_fighter, split
from payoffs.notation.side_text import Waves, WrittenSide, names_several, read_side
from payoffs.system.lineup import Lineup, lineup_of
from payoffs.system.referee import Combatant, Referee
from payoffs.system.rulebook import Fields, Rulebook, Written
from payoffs.system.settings import NOTHING, Settings
from payoffs.text.disk import AnyPath
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import fold, listing, look_up, quote

Who: TypeAlias = Combatant | AnyPath
"""A fighter or a Lineup, or the name, the text or the path of a sheet that stands for one."""
SideFields: TypeAlias = Fields | Waves
"""A side as plain data: one fighter's fields, or waves of them."""

_no_campaign = cache(Campaign)


@dataclass(frozen=True)
class Game:
    campaign: Campaign
    contest: str
    rules: Settings
    role: str | None = None

    @staticmethod
    def of(
        campaign: Campaign | None = None,
        *,
        contest: str | None = None,
        rules: Mapping[str, object] | Settings | None = None,
        role: str | None = None,
    ) -> Game:
        """The campaign's game, with any rules changed: `Game.of(rules={"bank": "next-turn"})`."""
        campaign = campaign or _no_campaign()
        said = fold(str(contest or campaign.contest))
        contest = ALIASES.get(said) or look_up(said, {c: c for c in CONTESTS}, "contest")
        game = Game(campaign, contest, campaign.rules(contest), read_role(role, contest))
        if isinstance(rules, Settings) and isinstance(rules, type(game.rules)):
            rules.settled(contest)
            return replace(game, rules=rules, campaign=campaign.under(contest, rules))
        if not isinstance(rules, Mapping | None):
            raise SizeupError(f"give the rules of the {contest} contest as a dict of their values.")
        return game.changed(rules or {})

    def __repr__(self) -> str:
        return f"<Game {self.facts}>"

    def changed(self, rules: Mapping[str, object]) -> Game:
        """The same game with some rules changed. Each must apply, and none contradict."""
        for key in rules:
            self.campaign.check_rule(key, self.contest)
        changed = self.rules.changed(rules)
        written = changed.written(self.contest)
        for key, value in rules.items():
            nothing = value is not None and fold(str(value)) in NOTHING
            if nothing and (now := written[fold(key)]) not in NOTHING:
                raise SizeupError(
                    f"the {self.contest} contest needs {fold(key)}; by default, {now}."
                )
        return replace(self, rules=changed, campaign=self.campaign.under(self.contest, changed))

    @property
    def rulebook(self) -> Rulebook:
        return self.campaign.rulebook(self.contest)

    @property
    def differences(self) -> dict[str, str]:
        """The rules that are not the defaults."""
        return self.rules.differences(self.contest)

    @property
    def facts(self) -> dict[str, object]:
        """The JSON keys that every answer ends with."""
        return {"contest": self.contest, "role": self.role, "rules": self.differences}

    @property
    def temperaments(self) -> dict[str, str]:
        """Each temperament with what it means. A campaign's own replaces one of the same name."""
        own = self.campaign.temperaments
        replaced = set(map(fold, own))
        usual = self.rulebook.temperaments
        return {name: meaning for name, meaning in usual.items() if name not in replaced} | {
            name: each.note or f"keeps to {listing(each.maneuvers, 'and')}"
            for name, each in own.items()
        }

    def written(self, text: str) -> Written:
        """A fighter's fields, checked, and any notes on how they were read."""
        side = self.written_side(text)
        if not side.alone:
            raise _one_fighter(text)
        return Written(side.waves[0][0], side.notes)

    def written_side(self, text: str) -> WrittenSide:
        """The same for a side, which may be one fighter."""
        if not names_several(text, self.campaign.sides):
            written = self._written(text, whole=True)
            return WrittenSide(((written.fields,),), written.notes)
        if self.contest == "fight":
            return read_side(text, self._written, self.campaign.sides)
        try:
            side = read_side(text, self._written, {})
        except SizeupError:
            if Game.of(self.campaign, contest="fight")._is_side(text):
                raise self._no_sides(text) from None
            raise
        if not side.alone:
            raise self._no_sides(text)
        return side

    def _is_side(self, text: str) -> bool:
        try:
            return not self.written_side(text).alone
        except SizeupError:
            return False

    def _no_sides(self, text: str) -> SizeupError:
        return SizeupError(
            f"{quote(text)} is a side of several, and the {self.contest} contest is one against"
            " one. Only --contest fight takes sides."
        )

    def _written(self, text: str, whole: bool = False) -> Written:
        """Unless it is the `whole` text, it may be a guess at where a side's fighter ends."""
        names = _with_full_names(self.campaign.fighters(self.contest))
        try:
            written = read_fighter(text, self.rulebook, names)
        except SizeupError:
            if whole:
                self._refuse_stranger(text, names)
            raise
        with within(f"fighter {quote(text)}"):
            self.rulebook.fighter(written.fields)
        return written._replace(notes=self._notes_on(text, names) + written.notes)

    def fighter(self, text: Who) -> Combatant:
        """Read a name, fighter text or the path of a character sheet. A fighter stays himself."""
        if isinstance(text, str | os.PathLike):
            return self.rulebook.fighter(self.written(os.fspath(text)).fields)
        if isinstance(text, Lineup):
            if len(text.members) > 1:
                raise _one_fighter(text.title)
            return self.fighter(text.members[0])
        if not isinstance(text, self.rulebook.combatant):
            raise SizeupError(
                f"{quote(repr(text))} is no fighter for the {self.contest} contest."
                f" Write {self.rulebook.examples}."
            )
        return text

    def side(self, who: Who | WrittenSide | SideFields) -> Combatant:
        """A Lineup if there are several, and else the one fighter."""
        if isinstance(who, str | os.PathLike):
            return self.side(self.written_side(os.fspath(who)))
        if isinstance(who, Mapping):
            return self.rulebook.fighter(who)
        if isinstance(who, Sequence):
            side = who if isinstance(who, WrittenSide) else WrittenSide(cast(Waves, who))
            waves = tuple(tuple(map(self.rulebook.fighter, wave)) for wave in side.waves)
            who = Lineup(waves, side.name)
        if not isinstance(who, Lineup) or len(who.members) == 1:
            return self.fighter(who)
        if self.contest != "fight":
            raise self._no_sides(who.title)
        return replace(who, waves=tuple(tuple(map(self.fighter, wave)) for wave in who.waves))

    def referee(self, you: Who, foe: Who) -> Referee:
        yours, his = self.side(you), self.side(foe)
        if isinstance(yours, Lineup) or isinstance(his, Lineup):
            from payoffs.gurps.sides.referee import SideReferee  # few questions need it

            return SideReferee(lineup_of(yours), lineup_of(his), cast(Rules, self.rules))
        return self.rulebook.referee(yours, his, self.rules, self.contest, self.role)

    def tables(self, you: Who, foe: Who) -> Contest:
        """The whole contest between two fighters, ready to solve."""
        return self.referee(you, foe).tables()

    def _notes_on(self, text: str, names: Mapping[str, Fields]) -> tuple[str, ...]:
        """How the sheet behind a campaign's fighter was read."""
        found = leading_name(split(text), names)
        return self.campaign.sheet_notes.get(str(found[0]["name"]), ()) if found else ()

    def _refuse_stranger(self, text: str, names: Mapping[str, Fields]) -> None:
        """A fighter of the other rule system deserves better than "unknown"."""
        if leading_name(split(text), names):
            return
        for contest in CONTESTS:
            book = self.campaign.rulebook(contest)
            try:
                book.fighter(read_fighter(text, book, self.campaign.fighters(contest)).fields)
            except SizeupError:
                continue
            raise SizeupError(
                f"{quote(text)} is a fighter for --contest {contest}, not {self.contest}."
                f" Here, write {self.rulebook.examples}."
            ) from None


def _one_fighter(text: str) -> SizeupError:
    return SizeupError(f"{quote(text)} is a side of several, and this takes one fighter.")


def _with_full_names(fighters: Mapping[str, Fields]) -> dict[str, Fields]:
    """Each fighter under his full name too, so that what Sizeup prints can be typed back."""
    full = {
        name: fields
        for fields in fighters.values()
        for name in (str(fields["name"]), str(fields["name"]).removeprefix("The "))
    }
    return {name: fields for name, fields in full.items() if name not in fighters} | dict(fighters)

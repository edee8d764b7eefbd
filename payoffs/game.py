"""What is being played: a contest, under some rules, in a campaign. Start at `Game.of`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

from payoffs.contest.contest import Contest
from payoffs.files.campaign import ALIASES, CONTESTS, FORMAT, Campaign
from payoffs.files.folders import Gathered
from payoffs.files.log import Log, SideFields, read_log
from payoffs.files.sides import SideReader, refuse_several, refuse_side
from payoffs.files.unknown_foe import is_guess, read_guess
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.referee import read_role
from payoffs.notation.fighter_text import read_stats, stats_in
from payoffs.notation.side_text import WrittenSide
from payoffs.positions.history import History, replay
from payoffs.system.design import Edit
from payoffs.system.lineup import Guess, Lineup, lineup_of, namesakes_by_file
from payoffs.system.referee import Combatant, Referee
from payoffs.system.rulebook import Fields, Rulebook, Written
from payoffs.system.settings import NOTHING, Settings
from payoffs.system.state import Status
from payoffs.text.disk import AnyPath, named, path_text
from payoffs.text.documents import parse_toml
from payoffs.text.errors import OptionName, SizeupError, within
from payoffs.text.sections import Section
from payoffs.text.spelling import fold, listing, look_up, quote

Who: TypeAlias = Combatant | AnyPath
"""A fighter or a Lineup, or the name, the text or the path of a sheet that stands for one."""
Foe: TypeAlias = Who | Sequence[Who]
"""One fighter or side, or the candidates for one: as text, or as a list."""

_no_campaign = cache(Campaign)


class OtherAttack(NamedTuple):
    """An attack on a fighter's sheet that was not picked for him."""

    words: str  # that pick it: "attack kick"
    text: str  # his whole text, with those words
    fighter: Combatant


@dataclass(frozen=True)
class Game:
    """Reads fighters as its rules ask, and makes the referee and the tables of their contest."""

    campaign: Campaign
    contest: str
    rules: Settings
    role: str | None = None
    recursive: bool = False  # whether a folder of fighters has those of its subfolders too

    @staticmethod
    def of(
        campaign: Campaign | AnyPath | None = None,
        *,
        contest: str | None = None,
        rules: Mapping[str, object] | Settings | None = None,
        role: str | None = None,
        preset: str | None = None,
    ) -> Game:
        """The campaign's game, with any rules changed: `Game.of(rules={"bank": "next-turn"})`.

        A dict of `rules` stands over the campaign's, and those over the `preset`'s.
        """
        if not isinstance(campaign, Campaign):
            campaign = _no_campaign() if campaign is None else Campaign.load(campaign)
        if preset is not None:
            campaign = campaign.with_preset(preset)
        said = fold(campaign.contest if contest is None else contest)
        contest = ALIASES.get(said) or look_up(said, {c: c for c in CONTESTS}, "contest")
        game = Game(campaign, contest, campaign.rules(contest), read_role(role, contest))
        if not (isinstance(rules, Settings) and isinstance(rules, type(game.rules))):
            return game.changed({} if rules is None else cast(Mapping[str, object], rules))
        if preset is not None:
            raise SizeupError("Rules(...) replaces a preset's rules. Give your changes as a dict.")
        return game._under(rules)

    def __repr__(self) -> str:
        return f"<Game {self.facts}>"

    # Rules

    def changed(self, rules: Mapping[str, object]) -> Game:
        """The same game with some rules changed. Each must apply, and none contradict."""
        if not isinstance(rules, Mapping):
            raise SizeupError(
                f"give the rules of the {self.contest} contest as a dict of their values."
            )
        for key in rules:
            self.campaign.check_rule(key, self.contest)
        changed = self.rules.changed(rules)
        written = changed.written(self.contest)
        for key, value in rules.items():
            lifted = value is not None and fold(value) in NOTHING
            if lifted and (now := written[fold(key)]) not in NOTHING:
                raise SizeupError(
                    f"the {self.contest} contest needs {fold(key)}; by default, {now}."
                )
        return self._under(changed)

    def _under(self, rules: Settings) -> Game:
        rules.settled(self.contest)  # refuses a contradiction
        return replace(self, rules=rules, campaign=self.campaign.under(self.contest, rules))

    def edited(self, edits: Iterable[Edit]) -> Game:
        """The same rules in a campaign with some keys changed."""
        if not (edits := list(edits)):
            return self
        return replace(self, campaign=self.campaign.edited(edits))._under(self.rules)

    def rule_edits(self) -> list[Edit]:
        """What it takes for the campaign alone to give this game's rules."""
        campaign, contest, edits = self.campaign, self.contest, []
        top = Section(parse_toml(campaign.text))
        blank = set(top) <= {"preset"}
        if blank:
            edits.append(Edit(("format",), FORMAT))
            if contest != "fight":
                edits.append(Edit(("contest",), contest))
        apart = contest in top.section("rules") or (contest != campaign.contest and not blank)
        table = ("rules", contest) if apart else ("rules",)
        own = campaign.rules(contest).written(contest)
        for key, value in self.rules.written(contest).items():
            if value != own[key]:
                edits.append(Edit((*table, key), int(value) if value.isdigit() else value))
        return edits

    @property
    def preset(self) -> str:
        return self.campaign.preset

    def preset_changes(self, preset: str) -> dict[str, str]:
        """The rules now in force that asking for a preset would change, with their new values."""
        contest, now = self.contest, self.rules.written(self.contest)
        own = self.campaign.rules(contest).written(contest)
        typed = {key: value for key, value in now.items() if value != own[key]}
        try:
            then = self.campaign.with_preset(preset).rules(contest).changed(typed).written(contest)
        except SizeupError:  # the preset contradicts a rule that was chosen
            return {}
        return {key: value for key, value in then.items() if value != now[key]}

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

    # Fighters and sides

    def fighter(self, who: Who | Fields) -> Combatant:
        """Read a name, fighter text or the path of a character sheet. A fighter stays himself."""
        if isinstance(who, str | os.PathLike):
            return self.rulebook.fighter(self.written(who).fields)
        if isinstance(who, Mapping):
            table = Section({str(key): value for key, value in who.items()}, "a fighter")
            stats = stats_in(table, self.rulebook, beside=("name", "file", "dx"))
            own = {key: who[key] for key in ("name", "file", "dx") if key in who}
            return self.rulebook.fighter(self.rulebook.override(own, stats))
        if isinstance(who, Lineup):
            if len(who.members) > 1:
                refuse_several(who.title)
            return self.fighter(who.members[0])
        if not isinstance(who, self.rulebook.combatant):
            raise SizeupError(
                f"{quote(repr(who))} is no fighter for the {self.contest} contest."
                f" Write {self.rulebook.examples}."
            )
        return who

    def side(self, who: Who | Sequence[Who] | WrittenSide | SideFields) -> Combatant:
        """A Lineup if there are several, and else the one fighter.

        A list of fighters stand together, and a list of such lists come in waves.
        """
        if isinstance(who, str | os.PathLike):
            who = self.written_side(who)
        if isinstance(who, WrittenSide):
            return self._reader.built(who)
        name = ""
        if isinstance(who, Lineup):
            name, who = who.name, cast(SideFields, who.waves)
        if not isinstance(who, list | tuple):
            return self.fighter(cast(Who, who))
        waves = who if who and all(isinstance(wave, list | tuple) for wave in who) else [who]
        lineup = Lineup(tuple(tuple(map(self.fighter, wave)) for wave in waves), name)
        if len(lineup.members) == 1:
            return lineup.members[0]
        if self.contest != "fight":
            refuse_side(lineup.title, self.contest)
        return namesakes_by_file([lineup])[0]

    def written(self, text: AnyPath) -> Written:
        """One fighter as he was read, with any notes on how."""
        side = self.written_side(text)
        if not side.alone:
            refuse_several(path_text(text))
        return side.members[0]._replace(notes=side.notes)

    def written_side(self, text: AnyPath) -> WrittenSide:
        """The same for a side, which may be one fighter."""
        return self._reader.side(path_text(text))

    def as_data(self, side: Combatant) -> SideFields:
        """A side as plain data that needs no file, which `side` reads back."""

        def fields(fighter: Combatant) -> Fields:
            stats = read_stats(self.rulebook.words(fighter.text), self.rulebook)
            name = {"name": fighter.title} if fighter.title != fighter.text else {}
            figures = {k: int(str(v)) if str(v).isdigit() else v for k, v in stats.items()}
            return {**name, **figures}

        waves = [list(map(fields, wave)) for wave in lineup_of(side).waves]
        return waves if isinstance(side, Lineup) and len(side.members) > 1 else waves[0][0]

    def with_stats(self, text: AnyPath, **stats: int) -> str:
        """A fighter's text with some stats written over: `ogre.gcs st 34`. It reads back."""
        return self._reader.with_stats(self.written(text), stats).text

    def other_attacks(self, who: Foe) -> list[OtherAttack]:
        """The other attacks on his sheet that could do better against some foe.

        There are none unless he is the text of one fighter, whose attack was picked for him.
        """
        written = self._reader.one(os.fspath(who)) if isinstance(who, str | os.PathLike) else None
        if written is None or not written.other_attacks:
            return []
        kept, others = [cast(Fighter, self.rulebook.fighter(written.fields))], []
        for words in written.other_attacks:
            if found := self._reader.one(f"{written.text} {words}"):
                fighter = cast(Fighter, self.rulebook.fighter(found.fields))
                if not any(_outdoes(earlier, fighter) for earlier in kept):
                    kept.append(fighter)
                    others.append(OtherAttack(words, found.text, fighter))
        return others

    def count(self, whos: Iterable[Who]) -> int:
        """The most that `gather` can give, found without reading a folder's sheets."""
        return sum(
            self._reader.size(path_text(who)) if isinstance(who, str | os.PathLike) else 1
            for who in whos
        )

    def gather(self, whos: Iterable[Who], sides: bool = False) -> Gathered:
        """Each fighter, and each of every roster, on his own. With `sides`, a side may be one."""
        build = self.side if sides else self.fighter
        given = [
            path_text(who) if isinstance(who, str | os.PathLike) else build(who) for who in whos
        ]
        return self._reader.gather(given, sides)

    # An unknown foe

    def guess(self, you: Who, foe: Foe) -> Guess | None:
        """Who the foe may be. None if he is known."""
        candidates: str | list[str | Combatant]
        if isinstance(foe, str | os.PathLike):
            if not is_guess(self._reader, candidates := path_text(foe)):
                return None
        elif isinstance(foe, list | tuple) and not any(isinstance(f, list | tuple) for f in foe):
            candidates = [
                path_text(who) if isinstance(who, str | os.PathLike) else self.fighter(who)
                for who in foe
            ]
        else:
            return None
        return read_guess(self._reader, self.check_guessable(you), candidates)

    def check_guessable(self, you: Who) -> Fighter:
        """YOU, if he can meet an unknown foe in this contest."""
        if self.rulebook.combatant is not Fighter:
            raise SizeupError(f"the {self.contest} contest cannot have an unknown foe. Name one.")
        if not isinstance(fighter := self.side(you), Fighter):
            raise SizeupError(
                "an unknown foe is fought one against one, and YOU is a side of several."
                " To fight everyone in a folder, write 'all' before it."
            )
        return fighter

    # The contest

    def referee(self, you: Who, foe: Who) -> Referee:
        """The referee of a contest between two sides."""
        yours, his = namesakes_by_file([self.side(you), self.side(foe)])
        return self.rulebook.referee(yours, his, self.rules, self.contest, self.role)

    def tables(self, you: Who, foe: Who) -> Contest:
        """The whole contest between two sides, ready to solve."""
        return self.referee(you, foe).tables()

    @property
    def _reader(self) -> SideReader:
        return SideReader(self.campaign, self.contest, self.rules, self._after, self.recursive)

    def _after(self, path: Path) -> Sequence[Status]:
        """How everybody stood at the end of a fight's log."""
        game, history = replayed(read_log(path))
        if type(game.rulebook) is not type(self.rulebook):
            raise SizeupError(
                f"{named(path)} is a log of ",
                OptionName("contest", game.contest),
                f", whose wounds mean nothing in {self.contest}.",
            )
        return history.position.statuses()


def replayed(log: Log) -> tuple[Game, History]:
    """The game that a log was played under, and its fight so far."""
    with within(f"{log.file}, rules"):
        game = Game.of(log.campaign, contest=log.contest, rules=log.rules, role=log.role)
    return game, replay(log, game)


def _outdoes(one: Fighter, other: Fighter) -> bool:
    """Whether one attack is at least as good as another in every way."""
    return (
        one.skill >= other.skill and one.tactical >= other.tactical and one.weapon >= other.weapon
    )


def fight(
    you: Who,
    foe: Who,
    rules: Mapping[str, object] | Settings | None = None,
    *,
    contest: str = "fight",
    role: str | None = None,
) -> Contest:
    """The tables of a fight, or of `boxing`, `pursuit`, `tug` or `race`, ready to solve."""
    return Game.of(contest=contest, rules=rules, role=role).tables(you, foe)

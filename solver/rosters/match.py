"""Find the foes who give a fighter, or a party, the fight that a GM wants."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, TypedDict, Unpack, cast, get_args

from payoffs.files.folders import Gathered
from payoffs.positions.clues import wounds_in
from payoffs.system.lineup import MOST_TOGETHER, Lineup, side_text
from payoffs.system.referee import Combatant
from payoffs.system.state import Fall
from payoffs.text.errors import Message, OptionName, SizeupError
from payoffs.text.spelling import asked_odds, chance, listing, look_up, whole
from solver.fights.open_fight import read_fights
from solver.pool import run_all
from solver.questions.answer import Answer, Record
from solver.questions.options import FolderOptions, PositionOptions, RuleOptions, SolvingOptions
from solver.questions.setup import Setup, Several, several
from solver.rosters import ladders
from solver.rosters.foes import NEAR, Foe, Judge, Monster, Shape, Trial, Wishes
from solver.rosters.scores import Scorer, SkippedFile, skipped_files
from solver.rosters.search import Search

_SWING = 0.15  # what one small change must move the score by, to earn a warning
_ROUGH_SWING = 0.3  # if that is only a glance
_SWING_SECONDS = 3.0  # past this, only the first foe's small changes are tried


class MatchOptions(RuleOptions, PositionOptions, SolvingOptions, FolderOptions):
    """The keywords that `match` shares with other questions."""


class Change(TypedDict):
    """A stat that is written over a boss's sheet."""

    stat: str
    was: int
    now: int


class Swing(TypedDict):
    """The score after one small change to a foe."""

    change: str  # "st 11", or "one more Wolf"
    score: float
    exact: bool
    interval: tuple[float, float] | None


class Offer(TypedDict):
    """One foe, and how the party does against him."""

    fighter: str  # text that any command reads back as him
    name: str
    score: float
    win: float
    draw: float
    loss: float
    turns: float
    drops: float | None  # the chance that any hero falls, in a fight with sides or monsters
    likeliest: Fall | None  # to fall, of a party
    exact: bool
    interval: tuple[float, float] | None  # of an estimate
    fits: bool  # he is within 5 points of the odds, and within any cap
    within_cap: bool
    changes: list[Change]
    swings: list[Swing] | None  # the largest first; None if none was looked for


class Match(Answer):
    """The foes who come nearest to what was asked. Scores are the party's."""

    foes: list[Offer]  # the best first. One past the cap is here only if all are.
    odds: float
    shape: Shape | None
    max_drops: float | None
    near: bool  # the first foe fits
    failed: Literal["odds", "max_drops"] | None  # the wish that he does not meet
    past_cap: Offer | None  # if those within the cap miss the odds, one past it who gives them
    tried: int  # how many foes
    above: float | None  # the lowest of their scores that is over the odds
    below: float | None  # and the highest that is not
    cut_short: bool  # foes were left untried, for want of time
    skipped: list[SkippedFile]
    you: Mapping[str, Any]  # his figures; for a party, the first hero's, and `side`
    contest: str
    role: str | None
    rules: Mapping[str, str]

    def records(self) -> Sequence[Record]:
        """A row for each foe."""
        records = []
        for foe in self.foes:
            record: dict[str, object] = {"fighter": foe["fighter"]}
            record |= {key: foe[key] for key in ("score", "win", "draw", "loss", "turns")}
            if foe["drops"] is not None:
                low, high = foe["interval"] or (None, None)
                record |= {"drops": foe["drops"], "exact": foe["exact"], "low": low, "high": high}
            if hero := foe["likeliest"]:
                record |= {"likeliest": hero["name"], "falls": hero["chance"]}
            if self.max_drops is not None:
                record |= {"fits": foe["fits"], "within_cap": foe["within_cap"]}
            records.append(record)
        return records


def match(
    pc: Several,
    odds: float | str,
    *,
    from_: Several = (),
    shape: str | None = None,
    max_drops: float | str | None = None,
    style: str | None = None,
    count: int = 3,
    fights: int | None = None,
    **options: Unpack[MatchOptions],
) -> Match:
    """Which foes give `pc`, or a party, these `odds`? They are made up, or else drawn `from_`.

    The `shape` is "mob", "gauntlet" or "boss", who is tuned by the least change to his stats.
    `max_drops` caps the chance that any hero falls. `fights` is as in `advise`.

    >>> import sizeup
    >>> found = sizeup.match("easy 8 st 3 ht 3", odds=0.5, count=1)
    >>> round(found.foes[0]["score"], 1)
    0.5
    """
    setup = Setup.of(options, MatchOptions)
    game, wishes = setup.game, _read_wishes(setup, odds, count, shape, max_drops)
    if several(from_) and style is not None:
        made_up, own = OptionName("style"), OptionName("from_")
        raise SizeupError(made_up, " makes foes up, and ", own, " takes yours. Give one.")
    if wounds_in(setup.position):
        raise SizeupError(OptionName("foe_damage"), " must be a number here, and not a range.")
    fights = read_fights(fights)

    heroes = several(pc)
    party = setup.side(heroes[0] if len(heroes) == 1 else heroes)
    monsters = setup.gather(from_)
    with_odds = bool(
        monsters.fighters
        or isinstance(party, Lineup)
        or wishes.shape in ("mob", "gauntlet")
        or wishes.max_drops is not None
    )
    judge = Judge(Scorer.of(setup), party, setup.position, _sheets(monsters), with_odds, fights)
    search = Search(judge, wishes)
    ranked = _rank(search, style, setup)
    _explore(search, ranked, style)
    if not (any(map(search.fits, search.tried)) and search.fits(search.finalists()[0])):
        # Look again for just one who gives the odds, past any cap too. The trials are shared.
        any_one = replace(wishes, count=1, max_drops=None)
        _explore(replace(search, wishes=any_one, seconds=0), ranked, style)

    foes = search.finalists()
    setup.note(*judge.fight(foes[0]).start.assumptions)
    failed: Literal["odds", "max_drops"] | None = None
    past = None
    if wishes.excess(search.tried[foes[0]]):
        failed = "max_drops"
    elif not search.fits(foes[0]):
        past = _past_the_cap(search)
        failed = "max_drops" if past else "odds"
    scores = [trial.score.value for trial in search.tried.values()]
    swings = _swings(search, foes)
    return Match(
        foes=[_offer(search, foe, swings.get(foe)) for foe in foes],
        odds=wishes.odds,
        shape=wishes.shape,
        max_drops=wishes.max_drops,
        near=failed is None,
        failed=failed,
        past_cap=_offer(search, past, None) if past else None,
        tried=len(scores),
        above=min((score for score in scores if score > wishes.odds), default=None),
        below=max((score for score in scores if score <= wishes.odds), default=None),
        cut_short=search.cut_short,
        skipped=skipped_files(monsters),
        you=party.facts,
        contest=game.contest,
        role=game.role,
        rules=game.differences,
        notes=setup.notes,
    )


def _read_wishes(
    setup: Setup, odds: object, count: object, shape: str | None, max_drops: object
) -> Wishes:
    wishes = Wishes(asked_odds(odds), whole(count, OptionName("count"), 1, 20))
    contest, only_fights = setup.game.contest, " is for a fight, and the contest is "
    if shape is not None:
        shapes = {name: name for name in get_args(Shape)}
        wishes = replace(wishes, shape=look_up(str(shape), shapes, "shape"))
        if wishes.shape != "boss" and contest != "fight":
            raise SizeupError(OptionName("shape", wishes.shape), only_fights, f"{contest}.")
    if max_drops is not None:
        cap = OptionName("max_drops")
        if contest != "fight":
            raise SizeupError(cap, only_fights, f"{contest}.")
        if isinstance(max_drops, str) and max_drops.strip() == "1":
            raise SizeupError(cap, " 1 could mean 1% or 100%. Write the one you mean.")
        wishes = replace(wishes, max_drops=chance(max_drops, cap))
    return wishes


def _sheets(monsters: Gathered) -> dict[str, Combatant]:
    """The monsters by their sources, one of each set of figures."""
    distinct: dict[str, tuple[str, Combatant]] = {}
    for source, fighter in zip(monsters.sources, monsters.fighters, strict=True):
        # A side repeats its names, so each gets the shorter: louie, but Ogre and not his file.
        named = replace(cast(Any, fighter), name=min(fighter.title, source, key=len))
        distinct.setdefault(fighter.text, (source, named))
    return dict(distinct.values())


def _rank(search: Search, style: str | None, setup: Setup) -> list[Monster]:
    """The monsters to build foes from, weak to strong. Empty where the foes are all made up."""
    judge = search.judge
    _check_nobody_is_down(search)
    monsters = [Monster(source) for source in judge.sheets]
    if not monsters:
        judge.check_party()
        if not (search.wishes.shape == "boss" and isinstance(judge.party, Lineup)):
            return []
        monsters = ladders.plain_rivals(search, style)  # skill alone makes no match for a party
    ranked = ladders.ranked(search, monsters)
    if left := [judge.sheet(each).title for each in monsters if each not in ranked]:
        why = next(iter(search.refusals.values()))
        setup.note(Message(f"Left out {listing(left, 'and', 3)}: ", why))
    return ranked


def _explore(search: Search, ranked: Sequence[Monster], style: str | None) -> None:
    """Screen the foes of the kind and shape asked for."""
    if not ranked:
        search.explore(ladders.made_up(search, style), search.wishes.count)
    elif search.wishes.shape == "boss":
        for count, boss in enumerate(ladders.nearest_bosses(search, ranked), 1):
            search.explore(ladders.tunings(search, boss), count)
    elif search.judge.scorer.game.contest == "fight":  # in any other, all have been tried
        search.explore(ladders.groups(search, ranked), search.wishes.count)


def _past_the_cap(search: Search) -> Foe | None:
    """The nearest of those who give the odds, but drop a hero too often."""
    wishes = search.wishes
    past = [
        foe
        for foe, trial in search.tried.items()
        if wishes.miss(trial) <= NEAR and wishes.excess(trial._replace(is_final=True))
    ]
    return min(past, key=search.distance, default=None)


def _check_nobody_is_down(search: Search) -> None:
    """Refuse a cap on drops where the position has a hero down, since no foe could meet it."""
    judge = search.judge
    own = {key: value for key, value in judge.position.items() if key in ("damage", "wave")}
    if search.wishes.max_drops is None or not own:
        return
    referee = judge.scorer.game.referee(judge.party, judge.party)
    for status in referee.statuses(referee.state(own)):
        if status["status"] == "down":
            raise SizeupError(
                f"{status['name']} is down already, so no foe can keep within ",
                OptionName("max_drops"),
                ". Leave the fallen out of the party.",
            )


def _offer(search: Search, foe: Foe, swings: list[Swing] | None) -> Offer:
    judge, trial = search.judge, search.tried[foe]
    assert trial.forecast
    chances, likeliest = trial.forecast.chances, None
    if isinstance(judge.party, Lineup):
        statuses = judge.fight(foe).start.statuses()
        falls = [
            fall
            for fall, status in zip(trial.forecast.progress.falls, statuses, strict=True)
            if fall["side"] == "you" and status["status"] != "down"
        ]
        likeliest = max(falls, key=lambda fall: round(fall["chance"], 9))
    return Offer(
        fighter=judge.text(foe),
        name=side_text([_name(judge, monster) for monster in wave] for wave in foe.waves),
        score=trial.score.value,
        win=chances.win,
        draw=chances.draw,
        loss=chances.loss,
        turns=chances.turns,
        drops=trial.drops if judge.with_odds and judge.scorer.game.contest == "fight" else None,
        likeliest=likeliest,
        exact=trial.score.interval is None,
        interval=trial.score.interval,
        fits=search.fits(foe),
        within_cap=not search.wishes.excess(trial),
        changes=_changes(judge, foe.members[0]),
        swings=swings,
    )


def _name(judge: Judge, monster: Monster) -> str:
    """What a monster is called, with any stats that are written over him."""
    if monster.source not in judge.sheets:
        return judge.text(Foe.of([monster]))
    overrides = (f"{stat} {value}" for stat, value in judge.overrides(monster).items())
    return " ".join([judge.sheet(monster).title, *overrides])


def _changes(judge: Judge, monster: Monster) -> list[Change]:
    """What is written over one of the GM's own monsters."""
    if monster.source not in judge.sheets:
        return []
    moves = dict(monster.moves)
    overrides = judge.overrides(monster).items()
    return [Change(stat=stat, was=now - moves[stat], now=now) for stat, now in overrides]


def _swings(search: Search, foes: Sequence[Foe]) -> dict[Foe, list[Swing]]:
    """The small changes that move each foe's score a lot; or if they are slow, the first's."""
    judge, changes = search.judge, {foe: dict(_small_changes(search, foe)) for foe in foes}
    seconds = sum(len(changes[foe]) * judge.fight(foe).needs.seconds for foe in foes)
    if seconds > _SWING_SECONDS and not judge.scorer.no_limit:
        changes = {foes[0]: changes[foes[0]]}
    others = list(dict.fromkeys(other for own in changes.values() for other in own.values()))
    untried = [other for other in others if other not in search.tried]
    glances = run_all("Trying small changes", judge.glance, untried)
    trials = search.tried | dict(zip(untried, glances, strict=True))

    swings = {}
    for foe, own in changes.items():
        usual = search.tried[foe].score.value
        scores = {
            change: trial.score
            for change, other in own.items()
            if isinstance(trial := trials[other], Trial)
        }
        found = [
            Swing(change=change, score=score, exact=not interval, interval=interval)
            for change, (score, interval, *_) in scores.items()
            if abs(score - usual) >= (_ROUGH_SWING if interval else _SWING)
        ]
        swings[foe] = sorted(found, key=lambda swing: -round(abs(swing["score"] - usual), 9))
    return swings


def _small_changes(search: Search, foe: Foe) -> Iterator[tuple[str, Foe]]:
    """One fighter of each kind more and fewer, and one point of each stat for all of a kind."""
    judge, kinds = search.judge, list(dict.fromkeys(foe.members))
    takes_sides = judge.with_odds and judge.scorer.game.contest == "fight"
    if takes_sides and search.wishes.shape != "boss":
        for kind in kinds:
            yield from _headcounts(foe, kind, _name(judge, kind))
    if len(foe.members) > 1 and search.tried[foe].score.interval and not judge.scorer.no_limit:
        return  # a group has too many stats to estimate a fight for each
    for kind in kinds:
        whose = f"{_name(judge, kind)} " if len(kinds) > 1 else ""
        for name, stat in judge.stats(kind).items():
            for step in (-1, 1):
                if stat.least <= stat.value + step <= stat.most:
                    moved = kind.moved(name, step)
                    waves = ([moved if m == kind else m for m in wave] for wave in foe.waves)
                    yield f"{whose}{name} {stat.value + step}", Foe.of(*waves)


def _headcounts(foe: Foe, kind: Monster, name: str) -> Iterator[tuple[str, Foe]]:
    """One more and one fewer of a kind, in the last wave that has him."""
    place = max(number for number, wave in enumerate(foe.waves) if kind in wave)
    before, wave, after = foe.waves[:place], foe.waves[place], foe.waves[place + 1 :]
    at = wave.index(kind)
    if len(wave) < MOST_TOGETHER:
        yield f"one more {name}", Foe.of(*before, (*wave[:at], kind, *wave[at:]), *after)
    if len(foe.members) > 1:
        yield f"one fewer {name}", Foe.of(*before, wave[:at] + wave[at + 1 :], *after)

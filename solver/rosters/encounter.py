"""Build an encounter: groups and gauntlets that give a party the odds that a GM wants."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, cast

from payoffs.system.lineup import MOST_TOGETHER, Lineup, lineup_of
from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import listing
from solver.pool import run_all
from solver.rosters.encounter_ladders import (
    SideLadder,
    headcounts,
    mixtures,
    side_of,
    stat_changes,
    variants,
)
from solver.rosters.foes import NEAR_ENOUGH, Foe, Match, Nudge, swings
from solver.rosters.ladders import climb
from solver.rosters.scores import Pair, Refused, Result, Scorer

_KINDS = 6  # of monster, that are combined
_BATCH, _BATCHES = 4, 4  # ladders that are climbed at once, and how often
_SPARE = 3  # foes weighed beyond those asked for, since a glance is rough
_MENDABLE = 0.3  # a miss that a small change may close
_VARIETY = 0.02  # the miss that is forgiven an encounter unlike those already picked
_ROUGH = 0.05  # an estimate must be so much nearer than a solved fight
_CROWD = 0.002  # and the miss that one more body to run is worth


class _Effort(NamedTuple):
    seconds: float  # an exact solve is made if it should take no longer
    fights: int  # or else so many are simulated


_GLANCE, _CLOSE_LOOK = _Effort(0.3, 300), _Effort(6.0, 4_000)


@dataclass
class Encounter:
    """A search glances at many sides, and then looks closely at the nearest."""

    scorer: Scorer
    party: Combatant
    target: float
    count: int
    seen: dict[Lineup, Result] = field(default_factory=dict)
    refusals: list[str] = field(default_factory=list)

    def of_rivals(self, style: str | None) -> Match:
        """With no monsters given: as many made-up foes as the party has, fewer, or one."""
        game, heroes = self.scorer.game, lineup_of(self.party)
        sizes = dict.fromkeys([heroes.width, (heroes.width + 1) // 2, 1])
        ladders = (
            SideLadder([side_of([game.fighter(text)] * size) for text in texts], len(texts) // 2)
            for texts in game.rulebook.rivals(heroes.members[0], style, game.contest)
            for size in sizes
        )
        return self._answer({}, self._until_enough(ladders, gauntlet=False))

    def of_monsters(self, monsters: Mapping[Combatant, str], note: Callable[[str], None]) -> Match:
        """Each monster comes with the text that he was read from."""
        distinct = list({each.text: each for each in reversed(list(monsters))}.values())
        ranked = self._ranked(distinct)
        if left := [each.title for each in distinct if each not in ranked]:
            note(f"Left out, as too large to solve: {listing(left, 'and', 3)}.")
        try:
            self.scorer.game.side(side_of(ranked[:1] * 2))
        except SizeupError:  # the contest is one against one, and all have been tried
            found = self._answer(monsters, False)
            return replace(found, foes=tuple(foe._replace(drops=None) for foe in found.foes))
        width, kinds = lineup_of(self.party).width, ranked
        if len(ranked) > _KINDS:  # keep those of whom one, as many, or twice as many are a match
            sizes = sorted({1, max(2, width), min(MOST_TOGETHER, max(3, 2 * width))})
            rows = [[side_of([each] * size) for each in ranked] for size in sizes]
            self._climb([SideLadder(row, len(row) // 2) for row in rows])
            tried = (sorted((s for s in row if s in self.seen), key=self._miss) for row in rows)
            near = {side.members[0] for row in tried for side in row[: _KINDS // len(sizes)]}
            kinds = [each for each in ranked if each in near]
        packs = {m: [side_of([m] * n) for n in range(1, MOST_TOGETHER + 1)] for m in kinds}
        self._climb([SideLadder(pack, width - 1) for pack in packs.values()])
        most = {m: max((s.width for s in packs[m] if self._weak(s)), default=0) for m in kinds}
        ladders = self._in_turn(mixtures(most, width), sorted(kinds, key=lambda m: -most[m]))
        return self._answer(monsters, self._until_enough(ladders, gauntlet=True))

    def _in_turn(
        self, fresh: Iterator[SideLadder], kinds: Sequence[Combatant]
    ) -> Iterator[SideLadder]:
        """Fresh mixtures, and between them the variants of the nearest misses so far."""
        yield from islice(fresh, _BATCH)
        varied: set[Lineup] = set()
        while True:
            own = (side for side in self.seen if side not in varied and {*side.members} <= {*kinds})
            misses = [side for side in own if NEAR_ENOUGH < self._miss(side) < _MENDABLE]
            for side in sorted(misses, key=self._miss)[:2]:
                varied.add(side)
                yield from variants(side, kinds, self._weak(side))
            if ladder := next(fresh, None):
                yield ladder
            elif not misses:
                return

    def _ranked(self, monsters: list[Combatant]) -> list[Combatant]:
        """From weak to strong, by how one hero fares. Where he is sure, by how long it takes."""
        hero = lineup_of(self.party).members[0]
        results = self.scorer.results("Ranking the monsters", [Pair(hero, m) for m in monsters])
        solved = {m: r for m, r in zip(monsters, results, strict=True) if isinstance(r, Result)}
        if not solved:
            raise SizeupError(cast(Refused, results[0]).reason)
        if hero is self.party:
            self.seen |= {side_of([monster]): result for monster, result in solved.items()}

        def strength(monster: Combatant) -> tuple[float, float]:
            score, turns = solved[monster].score, solved[monster].chances.turns
            return -round(score, 4), turns if score > 0.5 else -turns

        return sorted(solved, key=strength)

    def _miss(self, side: Lineup) -> float:
        return round(abs(self.seen[side].score - self.target), 9)

    def _weak(self, side: Lineup) -> bool:
        return side in self.seen and self.seen[side].score > self.target

    def _until_enough(self, ladders: Iterator[SideLadder], gauntlet: bool) -> bool:
        """Whether ladders were left for want of time."""
        for _ in range(_BATCHES * (10 if self.scorer.no_limit else 1)):
            if not (batch := list(islice(ladders, _BATCH))):
                return False
            self._climb(batch)
            close = [side for side in self.seen if self._miss(side) <= NEAR_ENOUGH]
            if len(close) >= self.count and any(len(s.waves) > 1 or not gauntlet for s in close):
                return False
        return next(ladders, None) is not None

    def _climb(self, ladders: Sequence[SideLadder]) -> None:
        for found in run_all("Trying encounters", self._crossing, ladders):
            self._keep(found)

    def _keep(self, found: Mapping[Lineup, Result | Refused]) -> None:
        self.seen |= {side: each for side, each in found.items() if isinstance(each, Result)}
        self.refusals += [each.reason for each in found.values() if isinstance(each, Refused)]

    def _crossing(self, ladder: SideLadder) -> dict[Lineup, Result | Refused]:
        found: dict[Lineup, Result | Refused] = {}

        def score(rung: int) -> float | None:
            side = ladder.rungs[rung]
            found[side] = result = self.seen.get(side) or self._weigh(_GLANCE, side)
            return result.score if isinstance(result, Result) else None

        climb(len(ladder.rungs), ladder.start, self.target, score, False, ladder.close)
        return found

    def _weigh(self, effort: _Effort, side: Lineup) -> Result | Refused:
        return self.scorer.outlook(Pair(self.party, side), *effort)

    def _pick(self, sides: Iterable[Lineup], count: int) -> list[Lineup]:
        """The nearest, with a little favour for the small, the solved and the different."""
        left, picked = list(sides), list[Lineup]()

        def demerit(side: Lineup) -> tuple[bool, float]:
            same_form = any((len(side.waves) > 1) == (len(each.waves) > 1) for each in picked)
            same_cast = any({*side.members} == {*each.members} for each in picked)
            extra = _VARIETY * (2 * same_form + same_cast) + _CROWD * len(side.members)
            extra += _ROUGH * bool(self.seen[side].interval)
            return self._miss(side) > NEAR_ENOUGH, self._miss(side) + extra

        while left and len(picked) < count:
            picked.append(min(left, key=demerit))
            left.remove(picked[-1])
        return picked

    def _nearest(self) -> list[Lineup]:
        """A close look may move an estimate, and then another takes its place, if one is left."""
        looked: set[Lineup] = set()
        while True:
            spent = len(looked) >= self.count + _SPARE
            sure = (s for s in self.seen if not spent or s in looked or not self.seen[s].interval)
            picked = self._pick(sure, self.count)
            # The ranking did not ask who drops.
            rough = [s for s in picked if self.seen[s].interval or self.seen[s].drops is None]
            if not (rough := [side for side in rough if side not in looked]):
                return sorted(picked, key=self._miss)
            looked.update(rough)
            closely = run_all("Weighing the nearest", partial(self._weigh, _CLOSE_LOOK), rough)
            self._keep(dict(zip(rough, closely, strict=True)))

    def _answer(self, sources: Mapping[Combatant, str], cut_short: bool) -> Match:
        if not (picked := self._nearest()):
            raise SizeupError(self.refusals[0])
        foes = tuple(
            Foe(self.scorer.game.side(side), self._text(side, sources), *self.seen[side], found)
            for side, found in zip(picked, self._swings(picked), strict=True)
        )
        scores = [each.score for each in self.seen.values()]
        rough = any(each.interval for each in self.seen.values())
        return Match(self.scorer.game, self.party, self.target, foes, scores, cut_short, rough)

    def _swings(self, picked: Sequence[Lineup]) -> list[tuple[Nudge, ...] | None]:
        """A glance cannot tell one point of a stat from luck, so only solved fights try that."""
        changes = [dict(headcounts(side)) for side in picked]
        for own, side in zip(changes, picked, strict=True):
            most = _GLANCE.seconds / (1 if side is picked[0] else 5)
            if self.scorer.no_limit or self.scorer.estimate(Pair(self.party, side)).seconds < most:
                own |= stat_changes(side, self.scorer.game)
        fresh = list({s: None for own in changes for s in own.values() if s not in self.seen})
        found = run_all("Moving each stat", partial(self._weigh, _GLANCE), fresh)
        known = self.seen | dict(zip(fresh, found, strict=True))

        def nudges(own: Mapping[str, Lineup]) -> Iterator[Nudge]:
            for change, side in own.items():
                if isinstance(result := known[side], Result):
                    yield Nudge(change, result.score, not result.interval)

        return [swings(self.seen[s].score, nudges(c)) for s, c in zip(picked, changes, strict=True)]

    def _text(self, side: Lineup, sources: Mapping[Combatant, str]) -> str:
        """In the GM's own names and files, if those read back as the same side."""
        waves = ([replace(cast(Any, m), name=sources.get(m, "")) for m in w] for w in side.waves)
        with suppress(SizeupError):
            if self.scorer.game.side(text := side_of(*waves).title).text == side.text:
                return text
        return side.text

"""Whether the rules leave room for all of a style's maneuvers, and which change would."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import NamedTuple

from payoffs.contest.contest import Move, Side
from payoffs.system.design import Changes, Revision
from payoffs.system.referee import Combatant, Referee
from payoffs.text.errors import SizeupError
from solver.design.usefulness import Use, kindest, usefulness
from solver.pool import run_all
from solver.rosters.scores import Pair, Scorer

_SOLVES = 8  # that finding the useful moves is worth, about


class Places(NamedTuple):
    """How many of the playable named maneuvers can have a use, each keeping its character."""

    found: int
    wanted: int

    @property
    def lacking(self) -> int:
        return self.wanted - self.found


class Leeway(NamedTuple):
    now: Places
    changes: Changes  # the smallest that makes most room; empty if none that was tried helps
    then: Places
    untried: tuple[Changes, ...]  # too large for the time allowed

    @property
    def facts(self) -> dict[str, object]:
        return {
            "places": self.now.found,
            "maneuvers": self.now.wanted,
            "changes": self.changes,
            "places_then": self.then.found,
            "maneuvers_then": self.then.wanted,
            "untried": self.untried,
        }


def room(scorer: Scorer, pairs: Sequence[Pair[Combatant]], seconds: float = inf) -> Leeway | None:
    """None if there is room, or if the `seconds` are too few to tell. They are estimated, so that
    the answer is the same on any machine."""
    game = scorer.game

    def cost(scorer: Scorer) -> float:
        return _SOLVES * sum(scorer.estimate(pair).seconds for pair in pairs)

    remedies = game.rulebook.design(game.rules, game.contest, game.role).editor.remedies()
    if remedies is None or (seconds := seconds - cost(scorer)) < 0:
        return None
    if not (now := _places(scorer, pairs)).lacking:
        return None
    best, untried = Leeway(now, {}, now, ()), []
    for changes in remedies:
        try:
            changed = replace(scorer, game=game.changed(changes))
            if cost(changed) > seconds:
                untried.append(changes)
                continue
            seconds, then = seconds - cost(changed), _places(changed, pairs)
        except SizeupError:  # it contradicts another rule, or is too large
            continue
        if then.lacking < best.then.lacking:
            best = Leeway(now, changes, then, ())
        if not then.lacking:
            return best
    return best._replace(untried=tuple(untried))


def free_uses(scorer: Scorer, referees: Sequence[Referee]) -> dict[Move, Use]:
    """Of every move that he could play if he were not kept to his style."""
    return kindest(run_all("Finding the useful moves", partial(_free_uses, scorer), referees))


def _free_uses(scorer: Scorer, referee: Referee) -> dict[Move, Use]:
    return usefulness(scorer.solve(referee.unrestricted(Side.YOU).contest()))


def _places(scorer: Scorer, pairs: Sequence[Pair[Combatant]]) -> Places:
    game, referees = scorer.game, list(map(scorer.referee, pairs))
    editor = game.rulebook.design(game.rules, game.contest, game.role).editor
    names, uses = editor.names(referees[0]), free_uses(scorer, referees)
    useful = {move for move in uses if uses[move].useful}
    options = {name: editor.changes(referees, name) for name in names if names[name] not in useful}
    placed = place(options, taken_moves(referees[0], uses), lambda change: change.move in useful)
    return Places(len(names) - len(options) + len(placed), len(names))


def taken_moves(referee: Referee, uses: Mapping[Move, Use]) -> set[Move]:
    """Those that have a name, and their twins."""
    named = {each.move for each in referee.moves[Side.YOU].named()}
    return named.union(*(uses[move].twins for move in named if move in uses))


def place(
    options: Mapping[str, Sequence[Revision]],
    taken: Collection[Move],
    fits: Callable[[Revision], bool],
) -> list[Revision]:
    """A change that fits for as many names as can have one, with no two to the same move.

    A name with more options waits for those with fewer, since it may find a place elsewhere.
    """

    def order(change: Revision) -> tuple[int, bool, int]:
        return len(options[change.name]), change.kind == "effect", change.size

    found: dict[str, Revision] = {}
    taken = set(taken)
    for change in sorted((change for own in options.values() for change in own), key=order):
        if change.name not in found and change.move not in taken and fits(change):
            found[change.name] = change
            taken.add(change.move)
    return list(found.values())

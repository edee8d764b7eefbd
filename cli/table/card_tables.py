"""One fight as the page's script reads it: the contest's tables, its dice and the NPC's play."""

from typing import Any

import numpy as np

from cli.table.card_numbers import Numbers, Span
from payoffs.contest.contest import Ending, Position, Side
from payoffs.contest.dice import Roll
from payoffs.text.errors import SizeupError
from solver.cards.atlas import Atlas
from solver.cards.one_card import NpcCard
from solver.cards.parts import Parts
from solver.cards.rolls import Leaf, Rolls
from solver.cards.wording import play_data
from solver.fights.advice import ways
from solver.fights.matchup import Matchup
from solver.questions.maps import main_gauges


def fight_data(npc: NpcCard, rolls: Rolls, atlas: Atlas, stored: Numbers) -> dict[str, Any]:
    matchup, contest = npc.matchup, npc.matchup.contest
    parts, outcomes = Parts(contest), contest.outcomes
    after = contest.after.T  # stored as steps from each board, which repeat
    steps = np.where(after < contest.boards, after - np.arange(contest.boards), after)
    grids = [np.ix_(turn.rows, turn.columns) for turn in contest.turns]
    usual = np.zeros([len(moves) for moves in contest.moves], np.int32)
    for grid, roots in zip(grids, rolls.roots, strict=True):
        usual[grid] = roots  # a pair of moves mostly has the same dice in every phase
    kept = np.full(contest.boards, -1)
    kept[atlas.boards] = np.arange(len(atlas.boards))
    starts = [way.position for way in ways(contest, contest.start)]
    opening = next((at for at in starts if contest.turns[at.phase].asks[Side.YOU]), starts[0])
    return {
        "names": _told_apart(matchup.names),
        "moves": [list(map(str, moves)) for moves in contest.moves],
        "gauges": [
            {
                "key": key,
                "noun": gauge.noun,
                "owner": gauge.owner,
                "words": gauge.words,
                "of": "board" if key in contest.board_gauges else "phase",
                "range": [int(gauge.readings.min()), int(gauge.readings.max())],
                "readings": stored(gauge.readings),
            }
            for key, gauge in contest.gauges.items()
        ],
        "start": {"board": int(contest.start.board), "phase": int(contest.start.phase)},
        "boards": contest.boards,
        "endings": [_ending(ending) for ending in contest.endings],
        "after": stored(steps),
        "starts": stored(outcomes.starts),
        "events": stored(outcomes.event),
        "nexts": stored(outcomes.phase),
        "parts": [_part(matchup, parts, number, stored) for number in range(len(parts.boards))],
        "partOf": stored(parts.of_board),
        **_nodes(rolls, stored),
        "roots": stored(usual),
        "phases": [
            {
                "asks": turn.asks,
                "sees": turn.sees,
                "tossed": not (any(turn.asks) or turn.length),
                "options": [stored(turn.rows), stored(turn.columns)],
                "cells": stored(turn.cells),
                "roots": stored(roots - usual[grid]),
                "first": picks.first,
                "picks": stored(picks.plays),
                "replies": stored(picks.replies),
            }
            for turn, grid, roots, picks in zip(
                contest.turns, grids, rolls.roots, atlas.phases, strict=True
            )
        ],
        "kept": stored(kept),
        "plays": [play_data(play) for play in atlas.plays],
        "lines": [
            {"asks": line.asks, "when": line.box, "replies": line.replies, **play_data(line.play)}
            for line, _ in npc.entries
        ],
        "byCard": npc.target is not None,
        "best": f"Best {npc.kept_to.name} play" if npc.kept_to else "Best play",
        "axes": main_gauges(contest),
        "opening": {
            "gauges": contest.readings(opening),
            "asks": contest.turns[opening.phase].asks[Side.YOU],
            "part": int(parts.of_board[opening.board]),
        },
    }


def _nodes(rolls: Rolls, stored: Numbers) -> dict[str, object]:
    """Column by column, since like figures pack well together."""
    calls: dict[Roll, int] = {}
    forks: dict[tuple[int, ...], int] = {}  # a call, and the highest total of each branch
    kinds, leaves = [], []
    children: list[int] = []
    for node in rolls.nodes:
        if isinstance(node, Leaf):
            kinds.append(-1)
            leaves.append((node.outcome, *node.dealt))
            continue
        highest, nodes = zip(*node.branches, strict=True)
        fork = calls.setdefault(node.roll, len(calls)), *highest
        kinds.append(forks.setdefault(fork, len(forks)))
        children += nodes
    return {
        "rolls": [_roll(roll) for roll in calls],
        "forks": list(forks),
        "kinds": stored(kinds),
        "children": stored(children),
        "leaves": [stored(column) for column in np.transpose(leaves)],
    }


def _roll(roll: Roll) -> dict[str, object]:
    good = roll.succeeds
    ends = None if good is None else [good.start, good.stop - 1]
    return roll._asdict() | {"succeeds": ends, "needs": roll.needs}


def _ending(ending: Ending) -> dict[str, str]:
    return {"result": ending.result, "how": ending.how}


def _told_apart(names: tuple[str, str]) -> tuple[str, str]:
    npc, foe = names
    return names if npc != foe else (f"{npc} (NPC)", f"{foe} (foe)")


def _part(matchup: Matchup, parts: Parts, number: int, stored: Numbers) -> dict[str, object]:
    contest, boards, phases = matchup.contest, parts.boards[number], parts.phases[number]
    state = matchup.state_at(Position(int(boards[0]), int(phases[0])))
    referee, names, drops = matchup.referee.at(state), [], {}
    for side in Side:
        used = {int(n) for phase in phases for n in contest.turns[phase].options(side)}
        named = ((n, contest.moves[side][n]) for n in sorted(used))
        labels = ((n, str(move), referee.moves[side].label(move)) for n, move in named)
        names.append({n: (label, _name(move, label)) for n, move, label in labels if label != move})
        members = referee.members(state, side)
        for member in members:
            key = f"{'foe_' * side}damage{f'_{member}' * (member > 1)}"
            if falls := _falls(matchup, parts, number, key, side, member, stored):
                alone = len(members) == 1
                drops[key] = falls | {"who": side.name.lower(), "alone": alone}
    limits = {}
    for key, gauge in contest.gauges.items():
        readings = gauge.readings[boards if key in contest.board_gauges else phases]
        limits[key] = int(readings.min()), int(readings.max())
    return {
        "names": _told_apart(referee.titles(state)),
        "members": [referee.members(state, side) for side in Side],
        "moveNames": names,
        "limits": limits,
        "drops": drops,
        "phases": stored(phases),
        "entry": stored(parts.entry[number]),
    }


def _name(move: str, label: str) -> str:
    """What a label adds: `6/0 Haymaker at 2` names `6/0 at 2` Haymaker."""
    slips = [part.partition(" at ") for part in move.split("; ")]
    names = (
        own.removeprefix(slip).removesuffix(at + target).strip()
        for (slip, at, target), own in zip(slips, label.split("; ", len(slips) - 1), strict=True)
    )
    return "; ".join(filter(None, names))


def _falls(
    matchup: Matchup, parts: Parts, part: int, key: str, side: Side, member: int, stored: Numbers
) -> dict[str, dict[str, str] | Span]:
    """What one more point does to a fighter who has one left: it ends the fight, or leads on."""
    contest, referee = matchup.contest, matchup.referee
    if key not in contest.board_gauges:
        return {}
    readings = contest.board_gauges[key].readings[parts.boards[part]]
    boards, reached = parts.boards[part][readings == readings.max()], []
    for board in boards.tolist():
        state = matchup.state_at(Position(board, int(parts.phases[part][0])))
        try:
            state, ending = referee.hurt(state, side, "1", member)
        except SizeupError:  # a contest of one's own need not take damage from outside
            return {}
        if ending:
            return {"ending": _ending(ending)}
        reached.append(referee.locate(contest, state))
    later, phases = np.transpose(reached)
    return {"from": stored(boards), "boards": stored(later), "phases": stored(phases)}

"""The dice and the play that the offline page follows, against the contest and the referee."""

import random
from collections import Counter
from pathlib import Path

import pytest

from payoffs.contest.contest import Position, Side
from payoffs.contest.dice import ways
from solver.cards.play_tables import best_play, parts_of
from solver.cards.roll_trees import Leaf, Result, RollTrees
from solver.fights.advice import counters
from solver.questions.setup import Setup

PAIR = "hard 6 st 3 ht 2", "easy 8 st 2 ht 2"
EFFECTS = """
[effects.gouge]
cost = 1
daze = 2
lasts = 2
[effects.trap]
cost = 1
riposte = 1
[effects.crush]
cost = 1
extra-damage = 2
"""
CASES = {
    "any-time": (PAIR, {"rules": {"bank": "any-time", "bank-cap": 1}}),
    "banked boxing": (PAIR, {"contest": "boxing", "rules": {"bank": "next-turn", "turns": 2}}),
    "ht-only": (PAIR, {"rules": {"ht-only": 1, "under-three": "miss", "defense-weight": 3}}),
    "one turn": (PAIR, {"contest": "boxing", "rules": {"turns": 1}}),
    "pursuit": (PAIR, {"contest": "pursuit"}),
    "race": (PAIR, {"contest": "race", "rules": {"goal": 2}}),
    "effects": (PAIR, {"campaign": "effects.toml"}),
    "sides": ((PAIR[0], "2x easy 4 st 2 ht 1 then easy 8 st 2 ht 2"), {}),
    "flee": (
        ("skill 1 str 2 dex 2 end 2 art none", "skill 0 str 3 dex 3 end 3"),
        {"contest": "traveller", "rules": {"rounds": 2, "actions": 1, "scene": "flee"}},
    ),
    "traveller": (
        ("skill 1 str 2 dex 2 end 2 art none", "skill 0 str 3 dex 3 end 3 armor 1"),
        {"contest": "traveller", "rules": {"rounds": 2, "actions": 1}},
    ),
}


def leaves(nodes, node, totals=(), chance=1.0, why=()):
    """Each leaf with all of its why, its chance, and the totals of each roll on the way to it."""
    why += nodes[node].why
    if isinstance(nodes[node], Leaf):
        yield nodes[node]._replace(why=why), totals, chance
        return
    roll, branches, _ = nodes[node]
    low = roll.dice
    for high, child in branches:
        run = range(low, high + 1)
        share = sum(ways(roll.dice)[total] for total in run) / 6**roll.dice
        yield from leaves(nodes, child, (*totals, (roll, run)), chance * share, why)
        low = high + 1


@pytest.mark.parametrize("case", CASES)
def test_any_rolls_lead_where_the_referee_goes_from_any_board(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("effects.toml").write_text(EFFECTS)
    pair, options = CASES[case]
    matchup = Setup(**options).matchup(*pair)
    contest, referee, luck = matchup.contest, matchup.referee, random.Random(1)
    trees = RollTrees(matchup)
    nodes, parts = list(trees.nodes), parts_of(contest)
    for _ in range(150):
        part = luck.randrange(len(parts))
        board, phase = int(luck.choice(parts[part].boards)), int(luck.choice(parts[part].phases))
        turn = contest.turns[phase]
        place = tuple(map(luck.randrange, turn.cells.shape))
        moves = tuple(contest.options(side, phase)[n] for side, n in enumerate(place))
        entries = contest.outcomes.entries(turn.cells[place])
        found = list(leaves(nodes, trees.roots[part][phase][place]))
        by_dice, by_tables = Counter(), Counter()
        for leaf, _, chance in found:
            by_dice[trees.leads(board, entries[leaf.outcome])] += chance
        for entry in entries:
            by_tables[trees.leads(board, entry)] += contest.outcomes.chance[entry]
        assert by_dice == pytest.approx(by_tables)

        leaf, calls, _ = luck.choice(found)
        waiting = list(calls)

        def dice(roll, waiting=waiting):
            expected, totals = waiting.pop(0)
            assert roll == expected
            return luck.choice(totals)

        played = referee.play(matchup.state_at(Position(board, phase)), moves, dice)
        reached = played.ending or contest.locate(played.state)
        assert (reached, waiting) == (trees.leads(board, entries[leaf.outcome]), [])
        assert (leaf.result, leaf.why) == (Result.of(played), played.why)


def test_the_page_s_replies_are_counter_s_at_every_position():
    fight = Setup(rules={"bank": "next-turn"}).matchup("hard 7 st 4 ht 3", "easy 12 st 3 ht 3")
    contest, best = fight.contest, best_play(fight.solved)
    looks = [phase for phase, turn in enumerate(contest.turns) if turn.sees is Side.YOU]
    assert looks
    for phase in looks:
        for board in range(contest.boards):
            ours = [contest.moves[Side.YOU][move] for move in best.phases[phase][1][:, board]]
            replies = counters(fight.solved, Position(board, phase)).replies
            assert ours == [reply.reply for reply in replies]

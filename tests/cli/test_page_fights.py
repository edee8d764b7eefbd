"""Whole fights, tapped into the page beside the library's own."""

import io
import random
from pathlib import Path

import pytest
from solver.fights.history import History

import sizeup as door
from cli.table.card_page import _fights, card_page
from payoffs.contest.contest import Side
from payoffs.contest.dice import thrown
from payoffs.files.log import read_log
from solver.cards import atlas
from solver.fights.advice import as_mix
from solver.fights.dice_ranges import rolling

NPC, FOE = "average 12 st 4 ht 4", "easy 12 st 4 ht 4"
DUELLIST = "skill 2 str 3 dex 3 end 3"
GOUGE = "[effects.gouge]\ncost = 2\ndaze = 2\nstagger = 1\nlasts = 2\n"
FIGHTS = {
    "fight": (NPC, FOE, {"rules": {"attack-accuracy": 0}}),
    "banked": ("easy 11 st 4 ht 4", "easy 11 st 3 ht 3", {"rules": {"bank": "next-turn"}}),
    "boxing": (NPC, FOE, {"contest": "boxing", "rules": {"rounds": 2, "round-length": 2}}),
    "conditions": ("average 11 st 3 ht 3", "easy 15 st 6 ht 6", {"campaign": "gouge.toml"}),
    "waves": ("easy 8 st 2 ht 2 then hard 8 st 2 ht 3", "easy 12 st 6 ht 6", {}),
    "brawl": ("hard 7 st 5 ht 5", "2x easy 8 st 2 ht 2", {}),
    "traveller": (
        DUELLIST,
        DUELLIST,
        {"contest": "traveller", "rules": {"rounds": 3, "actions": 1}},
    ),
}

MOVED = {
    "banked": {"foe_bank", "sees"},
    "boxing": {"turn"},
    "conditions": {"condition"},
    "waves": {"wave"},
    "traveller": {"attacker", "round"},
}


class Table:
    """The page and the library, side by side."""

    def __init__(self, opened, npc, foe, options):
        Path("gouge.toml").write_text(GOUGE)
        self.card = door.card(npc, foe, lines=3, **options)
        Path("card.html").write_text(card_page(self.card), "utf-8")
        self.phone, self.matchup, self.luck = opened(), self.card.matchup, random.Random(3)
        self.history, self.by_card = History.begin(self.matchup.game, (npc, foe), {}), 0
        self.met = set()  # the gauges that have read other than at the start

    @property
    def position(self):
        return self.matchup.referee.locate(self.matchup.contest, self.history.state)

    def advised(self, seen):
        """The move that the page gives, which must be one that the library would roll for."""
        contest, position = self.matchup.contest, self.position
        moves, best = (
            contest.options(Side.YOU, position.phase),
            self.matchup.solved.strategy(Side.YOU),
        )
        if not contest.turns[position.phase].asks[Side.YOU]:
            return moves[0]
        mix = best.mix(position) if seen is None else best.reply(position, seen)
        if self.phone["source"].startswith("Card"):
            self.by_card += 1
            assert "no room for best play" in self.phone["detail"]
            mix[:] = 1 / len(mix)
        label = self.history.referee.at(self.history.state).moves[Side.YOU].label
        rolled = rolling(as_mix(moves, mix))
        if len(rolled.counts) > 1 and self.phone["source"].startswith("Best"):
            assert all(
                f"{label(m)} on {on}" in self.phone["detail"] for m, on in rolled.ranges.items()
            )
        return {label(move): move for move in rolled.counts}[self.phone["play"]]

    def turn(self):
        phone, contest, phase = self.phone, self.matchup.contest, self.position.phase
        turn, his = contest.turns[phase], contest.options(Side.FOE, phase)
        effects = [n for n, move in enumerate(his) if "+" in str(move)]
        seen = self.luck.choice(effects or range(len(his)))
        own = None if turn.sees is Side.YOU else self.advised(None)
        if turn.asks[Side.FOE]:
            phone.slip(str(his[seen]))
        own = own or self.advised(seen)

        def dice(roll):
            total = thrown(self.luck)(roll)
            assert roll.purpose in phone["question"]
            assert roll.needs in phone["terms"]
            if roll.dice == 3 and roll.succeeds and self.luck.random() < 0.5:
                phone.tap("Hit" if total in roll.succeeds else "Miss")
            else:
                phone.total(total)
            return total

        self.history = self.history.after((own, his[seen]), dice)
        self.check()

    def check(self):
        if ending := self.history.ending:
            winner = {"win": 0, "loss": 1}.get(ending.result)
            assert self.phone["source"] == "The fight is over"
            assert self.phone["play"].startswith(
                "A draw" if winner is None else self.matchup.names[winner]
            )
            assert ending.how in self.phone["detail"].lower()
        else:
            shown, start = self.phone.gauges, self.history.start
            assert shown.items() <= self.matchup.contest.readings(self.position).items()
            self.met |= {key for key in shown if shown[key] != start[key]}


@pytest.mark.parametrize("fight", FIGHTS)
def test_a_whole_fight_follows_the_library(opened, sizeup, monkeypatch, fight):
    table = Table(opened, *FIGHTS[fight])
    table.turn()
    answer = table.phone["answer"]
    table.phone.load()
    table.check()
    assert table.phone["answer"] == answer
    table.turn()
    table.phone.tap("Undo")
    table.history = table.history.undone()
    table.check()
    assert table.phone["answer"] == answer
    while not table.history.ending:
        table.turn()
    assert table.met >= MOVED.get(fight, set())
    log = table.phone.save()
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    assert sizeup.json(["track", "--resume", log])["score"] == table.history.ending.worth
    saved = read_log(log).history
    assert (saved.state, saved.ending) == (table.history.state, table.history.ending)
    assert saved.referee.fighters == table.history.referee.fighters


def test_only_the_largest_fight_gives_up_best_play_when_room_is_short(monkeypatch):
    rules = {"attack-accuracy": 0}
    cards = door.card(["hard 13", "hard 13 st 4 ht 4"], vs=["easy 16"], lines=1, rules=rules).cards
    whole = _fights(cards)
    assert [fight.boards for fight in whole] == [19 * 19, 7 * 19]
    room = sum(fight.size for fight in whole) - 1
    monkeypatch.setattr("cli.table.card_page._ROOM", room)
    large, small = _fights(cards)
    assert large.size + small.size <= room
    assert large.boards < 19 * 19
    assert small.boards == 7 * 19


def test_a_contest_too_large_to_hold_plays_to_the_end_and_says_so(opened, monkeypatch):
    monkeypatch.setattr(atlas, "_MOST_ENTRIES", 1)
    table = Table(opened, *FIGHTS["banked"])
    assert table.phone["source"].startswith("Best play")
    while not table.history.ending:
        table.turn()
    assert table.by_card > 0

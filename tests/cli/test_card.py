"""The card is judged as a GM gets it: these tests read its printed words, not its structure."""

import csv
import io
import math
import os
import pickle
import random
import re
import shlex
import subprocess
import sys
from itertools import combinations_with_replacement, product
from pathlib import Path

import numpy as np
import pytest

import sizeup as door
from payoffs.contest.contest import Position, Side
from payoffs.contest.dice import thrown
from payoffs.files.campaign import Campaign
from payoffs.game import Game
from solver.cards.edits import best_ranges
from solver.cards.lines import When
from solver.engine.response import best_response
from solver.engine.strategy import BLIND, Choices, Strategy
from solver.fights.checks import Player

MIXED = 'card "hard 13" "easy 16" --rule attack-accuracy=0'
SMALL = 'card "hard 9 st 5 ht 5" "hard 8 st 5 ht 5" --rule defense-absorbs=1'
DUEL = 'card "skill 2 str 5 dex 5 end 4" "skill 2 str 5 dex 5 end 4" --contest traveller'
ROOT = Path(__file__).parents[2]
ARTS = ROOT / "examples" / "traveller.toml"
HOSTILE = "=1+1 <script>alert(1)</script> | Zo\u00eb \x1b[31m"
D66 = [10 * tens + ones for tens, ones in product(range(1, 7), repeat=2)]


def referee_of(command):
    _, npc, foe, *rest = shlex.split(command)
    pairs = list(zip(rest[::2], rest[1::2], strict=True))
    given = dict(pairs)
    campaign = Campaign.load(given["--campaign"]) if "--campaign" in given else None
    rules = dict(value.split("=") for option, value in pairs if option == "--rule")
    game = Game.of(campaign, contest=given.get("--contest"), rules=rules, role=given.get("--role"))
    return game.referee(npc, foe)


class Reader(Strategy):
    """Follows a printed card, and fails if it ever names a move that cannot be played."""

    side = Side.YOU

    def __init__(self, text, contest, referee):
        self.contest = contest
        self.names = {str(move): move for move in contest.moves[Side.YOU]}
        self.names |= {
            referee.moves[Side.YOU].label(move): move for move in contest.moves[Side.YOU]
        }
        self.lines, asks = [], None
        for entry in re.sub(r"\n +", " ", text.split("\n\n")[1]).splitlines():
            if heading := re.fullmatch(r"His (\w+):", entry):
                asks = heading[1]
                continue
            when, then = re.fullmatch(r"\d+\. (.+?): (.+?)(?:[,;] else read on)?", entry).groups()
            words = [part for part in when.split(", ") if not re.match("Al|Oth|Lapse|Seei", part)]
            self.lines.append((asks, dict(map(self._condition, words)), then))

    def _condition(self, words):
        for key, gauge in sorted(self.contest.gauges.items(), key=lambda g: -len(g[1].label)):
            label = gauge.label.replace("your ", "NPC's ")
            shape = f"(.+){label[3:]}" if label.startswith("who ") else f"{label} (.+)"
            if not (found := re.fullmatch(shape, words, re.IGNORECASE)):
                continue
            if gauge.words:
                named = found[1].replace("NPC", "you").lower().split(" or ")
                return key, {gauge.words.index(word) for word in named}
            low, plus, high = re.fullmatch(r"(-?\d+)(\+)?(?:(?:-| to )(-?\d+))?", found[1]).groups()
            return key, range(int(low), 999 if plus else int(high or low) + 1)
        raise AssertionError(f"no gauge is called {words}")

    def read(self, state, asks, seen):
        """For each line that he gets to, its die and the move on each face that has one."""
        for kind, conditions, then in self.lines:
            if kind not in (None, asks) or any(state[k] not in c for k, c in conditions.items()):
                continue
            if then.startswith("meet "):
                for shown, reply in re.findall(r"meet (.+?) with ([^;]+)", then):
                    if str(seen) in re.split(", | or ", shown):
                        yield [1], {1: self.names[reply]}
            elif rolled := re.fullmatch(r"(d66?): (.+)", then):
                faces = D66 if rolled[1] == "d66" else list(range(1, 7))
                ranges = re.findall(r"(?:^|, )(.+?) on (\d+)(?:-(\d+))?", rolled[2])
                yield (
                    faces,
                    {
                        face: self.names[move]
                        for move, low, high in ranges
                        for face in faces
                        if int(low) <= face <= int(high or low)
                    },
                )
            else:
                yield [1], {1: self.names[then]}

    def roll(self, state, asks, seen, rng):
        for faces, moves in self.read(state, asks, seen):
            if (face := rng.choice(faces)) in moves:
                return moves[face]
        raise AssertionError("the card has no move here")

    def _mix(self, state, phase, seen):
        options = self.contest.options(Side.YOU, phase)
        mix, left = np.zeros(len(options)), 1.0
        for faces, moves in self.read(state, self.contest.turns[phase].asks[Side.YOU], seen):
            for move in moves.values():
                mix[options.index(move)] += left / len(faces)
            if not (left := left * (1 - len(moves) / len(faces))):
                return mix
        raise AssertionError("the card has no move here")

    def choices(self, phase, boards):
        turn, shown = self.contest.turns[phase], self.contest.options(Side.FOE, phase)
        found = Choices.blind(np.ones((len(boards), len(turn.rows))), len(shown))
        strip = " ".join(then for *_, then in self.lines if then.startswith("meet "))
        for place, board in enumerate(boards if turn.asks[Side.YOU] else ()):
            state = self.contest.readings(Position(board, phase))
            found.mixes[place] = self._mix(state, phase, None)
            for column, seen in enumerate(shown if turn.sees is Side.YOU else ()):
                if str(seen) in strip:
                    mix = self._mix(state, phase, seen)
                    same = (mix == found.mixes[place]).all()
                    found.replies[place, column] = BLIND if same else mix.argmax()
        return found


def stated(text):
    return float(re.search(r"by this card: [<>]?([\d.]+)%", text)[1]) / 100


def test_eight_lines_come_near_perfect_play(sizeup):
    card = sizeup.json(MIXED)
    assert card["score"] == pytest.approx(0.7719, abs=5e-5)
    assert 0.771 <= card["guaranteed"] <= card["score"]
    assert len(card["lines"]) <= 8


def test_one_line_is_at_least_the_best_single_maneuver(sizeup):
    card = sizeup.json(f"{MIXED} --lines 1")
    assert len(card["lines"]) == 1
    assert card["guaranteed"] >= 0.6585


@pytest.mark.parametrize("command", [MIXED, f"{SMALL} --odds 55%", f"{DUEL} --rule rounds=2"])
def test_the_printed_card_scores_its_figure_with_dice(sizeup, command):
    text, referee = sizeup.text(command), referee_of(command)
    contest, rng = referee.contest(), random.Random(4)
    reader, dice, places = Reader(text, contest, referee), thrown(rng), {}
    foe = Player(best_response(contest, reader).strategy)

    def fight():
        state = referee.state()
        while True:
            if (key := tuple(state.values())) not in places:
                places[key] = contest.locate(state)
            at = places[key]
            turn = contest.turns[at.phase]
            seen = foe.pick(at, None, rng) if turn.sees is Side.YOU else None
            if asks := turn.asks[Side.YOU]:
                move = reader.roll(state, asks, seen, rng)
            else:
                [move] = contest.options(Side.YOU, at.phase)
            referee.moves[Side.YOU].check(move, state)
            his = seen or foe.pick(at, move if turn.sees is Side.FOE else None, rng)
            state, ending, *_ = referee.play(state, (move, his), dice)
            if ending:
                return ending.worth

    scores = [fight() for _ in range(2500)]
    error = np.std(scores) / math.sqrt(len(scores))
    assert np.mean(scores) == pytest.approx(stated(text), abs=3 * error)


@pytest.mark.parametrize(
    "command",
    [
        SMALL,
        f"{SMALL} --lines 3 --temperament tactician",
        f"{SMALL} --lines 3 --odds 30% --temperament berserker",
        f"{SMALL} --lines 3 --contest boxing --rule turns=3",
        'card "hard 6 st 4 ht 4" "hard 7 st 4 ht 4" --rule bank=any-time --lines 4',
        'card "hard 8 st 6 ht 3" "hard 9 st 6 ht 3" --rule ht-only=2 --lines 4',
        "card louie masque --contest pursuit --role pursuer --rule attack-accuracy=0 --lines 4",
        'card "hard 10" "hard 11" --contest tug --rule defense-absorbs=1 --lines 5',
        'card "hard 8" "hard 9" --contest race --rule goal=6 --rule attack-accuracy=0 --lines 3',
        f"{DUEL} --rule rounds=1 --rule blows=secret --lines 4",
        f"card ilsa ilsa --campaign '{ARTS}' --rule rounds=1 --temperament berserker",
    ],
)
def test_the_figure_is_exact_for_the_printed_card(sizeup, command):
    text, card, referee = sizeup.text(command), sizeup.json(command), referee_of(command)
    contest = referee.contest()
    score = best_response(contest, Reader(text, contest, referee)).score
    assert card["guaranteed"] == pytest.approx(score, abs=1e-9)
    assert stated(text) == pytest.approx(score, abs=1e-3)
    assert score <= card["score"] + 1e-9
    assert card["lines"]
    assert max(map(len, text.splitlines())) <= 40
    assert all(line["text"] in " ".join(text.split()) for line in card["lines"])


def test_every_line_and_every_roll_buys_something(sizeup):
    text, card, referee = sizeup.text(SMALL), sizeup.json(SMALL), referee_of(SMALL)
    contest = referee.contest()
    assert {line["kind"] for line in card["lines"]} >= {"exception", "usual"}
    for place, line in enumerate(card["lines"]):
        reader = Reader(text, contest, referee)
        asks, conditions, _ = reader.lines[place]
        for share in line["mix"] if line["die"] else ():
            reader.lines[place] = asks, conditions, share["maneuver"]
            assert best_response(contest, reader).score < card["guaranteed"]
        if line["kind"] != "usual":
            del reader.lines[place]
            loss = card["guaranteed"] - best_response(contest, reader).score
            assert line["worth"] == pytest.approx(loss, abs=1e-9)
            assert loss >= 1e-4


def test_a_plain_fight_gets_one_line(sizeup):
    assert [line["text"] for line in sizeup.json("card masque louie")["lines"]] == [
        "Always: 6/0 Full Resurfacing"
    ]


def test_the_card_starts_from_the_position(sizeup):
    where = "masque louie --damage 18 --foe-damage 10"
    assert sizeup.json(f"card {where}")["score"] == sizeup.json(f"advise {where}")["score"]
    assert "From: " in sizeup.text(f"card {where}")


def test_the_reference_engine_gives_the_same_figures(sizeup):
    command = 'card "hard 6 st 3 ht 3" "hard 7 st 3 ht 3" --rule attack-accuracy=0 --lines 1'
    quick, plain = sizeup.json(command), sizeup.json(f"{command} --engine highs")
    assert plain["guaranteed"] == pytest.approx(quick["guaranteed"], abs=1e-7)


def test_a_temperament_binds_the_card_and_has_a_cost(sizeup):
    card = sizeup.json(f"{SMALL} --temperament Cautious --all --lines 4")
    moves = [share["maneuver"] for line in card["lines"] for share in line["mix"]]
    assert moves
    moves += [answer["reply"] for line in card["lines"] for answer in line["replies"]]
    assert all(int(move.split("/")[1]) >= 2 for move in moves)
    kept = card["temperament"]
    assert card["guaranteed"] <= kept["score"] + 1e-9
    assert kept["score"] + kept["cost"] == pytest.approx(card["score"])
    assert kept["cost"] > 0
    assert kept in card["temperaments"]
    assert len(card["temperaments"]) == 4


def test_a_broken_temperament_is_named_among_the_rest(sizeup):
    Path("sizeup.toml").write_text('[temperaments]\nodd = ["Groin Packr"]\n')
    result = sizeup.run("card masque louie --all")
    assert re.search(r"odd +- +not for him", result.out)
    assert "Groin-Packer" in result.err


@pytest.mark.parametrize("target", [0.9, 0.6, 0.25])
def test_odds_weaken_him_to_the_target(sizeup, target):
    card = sizeup.json(f"card masque louie --odds {target:.0%}")
    assert card["guaranteed"] == pytest.approx(target, abs=0.01)
    assert card["reached"]
    assert [line["kind"] for line in card["lines"]] == ["lapse", "usual"]


def test_a_weaker_card_sheds_lines_before_it_lapses(sizeup):
    card = sizeup.json(f"{MIXED} --lines 3 --odds 50%")
    assert card["reached"]
    assert [line["kind"] for line in card["lines"]] == ["lapse", "usual"]


def test_a_lapse_that_changes_nothing_is_left_out(sizeup):
    card = sizeup.json('card masque "easy 3" --odds 10%')
    assert (len(card["lines"]), card["reached"]) == (1, False)


def test_the_same_input_gives_the_same_card(sizeup):
    command = [sys.executable, "-m", "cli", *shlex.split(f"{MIXED} --lines 4")]
    settings = {**os.environ, "PYTHONHASHSEED": "7", "PYTHONPATH": str(ROOT)}
    apart = subprocess.run(command, env=settings, capture_output=True, text=True, check=True)
    assert apart.stdout == sizeup.text(command[3:])


def test_odds_out_of_reach_are_said_to_be(sizeup):
    assert sizeup.json("card masque louie --odds 99%")["reached"] is False
    assert "99% for the NPC is out of reach" in sizeup.text("card masque louie --odds 99%")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("masque louie --lines 0", "--lines must be a whole number from 1"),
        ("masque louie --odds often", "--odds must be from 0% to 100%"),
        ("masque louie --odds 50% --lines 1", "Ask for --lines 2"),
        ("masque louie --temperament beserker", "Did you mean 'berserker'?"),
        ('"skill 1" "skill 1" --contest traveller --rule rounds=1 --lines 1', "--lines 2 or more"),
        ('"hard 30 st 90 ht 90" "hard 30 st 90 ht 90" --rule bank=any-time', "--no-limit"),
    ],
)
def test_mistakes(sizeup, options, message):
    assert message in sizeup.error(f"card {options}")


def test_a_hostile_name_stays_plain_text(sizeup):
    name = HOSTILE.replace("\x1b", r"\u001b")
    Path("sizeup.toml").write_text(f'[fighters.x]\nname = "{name}"\nlike = "hard 13"\n', "utf-8")
    shown = {
        form: sizeup.text(f"card x louie --format {form}")
        for form in ("table", "markdown", "csv", "html")
    }
    assert not any("\x1b" in text for text in shown.values())
    assert "=1+1 <script>alert(1)</script> | Zo\u00eb" in " ".join(shown["table"].split())
    assert "&lt;script&gt;alert(1)&lt;/script&gt; \\| Zo\u00eb" in shown["markdown"]
    assert next(csv.DictReader(io.StringIO(shown["csv"])))["npc"].startswith("'=1+1")
    assert "<script>alert" not in shown["html"]


@pytest.mark.parametrize("scene", ["pistol", "flee"])
def test_a_scene_has_a_card_whose_moves_can_all_be_played(scene):
    fighters = "skill 2 str 4 dex 4 end 4 pistol", "skill 1 str 4 dex 4 end 4"
    options = {"contest": "traveller", "scene": scene, "rules": {"rounds": 1}}
    card = door.card(*fighters, **options)
    contest = (
        Game.of(contest="traveller", rules={"rounds": 1, "scene": scene})
        .referee(*fighters)
        .contest()
    )
    for phase, turn in enumerate(contest.turns):
        for board in contest.boards_with(phase) if turn.asks[Side.YOU] else ():
            state = contest.readings(Position(board, phase))
            line = next(
                line
                for line in card.lines
                if line["mix"]
                and line["choose"] == turn.asks[Side.YOU]
                and all(When(**each).holds(state[each["gauge"]]) for each in line["when"])
            )
            assert {s["maneuver"] for s in line["mix"]} <= set(contest.options(Side.YOU, phase))
    assert card.score - 0.03 < card.guaranteed <= card.score + 1e-9


@pytest.mark.parametrize("form", ["table", "markdown", "html"])
def test_every_form_has_the_stat_block_and_a_track(sizeup, form):
    text = sizeup.text(f'card "hard 13 st 7 ht 6 weapon 2" louie --damage 2 --format {form}')
    words = " ".join(re.sub("<[^>]+>", "", text).split())
    assert "skill 13, tactical level 6, ST 7, HT 6, weapon 2, armor 0" in words
    if form == "html":
        assert (text.count('<i class="x">'), text.count('<i class="o">')) == (2, 11)
    else:
        assert re.search(r"ST\W+xxooo oo\W+HT\W+ooooo o\b", words)


def test_a_traveller_has_his_own_stat_block(sizeup):
    [block] = sizeup.json(f"{DUEL} --rule rounds=1 --lines 2")["stat_blocks"]
    assert block["stats"] == {"skill": 2, "Str": 5, "Dex": 5, "End": 4, "armor": 0}
    assert block["tracks"][0]["pools"] == [{"name": "hits", "left": 7, "full": 7}]


def test_every_kind_of_fight_has_the_same_small_answer():
    npc, foe = "hard 8 st 3 ht 3", "easy 8 st 3 ht 3"
    answers = [
        door.card(npc, foe),
        door.card(npc, f"{foe} or {npc}"),
        door.card(npc, f"2x {foe}"),
        door.card(npc, vs=[foe, npc]),
    ]
    assert len(set(map(type, answers))) == 1
    for answer in answers:
        stored = pickle.dumps(answer)
        assert len(stored) < 10_000
        assert pickle.loads(stored).to_dict() == answer.to_dict()


@pytest.mark.parametrize("seed", range(10))
def test_no_ranges_gain_more_than_the_best(seed):
    rng, sizes, within = np.random.default_rng(seed), np.array([5, 4]), np.array([[1, 4], [0, 3]])
    readings, gains = rng.integers(sizes, size=(40, 2)), rng.normal(size=40)

    def gain(ranges):
        least, most = np.transpose(ranges)
        return gains[((least <= readings) & (readings <= most)).all(axis=1)].sum()

    every = product(*(combinations_with_replacement(range(a, b + 1), 2) for a, b in within))
    _, ranges = best_ranges(readings, sizes, gains, within)
    assert gain(ranges) == pytest.approx(max(map(gain, every)))
    assert ranges[0, 0] >= 1

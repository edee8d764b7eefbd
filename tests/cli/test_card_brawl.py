"""A brawl's card is judged as a GM gets it: these tests follow its words with a d6."""

import math
import random
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import sizeup as door
from payoffs.contest.contest import Position, Side
from payoffs.game import Game
from solver.engine.response import best_response
from solver.engine.strategy import Choices, Strategy

ABSORBS = {"defense-absorbs": 1}
STUN = "[effects.stun]\ncost = 1\nstagger = 2\n"
LARGE = "3x average 12 weapon 3 and hard 12 st 12", "2x hard 13 weapon 2 and average 14 armor 1"
PLACES = ["the first", "the second", "the third"]


def on_face(line, face):
    """What a line's words give on one face of the d6."""
    then = " ".join(line["moves"])
    for result, low, high in re.findall(r"(?:^d6: |^|, )(.+?) on (\d)(?:-(\d))?", then):
        if int(low) <= face <= int(high or low):
            return result
    assert not line["die"]
    return then


def follow(card, referee, state, face, lapses=False):
    """The side's move by the card, on one face."""
    up = [each for each in referee.statuses(state) if each["status"] == "up"]
    monsters, foes = ([each for each in up if each["side"] == side] for side in ("you", "foe"))
    is_untouched = wounds(referee, state) == wounds(referee, referee.state())
    orders = []
    for ahead, monster in enumerate(monsters):
        victim, own = target(card, monsters, foes, ahead, face), lines_of(card, monster)
        line = next(
            line
            for line in own
            if all(fits(text, monster, victim, monsters, foes) for text in line["conditions"])
        )
        maneuver = on_face(line, face).split()[0]
        if card.lines[0]["kind"] == "opening" and is_untouched:
            maneuver, name = opening_order(card, monster, face).split(" at ", 1)
            maneuver, victim = maneuver.split()[0], next(f for f in foes if f["name"] == name)
        if lapses:
            maneuver = own[0]["mix"][0]["maneuver"]
        orders.append(maneuver + (f" at {victim['number']}" if len(foes) > 1 else ""))
    return "; ".join(orders)


def wounds(referee, state):
    return [(each["status"], each["damage"]) for each in referee.statuses(state)]


def opening_order(card, monster, face):
    """What the opening's words tell a monster on one face: `3/0 at Osric`."""
    for line in (line for line in card.lines if line["heading"] == "Opening"):
        faces = [int(each) for each in re.findall(r"\d", line["conditions"][0])] or [1, 6]
        if faces[0] <= face <= faces[-1]:
            break
    kind, _, number = monster["name"].partition(" #")
    for part in line["moves"]:
        who, _, order = part.removesuffix(";").removeprefix("all ").rpartition(": ")
        if not who or (who.startswith(kind) and (not number or f"#{number}" in who)):
            return order
    raise AssertionError(f"no order for {monster['name']}")


def lines_of(card, monster):
    kind = monster["name"].split(" #")[0]
    conditions = [tag.split()[0] for tag in monster["tags"]]
    headings = [f"{kind} under {condition}" for condition in conditions]
    under = [line for line in card.lines if line["heading"].startswith(tuple(headings))]
    return under or [line for line in card.lines if line["heading"] == kind]


def left(foe):
    return foe["drops_at"] - foe["damage"]


def fits(text, monster, victim, monsters, foes):
    text = text[0].upper() + text[1:]
    if finish := re.match(r"His target has (\d+) or less left", text):
        return left(victim) <= int(finish[1])
    if far := re.match(r"His target has (\d+) or more left", text):
        return left(victim) >= int(far[1])
    if hurt := re.match(r"Hurt \((\d+)\+ damage\)", text):
        return monster["damage"] >= int(hurt[1])
    if text.startswith("The worst hurt"):
        return 0 < monster["damage"] == max(each["damage"] for each in monsters)
    if text.startswith("One against one"):
        return len(monsters) == len(foes) == 1
    if text.startswith("Alone"):
        return len(monsters) == 1
    return text.startswith(("Fresh", "Always", f"Attacking {victim['name']}:"))


def target(card, monsters, foes, ahead, face):
    if len(foes) == 1:
        return foes[0]
    own = [line for line in card.lines if line["heading"] == "Targets"]
    said = {line["kind"]: line for line in own}
    orders = [line for line in own if line["kind"] == "order"]
    lead = f"Foe's wave {foes[0]['wave']},"
    order = next((line for line in orders if line["text"].startswith(lead)), orders[0])
    names = " ".join(order["moves"]).split(", then ")
    queue = sorted(foes, key=lambda foe: names.index(foe["name"]))
    if "weak" in said:
        weak = [foe for foe in queue if left(foe) <= number_in(said["weak"])]
        queue = sorted(weak, key=left) + [foe for foe in queue if foe not in weak]
    for line in (line for line in own if "start with" in line["text"].lower()):
        if starts(line["conditions"][0].lower().removeprefix("else "), monsters, queue):
            queue.insert(0, queue.pop(PLACES.index(on_face(line, face)) % len(queue)))
            break
    if "share" not in said:
        return queue[0]
    odd = dict(re.findall(r"; for (.+?), every (\d+)", said["share"]["text"]))
    shares = [int(odd.get(foe["name"], number_in(said["share"]))) for foe in queue]
    blows = [
        foe
        for foe, share in zip(queue, shares, strict=True)
        for _ in range(math.ceil(left(foe) / share))
    ]
    return blows[ahead % len(blows)]


def starts(text, monsters, queue):
    """Whether a line that says whom to start with fits."""
    if weak := re.match(r"if the first has (\d+) or less left", text):
        return left(queue[0]) <= int(weak[1])
    if standing := re.match(r"with (\d) foes standing", text):
        return len(queue) == int(standing[1])
    return text == "start with:" or (text == "alone," and len(monsters) == 1)


def number_in(line):
    return int(re.search(r"\d+", line["text"])[0])


class Reader(Strategy):
    side = Side.YOU

    def __init__(self, card, referee):
        self.card, self.referee, self.contest = card, referee, referee.contest()
        lapses = [line["mix"][0]["chance"] for line in card.lines if line["kind"] == "lapse"]
        self.lapses = {False: 1 - lapses[0], True: lapses[0]} if lapses else {False: 1}

    def choices(self, phase, boards):
        options = self.contest.options(Side.YOU, phase)
        mixes = np.zeros((len(boards), len(options)))
        for mix, board in zip(mixes, boards, strict=True):
            state = self.contest.readings(Position(board, phase))
            moves = self.referee.at(state).moves[Side.YOU]
            for face, (lapses, chance) in product(range(1, 7), self.lapses.items()):
                move = moves.read(follow(self.card, self.referee, state, face, lapses))
                mix[options.index(move)] += chance / 6
        return Choices.blind(mixes, len(self.contest.turns[phase].columns))


@pytest.mark.parametrize(
    ("npcs", "foes", "options"),
    [
        ("2x easy 8 st 2 ht 2", "hard 6 st 3 ht 3", {}),
        ("hard 6 st 4 ht 4", "2x easy 8 st 2 ht 1 then easy 8 st 2 ht 2", {}),
        ("2x easy 8 st 2 ht 1", "easy 9 st 2 ht 1 and hard 5 st 1 ht 2", {"rules": ABSORBS}),
        ("3x easy 8 st 2 ht 1", "easy 9 st 2 ht 1 and easy 10 st 1 ht 2", {"lines": 4}),
        ("easy 8 st 2 ht 2 and easy 12 st 2 ht 1 then easy 8 st 2 ht 1", "hard 8 st 3 ht 3", {}),
        ("2x easy 12 st 2 ht 2", "hard 8 st 3 ht 3", {"campaign": "stun.toml", "lines": 4}),
        ("2x easy 12 st 2 ht 2", "hard 8 st 3 ht 3", {"odds": "30%"}),
    ],
)
def test_the_figure_is_exact_for_the_words(sizeup, npcs, foes, options):
    Path("stun.toml").write_text(STUN)
    card = door.card(npcs, foes, **options)
    campaign = door.Campaign.load(options["campaign"]) if "campaign" in options else None
    reader = Reader(card, Game.of(campaign, rules=options.get("rules")).referee(npcs, foes))
    assert (card.exact, card.interval) == (True, None)
    assert card.guaranteed == pytest.approx(best_response(reader.contest, reader).score, abs=1e-9)
    assert card.guaranteed <= card.score + 1e-9
    assert len(card.lines) <= options.get("lines", 30)


def test_an_opening_lets_two_of_a_kind_take_turns_to_guard():
    pair = "2x easy 12 st 3 ht 2", "easy 12 st 3 ht 2 and hard 8 st 2 ht 2"
    card = door.card(*pair)
    reader = Reader(card, Game.of().referee(*pair))
    assert [line["die"] for line in card.lines if line["kind"] == "opening"] == ["d6", "d6"]
    assert card.guaranteed == pytest.approx(best_response(reader.contest, reader).score, abs=1e-9)


@pytest.mark.parametrize(
    "pair",
    [
        ("2x easy 8 st 2 ht 2", "hard 6 st 3 ht 3"),
        ("hard 14 st 8 ht 8", "2x easy 12 st 5 ht 5"),
        ("2x easy 12 st 3 ht 3", "easy 13 st 3 ht 3 and average 10 st 3 ht 4"),
    ],
)
def test_a_small_brawl_comes_near_perfect_play(pair):
    card = door.card(*pair)
    assert card.score == pytest.approx(door.advise(*pair).score)
    assert card.guaranteed > card.score - 0.02


def test_three_against_one_say_what_to_do_in_every_state(sizeup):
    text = sizeup.text('card "3x easy 12 st 4 ht 4" masque').lower()
    assert all(state in text for state in ("fresh", "hurt", "alone"))
    assert len(re.findall(r"#\d st oooo\n +ht oooo\n", text)) == 3


@pytest.fixture(scope="module")
def large():
    return door.card(*LARGE, fights=150)


def test_a_large_brawl_is_an_estimate_with_its_range(large):
    low, high = large.interval
    assert not large.exact
    assert low <= large.guaranteed <= high
    assert large.score - 0.15 < large.guaranteed < large.score + 0.05
    [order] = [line["targets"] for line in large.lines if line["kind"] == "order"]
    assert sorted(order) == ["average 14 armor 1", "hard 13 weapon 2 #1", "hard 13 weapon 2 #2"]
    assert [len(block["tracks"]) for block in large.stat_blocks] == [3, 1]


def test_a_party_that_only_attacks_does_no_better_than_the_figure_allows(large):
    referee, rng = Game.of().referee(*LARGE), random.Random(1)

    def fight():
        state, ending = referee.state(), None
        while not ending:
            orders = [
                f"{hero.maneuvers[0]}{f' at {min(hero.targets)}' if hero.targets else ''}"
                for hero in referee.choosers(state, Side.FOE)
            ]
            texts = follow(large, referee, state, rng.randint(1, 6)), "; ".join(orders)
            moves = tuple(
                m.read(text) for m, text in zip(referee.at(state).moves, texts, strict=True)
            )
            played = referee.play(state, moves, lambda _: sum(rng.choices(range(1, 7), k=3)))
            state, ending = played.state, played.ending
        return ending.worth

    assert np.mean([fight() for _ in range(200)]) > large.interval[0] - 0.07


@pytest.mark.parametrize("options", [{}, {"preset": "repaired"}])
def test_an_estimates_range_holds_the_exact_score_of_its_words(options):
    pair = "2x easy 12 st 3 ht 3", "easy 12 st 3 ht 3 and average 9 st 3 ht 3"
    card = door.card(*pair, fights=1000, **options)
    reader = Reader(card, Game.of(**options).referee(*pair))
    low, high = card.interval
    assert low <= best_response(reader.contest, reader).score <= high < low + 0.15


def test_an_estimate_is_called_one(sizeup):
    text = sizeup.text('card "2x easy 8 st 2 ht 2" "hard 6 st 3 ht 3" --fights 40')
    assert "is an estimate: about" in " ".join(text.split())


def test_a_temperament_binds_every_monster(sizeup):
    card = sizeup.json(
        'card "2x easy 16 st 2 ht 2" "hard 8 st 3 ht 3" --temperament cautious --all'
    )
    moves = " ".join(share["maneuver"] for line in card["lines"] for share in line["mix"])
    assert min(map(int, re.findall(r"/(\d)", moves))) >= 2
    kept = card["temperament"]
    assert card["guaranteed"] <= kept["score"] + 1e-9
    assert kept["score"] + kept["cost"] == pytest.approx(card["score"])
    assert kept in card["temperaments"]


def test_odds_weaken_a_side():
    card = door.card("2x easy 12 st 4 ht 4", "hard 9 st 4 ht 4", odds="80%")
    assert card.score > 0.95
    assert card.reached
    assert card.guaranteed == pytest.approx(0.8, abs=0.01)


def test_the_fallen_have_no_track_and_are_no_target():
    three = "3x easy 8 st 2 ht 1"
    card = door.card(three, three, damage="down,1,0", foe_damage="0,down,0")
    assert [track["name"] for track in card.stat_blocks[0]["tracks"]] == ["#2", "#3"]
    [order] = [line["targets"] for line in card.lines if line["kind"] == "order"]
    assert sorted(name[-1] for name in order) == ["1", "3"]


@pytest.mark.parametrize(
    ("options", "message"),
    [("--lines 1", "--lines 2 or more"), ("--temperament tactician", "nobody holds back")],
)
def test_what_cannot_be_had_is_refused(sizeup, options, message):
    assert message in sizeup.error(f'card "2x easy 8 st 2 ht 1" "2x easy 8 st 2 ht 1" {options}')

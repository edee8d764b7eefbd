"""The page on both of its fronts, the offline file and `serve`, in Chromium at 320 x 568."""

import io
import json
import random
from pathlib import Path

import pytest

from payoffs.contest.contest import Side

PAIR = "hard 8 st 4 ht 4", "easy 12 st 4 ht 4"
DUELLISTS = "skill 2 str 3 dex 3 end 3 art none", "skill 1 str 3 dex 3 end 3 art none"
SHORT = {"rounds": 2, "actions": 1}
EFFECTS = """
[effects.gouge]
cost = 1
daze = 2
stagger = 1
[effects.trap]
cost = 1
riposte = 2
"""
FIGHTS = {
    "duel": ("average 12 st 4 ht 4", "easy 12 st 4 ht 5", {"rules": {"attack-accuracy": 0}}),
    "banked": ("easy 8 st 4 ht 4", "easy 11 st 3 ht 3", {"rules": {"bank": "next-turn"}}),
    "ht-only": ("easy 11 st 4 ht 5", "easy 12 st 3 ht 6", {"rules": {"ht-only": 1}}),
    "effects": ("easy 9 st 5 ht 5", "easy 11 st 4 ht 4", {"campaign": "effects.toml"}),
    "boxing": (*PAIR, {"contest": "boxing", "rules": {"rounds": 2, "round-length": 2}}),
    "pursuit": (*PAIR, {"contest": "pursuit", "rules": {"turns": 5}}),
    "race": (*PAIR, {"contest": "race", "rules": {"goal": 7}}),
    "traveller": ("skill 2 str 4", DUELLISTS[1], {"contest": "traveller", "rules": SHORT}),
    "flee": (*DUELLISTS, {"contest": "traveller", "rules": SHORT | {"scene": "flee"}}),
    "pistol": (*DUELLISTS, {"contest": "traveller", "rules": SHORT | {"scene": "pistol"}}),
    "waves": (
        "easy 8 st 2 ht 2 then easy 9 st 2 ht 3",
        "easy 12 st 4 ht 4",
        {"rules": {"rest": 2}},
    ),
    "brawl": ("2x easy 8 st 2 ht 2", "easy 4 st 2 ht 2 and easy 4 st 2 ht 1", {}),
}
# What is wrong with the layout: the question and each of its keys must be whole, and large enough.
OUT_OF_VIEW = """() => {
    const keys = document.getElementById("keys");
    const faults = keys.scrollHeight > keys.clientHeight ? ["the keys scroll"] : [];
    if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
    for (const each of document.querySelectorAll("#ask input, #keys button, nav button")) {
        const box = each.getBoundingClientRect();
        const fits = Math.min(box.width, box.height) >= 44 && box.bottom <= innerHeight;
        if (each.checkVisibility() && !fits) faults.push(each.outerHTML);
    }
    return faults;
}"""


def agrees_with_its_log(phone):
    """The page shows the position, the question and the advice that `track --resume` comes to."""
    with phone.resumed() as play:
        play.begin()
        position, question = play.position, play.question
        expected = {status["name"]: status for status in position.statuses()}
        for shown in phone.score:
            status = expected[shown["name"]]
            assert shown["down"] == (status["status"] == "down")
            if shown["down"]:
                continue
            pools = (f"{each['name']} {each['left']}/{each['full']}" for each in status["pools"])
            assert shown["pools"].lower() == " ".join(pools).lower()
            assert position.ending or sorted(shown["tags"]) == sorted(status["tags"])
        if position.ending:
            assert phone["play"].endswith(f": {position.ending.how}.")
            return
        assert phone["clock"] == play.clock["text"]
        if question.kind == "slip" and question.side is Side.YOU and not play.log.pending:
            shown = phone.page.locator("#play strong").all_text_contents()
            assert "; ".join(shown) in [position.label(Side.YOU, move) for move in play.hint.mix]
        elif question.roll:
            assert f"{question.roll.dice}d6 {question.roll.purpose}" in phone["question"]
            assert question.roll.needs in phone["terms"]
        elif question.side is not Side.YOU:
            assert phone["question"] == question.prompt


def play_at_random(phone, luck):
    """Tap any key, with now and then an undo, a reload, a change, a split or a correction."""
    for step in range(400):
        if phone["source"] == "The fight is over":
            return
        assert phone.page.evaluate(OUT_OF_VIEW) == []
        what, place = luck.random(), luck.randrange(1000)
        if what < 0.06:
            before = [phone[part] for part in ("score", "box", "story")]
            phone.tap("Undo", "Redo") if what < 0.04 else phone.load()
            assert what < 0.04 or [phone[part] for part in ("score", "box", "story")] == before
        elif what < 0.1:
            phone.tap("Undo")
        elif what < 0.2 and phone.page.is_visible("#change"):
            phone.tap("Change")
        elif what < 0.35 and phone.page.locator(".took").count():
            phone.tap(place, among=".fighter:has(.took)")
            phone.tap(place, among="#keys button")
        elif 0.35 < what < 0.42:
            phone.tap("Correct")
            if phone.page.locator(".stepper:enabled").count():
                phone.tap(place, among=".stepper:enabled")
            if phone["offers"]:
                phone.tap(place, among="#offers button")
            phone.tap("Fight")
        else:
            phone.tap(place, among="#keys button")
        if step % 12 == 5 and "Back" not in phone.keys:
            agrees_with_its_log(phone)
    raise AssertionError("the fight did not end")


def ends_as_its_log(phone, sizeup, monkeypatch):
    agrees_with_its_log(phone)
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    assert sizeup.json(["track", "--resume", phone.log()])["ending"]["how"] in phone["play"]


@pytest.mark.parametrize(
    ("front", "fight"),
    [("offline", fight) for fight in FIGHTS]
    + [("served", fight) for fight in ("banked", "boxing", "flee", "waves", "brawl")],
    indirect=["front"],
)
def test_random_play_resumes_to_the_same_position(front, sizeup, monkeypatch, fight):
    Path("effects.toml").write_text(EFFECTS)
    npc, foe, options = FIGHTS[fight]
    phone = front(npc, foe, **options)
    play_at_random(phone, random.Random(fight))
    ends_as_its_log(phone, sizeup, monkeypatch)


def test_random_play_against_an_unknown_foe(served, sizeup, monkeypatch):
    phone = served("hard 8 st 4 ht 4", "easy 12 st 3 ht 3 or hard 6 st 4 ht 4")
    assert "on average" in phone["odds"]
    assert phone.pools[1] == ""
    play_at_random(phone, random.Random(2))
    ends_as_its_log(phone, sizeup, monkeypatch)


def test_a_turn_of_four_against_four_takes_few_taps(served):
    heroes = "masque ht 30 and louie ht 30 and anvil ht 30 and goldstein ht 30"  # nobody falls
    phone = served("4x average 12", heroes, fights=40)
    assert phone.page.locator("#play strong").count() == 4
    assert "estimate" in phone["odds"]

    def turn(slip):
        phone.taps = 0
        for _ in range(4):
            assert phone.page.evaluate(OUT_OF_VIEW) == []
            slip()
        assert phone.page.evaluate(OUT_OF_VIEW) == []
        phone.tap("Roll for all", "Miss", "Miss", "Miss", "Miss")
        return phone.taps

    assert turn(lambda: phone.tap(0, 1, among="#keys button")) == 13
    assert turn(lambda: phone.tap(0, among="#keys .usual")) == 9
    assert phone["clock"] == "Turn 3"
    assert len(json.loads(Path(phone.log()).read_text("utf-8"))["turns"]) == 2


def test_play_goes_on_after_a_stun_lands(front):
    rules = {"scene": "flee", "stun-damage": 1, "rounds": 3, "actions": 1}
    phone = front(
        "skill 2 art none", "skill 0 art none", contest="traveller", rules=rules, attacker="you"
    )
    phone.tap("Change")
    phone.type("basic punch")
    while "stunned" not in phone["score"]:
        rolls = {"to hit": "12", "to defend": "2", "for damage": "6"}
        answers = [total for purpose, total in rolls.items() if purpose in phone["question"]]
        phone.type(answers[0]) if answers else phone.tap(0, among="#keys button")
    phone.load()
    agrees_with_its_log(phone)
    while phone["source"] != "The fight is over":
        phone.tap(0, among="#keys button")
    agrees_with_its_log(phone)


def rules_example(front):
    phone = front("masque", "louie")
    phone.tap("Change")
    phone.slip("4/2")
    phone.slip("0/4")
    phone.tap("7", "14")
    return phone


def test_a_victim_splits_his_damage_and_collapses_with_either_at_0(front):
    phone = rules_example(front)
    assert phone.pools == ["ST 9/10 HT 10/10", "ST 6/10 HT 10/10"]
    phone.tap(1, among=".fighter")
    phone.tap("1 ST, 3 HT")
    assert phone.pools[1] == "ST 9/10 HT 7/10"
    agrees_with_its_log(phone)
    phone.set("Hong Kong Louie's HT", 6)
    phone.slip("4/0")
    phone.tap("Hit", "Miss", "Correct", "Split the 6 that Hong Kong Louie took")
    assert "he collapses" in phone["keys"]
    phone.tap("0 ST, 6 HT")
    assert phone["play"] == "The Plaid Masque wins: knock-out."
    assert phone.pools == ["ST 9/10 HT 10/10", "ST 9/10 HT 0/10"]
    agrees_with_its_log(phone)


def test_a_knock_out_on_ht_alone_keeps_the_meters(front):
    phone = front("hard 10 st 4 ht 4", "easy 4 st 6 ht 2", rules={"ht-only": 1})
    phone.tap("Change")
    phone.slip("4/0+ht-only")
    phone.slip("1/0")
    phone.tap("Hit", "Miss")
    assert phone.pools == ["ST 4/4 HT 4/4", "ST 6/6 HT 0/2"]


def test_two_quick_taps_are_one_answer(front):
    phone = front(*PAIR)
    phone.slip("3/0")
    twice = """async () => {
        const box = document.querySelector("#totals button").getBoundingClientRect();
        const at = {bubbles: true, detail: 1, clientX: box.x + 9, clientY: box.y + 9};
        for (const tap of [new MouseEvent("click", at), new MouseEvent("click", at)]) {
            document.elementFromPoint(at.clientX, at.clientY).dispatchEvent(tap);
            while (document.body.ariaBusy === "true") await new Promise((go) => setTimeout(go, 2));
        }
    }"""
    phone.page.evaluate(twice)
    assert phone["question"] == f"{PAIR[1]}'s 3d6 to hit"


def test_undo_takes_back_one_roll_and_redo_gives_it_again(front):
    phone = front(*PAIR)
    phone.tap("Change")
    phone.slip("2/2")
    phone.slip("3/0")
    phone.tap("5", "6")
    after = phone.pools
    phone.tap("Undo")
    assert phone["question"] == f"{PAIR[1]}'s 3d6 to hit"
    assert (phone["source"][:11], phone["play"]) == ("Your choice", "2/2")
    phone.tap("Redo")
    assert phone.pools == after == ["ST 1/4 HT 4/4", "ST 2/4 HT 4/4"]
    phone.tap("Undo", "18")
    assert phone.pools == ["ST 4/4 HT 4/4", "ST 2/4 HT 4/4"]
    assert phone.page.is_disabled("#redo")


def test_saving_or_correcting_in_mid_turn_loses_nothing(front):
    phone = front(*PAIR)
    phone.tap("Change")
    phone.slip("2/2")
    phone.slip("3/0")
    phone.tap("5")
    phone.set(f"{PAIR[0]}'s HT", 3)
    assert phone["question"] == f"{PAIR[1]}'s 3d6 to hit"
    with phone.resumed() as play:
        play.answer("18")
        assert [status["damage"] for status in play.position.statuses()] == [1, 2]
    phone.tap("18")
    assert phone.pools == ["ST 4/4 HT 3/4", "ST 2/4 HT 4/4"]


def test_correcting_after_the_end_keeps_the_last_wounds(front):
    phone = front(*PAIR, foe_damage=5)
    phone.tap("Change")
    phone.slip("4/0")
    phone.slip("3/0")
    phone.tap("Hit", "Hit")
    assert phone.pools == ["ST 1/4 HT 4/4", "ST 1/4 HT 0/4"]
    phone.set(f"{PAIR[0]}'s ST", 2)
    assert phone.pools == ["ST 2/4 HT 4/4", "ST 1/4 HT 0/4"]
    agrees_with_its_log(phone)


@pytest.mark.parametrize("joined", ["and", "then"])
def test_everybody_s_wounds_are_shown_at_the_end(front, joined):
    phone = front("hard 8 st 9 ht 9", f"easy 4 st 2 ht 1 {joined} easy 5 st 1 ht 2")
    while phone["source"] != "The fight is over":
        phone.tap("Hit") if "Hit" in phone.keys else phone.tap(0, among="#keys button")
    with phone.resumed() as play:
        taken = play.position.statuses()[0]["damage"]
    assert taken > 0
    assert phone.pools == [f"ST {9 - taken}/9 HT 9/9", "ST 1/2 HT 0/1", "ST 1/1 HT 0/2"]
    assert [fighter["down"] for fighter in phone.score] == [False, True, True]


@pytest.mark.parametrize(
    ("options", "clock", "tag"),
    [
        ({}, "Turn 1", ""),
        ({"contest": "boxing", "turn": 7}, "Round 2 of 3, turn 7 of 15", ""),
        ({"contest": "pursuit"}, "Turn 1 of 10", "fleeing"),
    ],
)
def test_the_round_the_turn_and_who_flees_are_shown(front, options, clock, tag):
    phone = front(*PAIR, **options)
    assert phone["clock"] == clock
    assert " ".join(phone.score[0]["tags"]) == tag


def test_imbalance_is_shown_even_where_it_cannot_matter(front):
    position = {"attacker": "you", "leader": "foe", "imbalance": 3}
    phone = front(*DUELLISTS, contest="traveller", rules=SHORT, **position)
    assert "imbalance 3" in phone.score[0]["tags"]
    agrees_with_its_log(phone)


def test_an_effect_a_riposte_and_a_bank_say_why(front):
    Path("effects.toml").write_text(EFFECTS)
    pair = "easy 8 st 4 ht 4", "easy 9 st 3 ht 3"
    rules = {"bank": "any-time", "bank-cap": 1}
    phone = front(*pair, campaign="effects.toml", rules=rules, foe_bank=1, sees="nobody")
    phone.tap("Change")
    phone.slip("1/0+gouge")
    phone.slip("2/0+trap")
    phone.tap("Miss", "Miss")
    assert "riposte" in phone["story"]
    assert "bank" in phone["story"]
    phone.tap("Undo", "Undo", "Hit", "Miss")
    phone.slip("1/0")
    phone.tap("Miss")
    assert "gouge" in phone["terms"]


def test_a_rest_says_why(front):
    phone = front("hard 8 st 5 ht 5", "easy 4 st 1 ht 1 then easy 4", rules={"rest": 2}, damage=3)
    phone.slip("1/0")
    phone.tap("Hit", "Miss")
    assert phone.pools[0] == "ST 4/5 HT 5/5"
    assert "rest" in phone["story"]


def test_the_keyboard_plays_a_turn_and_mistakes_are_named(front):
    phone = front(PAIR[0], "louie st 4 ht 4")
    phone.type("9/9")
    assert "cannot play" in phone["note"]
    assert phone.page.is_visible("#change")
    phone.type("cringe")
    for wrong, why in (("7 19", "from 3 to 18"), ("7 7 7", "more rolls"), ("x", "3d6")):
        phone.type(wrong)
        assert why in phone["note"]
    phone.type("4,")
    assert phone["question"] == "Hong Kong Louie's 3d6 to hit"
    phone.type("")
    assert phone["clock"] == "Turn 2"
    phone.page.keyboard.press("Control+z")
    assert phone.wait()["clock"] == "Turn 1"
    phone.page.keyboard.press("Control+y")
    assert phone.wait()["clock"] == "Turn 2"


def test_a_brawl_s_slips_are_typed_by_name_and_shown_as_they_come(front):
    phone = front("2x easy 4 st 2 ht 1", "easy 4 st 2 ht 1 and easy 5 st 1 ht 2")
    for wrong in ("1/2 at 1", "1/0 at 3"):
        phone.type(wrong)
        assert phone["note"]
    phone.type("1/0 at easy 4 st 2 ht 1 #2")
    assert phone["story"].endswith("plays 1/0 at easy 4 st 2 ht 1 #2.")
    assert phone["question"] == "easy 5 st 1 ht 2's maneuver"


def test_with_the_look_the_player_s_slip_comes_first(front, sizeup):
    phone = front(*PAIR, sees="you")
    assert phone["play"] == "Wait for the maneuver"
    phone.slip("2/1")
    assert phone["play"] == sizeup.json(["counter", *PAIR, "2/1"])["replies"][0]["reply"]
    phone.tap("Change")
    phone.slip("4/0")
    phone.tap("Miss", "Miss")
    assert phone.score[0]["tags"] == []


def test_a_crowd_of_maneuvers_is_folded_into_view(front):
    phone = front("easy 4 st 2 ht 2", "masque st 2 ht 2", rules={"bank": "next-turn"}, foe_bank=6)
    assert phone.page.evaluate(OUT_OF_VIEW) == []
    phone.slip("7/5")
    assert "plays 7/5" in phone["story"]


def test_names_with_markup_stay_text(front):
    name = "</script><script>alert(1)</script> <b>| =1+1 Zo\u00eb"
    Path("sizeup.toml").write_text(
        f'[styles.odd]\ndifficulty = "hard"\nmaneuvers = {{ "{name}" = "4/0" }}\n'
        f'[fighters.x]\nname = "{name}"\nlike = "odd 8 st 3 ht 3"\n',
        "utf-8",
    )
    phone = front("easy 4 st 9", "x")
    assert name in phone["keys"]
    phone.slip("4/0")
    phone.tap("Hit", "Miss")
    for part in ("score", "story", "question", "gauges"):
        assert name in phone[part]
    assert name in phone.page.title()
    assert phone.page.locator("script").count() == 1
    agrees_with_its_log(phone)

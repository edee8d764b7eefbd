"""What only the offline file has: its gauges, its card and map, its memory and its room."""

import re
from collections import Counter
from pathlib import Path

import pytest
from markupsafe import Markup

from cli.table.offline import offline_page, pack_fight
from solver.cards.card import CardOptions, read_wishes, write_cards
from solver.fights.dice_ranges import DICE
from solver.questions.setup import Setup

PAIR = "hard 8 st 4 ht 4", "easy 12 st 4 ht 4"
UNSCHOOLED = "skill 2 art none", "skill 1 art none"
FRESH = ["ST 4/4 HT 4/4", "ST 4/4 HT 4/4"]


def test_it_reads_cold_and_shows_the_arithmetic(offline):
    phone = offline("masque", "louie", lines=1)
    assert "4 points on attack" in phone["more-tab"]
    phone.page.get_by_role("button", name="0/4 Combat Cringe").tap()
    assert phone.wait()["terms"] == "Modifier +2, needs 15 or less"
    phone.tap("9", "Miss")
    assert "needed 15 or less, rolled 9. Hit." in phone["story"]
    assert "Hong Kong Louie takes 6: ST 4, HT 10." in phone["story"]
    phone.type("cringe")
    phone.type("hit miss")
    assert phone.pools[1] == "ST 1/10 HT 7/10"
    paper = "getComputedStyle(document.body).backgroundColor"
    light = phone.page.evaluate(paper)
    phone.page.emulate_media(color_scheme="dark")
    assert phone.page.evaluate(paper) != light


def test_with_no_scripts_it_shows_the_card_and_how_to_serve(browser, sizeup):
    sizeup.text(["card", *PAIR, "--lines", 1, "-o", "card.html"])
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(Path("card.html").resolve().as_uri())
        shown = page.inner_text("body")
    assert "sizeup serve" in shown
    assert "Always: 4/0" in shown
    assert "Undo" not in shown


def test_a_gauge_never_moves_another_unasked(offline):
    phone = offline("hard 4 st 3", "easy 8 st 3", rules={"bank": "next-turn"})
    phone.set("hard 4 st 3's bank", 1)
    assert phone.score[0]["tags"] == []
    phone.tap("Who sees: hard 4")
    assert sorted(phone.score[0]["tags"]) == ["1 banked", "has the look"]
    with phone.resumed() as play:
        assert (play.position.state["bank"], play.position.state["sees"]) == (1, 1)


def test_the_reply_in_a_banked_fight_is_counter_s_where_several_tie(offline, sizeup):
    fight = ["hard 7 st 4 ht 3", "easy 12 st 3 ht 3", "--rule", "bank=next-turn", "--sees", "you"]
    fight += ["--bank", 2, "--foe-damage", 4]
    phone = offline(*fight)
    replies = sizeup.json(["counter", *fight])["replies"]
    assert len(replies) > 5
    for each in replies:
        phone.type(each["seen"])
        assert phone["play"] == each["reply"]
        phone.tap("Undo")


def test_a_duel_asks_for_the_coin_and_has_the_prone_stand_up(offline):
    phone = offline(*UNSCHOOLED, contest="traveller", rules={"rounds": 2, "actions": 1})
    assert phone["play"] == "Toss the coin"
    phone.tap(f"{UNSCHOOLED[0]} leads")
    phone.set("Prone", UNSCHOOLED[0])
    assert phone["play"] == "Stand Up"
    phone.set(f"{UNSCHOOLED[1]}'s imbalance", 3)
    assert "imbalance 3" in phone.score[1]["tags"]
    phone.tap("Success")
    assert "prone" not in phone.score[0]["tags"]
    phone.tap("Basic Punch", "Miss")
    assert (phone["play"], phone["clock"]) == ("Toss the coin", "Round 2 of 2")
    assert "imbalance" not in phone["score"]


def test_an_imbalance_that_the_tables_lack_is_never_only_shown(offline):
    rules = {"rounds": 1, "actions": 1}
    phone = offline(*UNSCHOOLED, contest="traveller", rules=rules, attacker="you")
    phone.set(f"{UNSCHOOLED[1]}'s imbalance", 2)
    assert "imbalance" not in phone["score"]
    assert phone["offers"] or "no such position" in phone["note"]


def test_the_map_and_a_fresh_start_are_undone_and_logged(offline):
    phone = offline(*PAIR, damage=1)
    phone.set(f"{PAIR[1]}'s HT", 2)
    phone.tap("Card")
    assert phone.page.locator("#chart td").count() == 7 * 7
    phone.tap(6 * 7 + 3, among="#chart td")
    before = phone.pools
    assert before == ["ST 1/4 HT 1/4", "ST 3/4 HT 2/4"]
    phone.tap("More", "Start over")
    assert phone.pools == ["ST 3/4 HT 4/4", "ST 4/4 HT 4/4"]
    phone.tap("Undo")
    assert phone.pools == before
    with phone.resumed() as play:
        assert [pool["left"] for pool in play.position.statuses()[1]["pools"]] == [3, 2]


def test_one_who_fell_can_be_stood_up_again(offline):
    phone = offline(*PAIR, foe_damage=5)
    phone.slip("3/0")
    phone.tap("Hit", "Hit")
    phone.set(f"{PAIR[1]}'s HT", 2)
    assert "goes on" in phone["note"]
    assert phone.pools == ["ST 1/4 HT 4/4", "ST 1/4 HT 2/4"]
    with phone.resumed() as play:
        assert [status["damage"] for status in play.position.statuses()] == [3, 5]
        assert not play.position.ending


def test_a_wound_that_drops_one_wave_brings_on_the_next(offline):
    phone = offline(PAIR[0], "easy 8 st 2 ht 2 then easy 8 st 3 ht 3", damage=3, rules={"rest": 1})
    phone.set("easy 8 st 2 ht 2's HT", 0)
    assert phone.pools == ["ST 2/4 HT 4/4", "ST 3/3 HT 3/3"]
    assert "easy 8 st 3 ht 3 steps in" in phone["story"]


def test_a_brawl_maps_who_still_stands(offline):
    phone = offline("2x easy 4 st 2 ht 2", "louie st 2 ht 3")
    phone.slip("4/0")
    phone.tap("easy 4 st 2 ht 2 #1")
    assert "Louie plays 4/0 Flailing Windmill at easy 4 st 2 ht 2 #1" in phone["story"]
    phone.tap("Miss", "Miss", "Hit", "Card")
    assert "Down: easy 4 st 2 ht 2 #2's damage" in phone["chart"]
    assert phone.page.locator("#chart td").count() == 3 * 4


def test_a_mix_is_rolled_as_shown_and_its_source_is_named(offline):
    phone = offline("hard 13 st 6 ht 6", "easy 16 st 6 ht 6", rules={"attack-accuracy": 0}, lines=1)
    letters = phone.page.locator("#chart td").all_text_contents()
    mixed = next(place for place, letter in enumerate(letters) if letter.islower())
    afresh = """async (place) => {
        const played = [];
        for (let fight = 0; fight < 60; fight++) {
            await document.getElementById("restart").onclick();
            await document.querySelectorAll("#chart td")[place].onclick();
            played.push(document.getElementById("play").textContent);
        }
        return played;
    }"""
    played = Counter(phone.page.evaluate(afresh, mixed))
    dice = "d66" if "d66" in phone["detail"] else "d6"
    shown = re.findall(r"(\d/\d) on (\d+)(?:-\u2060(\d+))?", phone["detail"])
    assert len(shown) > 1
    for move, low, high in shown:
        chance = (DICE[dice].index(high or low) - DICE[dice].index(low) + 1) / len(DICE[dice])
        assert played.pop(move, 0) == pytest.approx(60 * chance, abs=12)  # three standard errors
    assert not played
    phone.tap("Card")
    assert phone["source"].startswith("Best play")
    assert phone.page.locator("#card li.now").count() == 0
    phone.tap("By the card")
    assert phone["source"].startswith("Card line 1")
    assert phone.page.locator("#card li.now").count() == 1


def test_a_weakened_card_is_played_with_its_lapse(offline):
    phone = offline("masque", "louie", odds="60%", lines=2)
    assert phone["source"].startswith(("Card line", "The card"))
    assert re.search(r"6/0 on \S+, 0/4 on", phone["detail"])


def test_damaged_memory_starts_afresh_with_a_note(offline):
    phone = offline(*PAIR, lines=1)
    for spoil in ("kept.slice(0, 40)", "null", "kept.replace('left', 'l')", "'[7]'"):
        phone.set(f"{PAIR[0]}'s ST", 2)
        spoiling = f"() => {{ const kept = localStorage[STORE]; localStorage[STORE] = {spoil}; }}"
        phone.page.evaluate(spoiling)
        assert phone.load().pools == FRESH
        assert "damaged" in phone["note"]


def test_another_page_s_fight_is_not_taken_up(offline):
    offline(*PAIR, lines=1).set(f"{PAIR[0]}'s ST", 2)
    phone = offline(*PAIR, lines=1, rules={"attack-accuracy": 0})
    assert phone.pools == FRESH
    assert "another page" in phone["note"]
    assert phone.load()["note"] == ""


def test_a_page_that_is_open_twice_keeps_one_fight(offline, visit):
    first = offline(*PAIR, lines=1)
    second = visit(first.address, number=1)
    first.set(f"{PAIR[0]}'s ST", 2)
    second.page.wait_for_selector("#score >> text=ST 2/4")
    second.set(f"{PAIR[1]}'s ST", 3)
    assert first.load().pools == ["ST 2/4 HT 4/4", "ST 3/4 HT 4/4"]
    second.page.close()


def test_an_evening_keeps_each_fight_apart_and_prints_the_cards_alone(offline):
    Path("party.txt").write_text("easy 8 st 3 ht 3\neasy 9 st 4 ht 4\n")
    phone = offline("hard 6 st 3 ht 3", "hard 7 st 2 ht 2", "--vs", "party.txt", lines=1)
    phone.set("hard 6 st 3 ht 3's ST", 1)
    phone.page.select_option("#foe", index=1)
    assert phone.wait().pools == ["ST 3/3 HT 3/3", "ST 4/4 HT 4/4"]
    phone.set("easy 9 st 4 ht 4's HT", 2)
    assert phone.load().pools == ["ST 3/3 HT 3/3", "ST 4/4 HT 2/4"]
    phone.page.select_option("#foe", index=0)
    assert phone.wait().pools == ["ST 1/3 HT 3/3", "ST 3/3 HT 3/3"]
    phone.page.emulate_media(media="print")
    assert not phone.page.is_visible("#table")
    assert phone.page.locator(".sheet:visible").count() == 4
    # Paper that is 4 inches wide, or even narrower, has the card laid out anew and not shrunk.
    width, size = phone.page.evaluate("""() => [
        document.documentElement.scrollWidth,
        parseFloat(getComputedStyle(document.querySelector(".sheet li")).fontSize),
    ]""")
    assert width <= 4 * 96
    assert size * 72 / 96 >= 6.99


def test_a_fight_with_no_room_for_best_play_is_played_by_its_card(visit, sizeup):
    setup = Setup.of({"rules": {"attack-accuracy": 0, "bank": "next-turn"}}, CardOptions)
    wishes = read_wishes(setup, 1, None, None, False, False)
    _, (playable,) = write_cards(setup, "easy 9", "easy 8", (), wishes, lambda _, kept, among: kept)
    packed = pack_fight(*playable, by_card=False, temperament=None, among=1, room=0)
    sheets = Markup('<div id="sheets"><p class="sheet"></p><p class="sheet"></p></div>')
    whole, cramped = (
        offline_page("", [packed, None], sheets, ["npc"], ["small", "large"], room)
        for room in (10**6, 0)
    )
    assert len(cramped) < len(whole)
    Path("card.html").write_text(cramped, "utf-8")
    phone = visit(Path("card.html").resolve().as_uri())
    assert phone["source"].startswith("Best play")
    phone.set("easy 9's HT", 1)
    phone.set("easy 9's ST", 1)
    assert phone["source"].startswith("Card line 1")
    assert "no room for best play" in phone["detail"]
    phone.page.select_option("#foe", index=1)
    assert "sizeup serve" in phone.wait()["note"]

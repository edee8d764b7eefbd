"""The page's controls, its memory and its print, in a real browser at the size of a phone."""

import re
from pathlib import Path

from payoffs.files.log import read_log

PAIR = '"hard 8 st 4 ht 4" "easy 12 st 4 ht 4"'
MIXED = '"hard 13 st 6 ht 6" "easy 16 st 6 ht 6" --rule attack-accuracy=0'
DUEL = '"skill 2" "skill 1" --contest traveller --rule rounds=2 --rule actions=1 --lines 2'
SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll(".sheet *")]
    .filter((each) => each.checkVisibility())
    .map((each) => parseFloat(getComputedStyle(each).fontSize) * 0.75))"""


def sheets(phone, **paper):
    return len(re.findall(rb"/Type /Page\b", phone.page.pdf(**paper)))


def test_it_reads_cold_and_shows_the_arithmetic(opened):
    phone = opened("masque louie --lines 1")
    assert "4/2 is 4 points on attack" in phone["welcome"]
    assert "two d6s" in phone["more-tab"]
    assert phone["score"].count("drops at 19") == 2
    small = """() => [...document.querySelectorAll("#table :is(button, input)")]
        .filter((key) => key.checkVisibility()).map((key) => key.getBoundingClientRect())
        .filter((box) => box.width < 44 || box.height < 44 || box.bottom > innerHeight).length"""
    assert phone.page.evaluate(small) == 0
    phone.page.get_by_role("button", name="0/4 Combat Cringe").tap()
    assert phone.page.evaluate(small) == 0
    assert phone["terms"].startswith("Modifier +2, needs 15 or less")
    phone.total(9)
    phone.tap("Miss")
    assert "needed 15 or less, rolled 9 \u2192 hit" in phone["story"]
    assert "Hong Kong Louie's damage: 0 + 6 = 6" in phone["story"]
    phone.tap("Card")
    assert "Down: The Plaid Masque's damage" in phone["chart"]
    paper = "getComputedStyle(document.body).backgroundColor"
    light = phone.page.evaluate(paper)
    phone.page.emulate_media(color_scheme="dark")
    assert phone.page.evaluate(paper) != light


def test_the_keyboard_plays_a_turn_and_mistakes_are_named(opened):
    phone = opened('"hard 8 st 4 ht 4" "louie st 4 ht 4" --lines 1')

    def enter(text):
        phone.page.keyboard.type(f"{text}\n")

    enter("9/9")
    assert 'cannot play "9/9"' in phone["note"]
    enter("cringe")
    for wrong, why in (("7 19", "from 3 to 18"), ("7 7 7", "more rolls"), ("x", 'not "x"')):
        enter(wrong)
        assert why in phone["note"]
    attack = int(phone["play"][0])
    enter("4 miss")
    assert phone.gauges == {"damage": 0, "foe_damage": max(1, attack), "sees": 0}
    phone.page.keyboard.press("Control+z")
    assert phone.gauges["foe_damage"] == 0
    phone.page.get_by_role("button", name="Card").press("Enter")
    enter("cringe")
    phone.page.evaluate("document.activeElement.blur()")
    enter("")
    assert "rolled" in phone["story"]
    phone.tap("Undo")
    phone.page.get_by_role("button", name="0/4").press("Enter")
    assert phone.page.evaluate("document.activeElement.id") == "roll"


def test_the_look_lasts_one_turn_and_the_gm_may_overrule(opened, sizeup):
    phone = opened(PAIR)
    phone.tap("Change", "0/0")
    assert phone["source"].startswith("Your choice")
    phone.tap("3/0", "Miss", "Miss")
    assert (phone.gauges["sees"], phone["play"]) == (1, "Wait for the maneuver")
    phone.tap("2/1")
    assert phone["play"] == sizeup.json(f"counter {PAIR} 2/1")["replies"][0]["reply"]
    phone.tap("Change", "4/0", "Miss", "Miss")
    assert phone.gauges["sees"] == 0


def test_a_gauge_never_moves_another_unasked(opened):
    phone = opened('"hard 4 st 3" "easy 8 st 3" --rule bank=next-turn --lines 1')
    before = phone.gauges
    phone.tap("Correct")
    phone.page.get_by_label("hard 4 st 3's bank: more").tap()
    assert phone.gauges == before | {"bank": 1}
    assert phone["play"] == "Settle the gauges first"
    phone.tap("Who sees: hard 4")
    assert phone.gauges == before | {"bank": 1, "sees": 1}
    phone.set(sees=2)
    phone.tap("Fight")
    assert "not made" in phone["note"]
    assert phone.gauges == before | {"bank": 1, "sees": 1}


def test_a_duel_asks_for_the_coin_and_has_the_prone_stand_up(opened):
    phone = opened(DUEL)
    assert phone["play"] == "Toss the coin"
    phone.tap("skill 2 leads")
    before = phone.gauges
    phone.set(prone=1)
    assert phone.gauges == before | {"prone": 1}
    assert phone["play"] == "Stand Up"
    phone.tap("Fight", "Success")
    assert phone.gauges["prone"] == 0
    phone.tap("Basic Punch", "Miss")
    assert (phone["play"], phone.gauges["round"]) == ("Toss the coin", 2)


def test_corrections_end_fights_are_undone_and_are_logged(opened):
    phone = opened(f"{PAIR} --damage 1")
    phone.set(damage=2, foe_damage=3)
    assert phone["note"] == ""
    phone.tap("Fight", "3/0", "Miss", "Hit", "3/0", "Card")
    before = phone.gauges
    phone.page.locator("#chart td").last.tap()
    assert phone.gauges == before | {"damage": 6, "foe_damage": 6}
    assert "damage: 3 + 3 = 6. This turn starts again. Undo" in phone["note"]
    phone.tap("Undo", "More", "Start over")
    assert phone.gauges["damage"] == 1
    phone.tap("Undo")
    assert read_log(phone.save()).history.state == phone.gauges == before
    phone.set(foe_damage=7)
    assert phone["play"] == "hard 8 st 4 ht 4 wins"
    assert read_log(phone.save()).history.ending.result == "win"
    phone.set(foe_damage=6)
    log = phone.save()
    assert read_log(log).history.state == phone.gauges == before | {"foe_damage": 6}


def test_a_gauge_that_drops_one_wave_brings_on_the_next(opened):
    phone = opened('"hard 8 st 4 ht 4" "easy 8 st 2 ht 2 then easy 8 st 3 ht 3"')
    phone.set(damage=2, foe_damage=3)
    assert phone.gauges == {"damage": 2, "foe_damage": 0, "foe_wave": 2, "sees": 0}
    assert "drops at 5" in phone["score"]
    assert "Foe's wave: 1 \u2192 2" in phone["note"]


def test_a_brawl_names_a_move_once_and_maps_who_still_stands(opened):
    phone = opened('"2x easy 4 st 2 ht 2" "louie st 2 ht 3" --lines 4')
    assert phone.page.inner_text('#keys [value="4/0 at 1"] small') == "Flailing Windmill"
    phone.slip("4/0 at 1")
    assert phone["story"].endswith("Louie: 4/0 Flailing Windmill at 1")
    phone.tap("Miss", "Miss", "Hit", "Card")
    assert "Down: easy 4 st 2 ht 2 #2's damage" in phone["chart"]
    assert phone.page.locator("#chart td").count() == 3 * 4


def test_there_is_one_answer_and_its_source_is_named(opened):
    phone = opened(f"{MIXED} --lines 1")
    phone.tap("Card")
    assert phone.page.locator("#chart td").count() == 11 * 11
    phone.page.locator("#chart td", has_text=re.compile("^[a-z]$")).first.tap()
    assert phone["source"].startswith("Best play")
    assert phone.page.locator("#card li.now").count() == 0
    assert phone.page.is_visible("#simpler")
    throws = phone.page.evaluate(
        """() => Array.from({length: 200}, () => {
            view.fight.record.entries[0] = freshStart();
            change({tab: "fight"});
            return ["play", "detail"].map((id) => part(id).textContent);
        })"""
    )
    for move, told in throws:
        face, ranges = int(told.split()[1]), re.findall(r"(\d/\d) on (\d+)(?:-(\d+))?", told)
        assert [m for m, low, high in ranges if int(low) <= face <= int(high or low)] == [move]
    assert {move for move, _ in throws} == {move for move, *_ in ranges}
    phone.tap("Card", "By the card")
    assert phone["source"].startswith("Card line 1")
    assert phone.page.locator("#card li.now").count() == 1


def test_a_weakened_card_is_played_with_its_lapse(opened):
    phone = opened("masque louie --odds 60% --lines 2")
    assert phone["source"].startswith("Card line 2")
    assert ("no lapse" in phone["detail"]) == phone["play"].startswith("6/0")
    assert "0/4" in phone["detail"]


def test_damaged_memory_starts_afresh_with_a_note(opened):
    phone = opened(f"{PAIR} --lines 1")
    for spoil in ("kept.slice(0, 40)", "null", "kept.replace(/board\\D+/, '$&1')", "'[7]'"):
        phone.set(damage=2)
        phone.page.evaluate(
            f"() => {{ const kept = localStorage[STORE]; localStorage[STORE] = {spoil}; }}"
        )
        assert phone.load().gauges["damage"] == 0
        assert "damaged" in phone["note"]


def test_another_pages_fight_is_not_taken_up(opened, sizeup):
    phone = opened(f"{PAIR} --lines 1")
    phone.set(damage=2)
    sizeup.text(f"card {PAIR} --rule attack-accuracy=0 -o card.html")
    assert phone.load().gauges["damage"] == 0
    assert "another page" in phone["note"]
    assert phone.load()["note"] == ""


def test_a_page_that_is_open_twice_keeps_one_fight(opened):
    first, second = opened(f"{PAIR} --lines 1"), opened(number=1)
    first.set(damage=2)
    second.page.wait_for_function("part('gauge-damage').value === '2'")
    second.set(foe_damage=1)
    assert first.load().gauges == {"damage": 2, "foe_damage": 1, "sees": 0}
    second.page.close()


def test_an_evening_keeps_each_fight_apart_and_prints_a_card_for_each(opened):
    Path("party.txt").write_text("easy 8 st 3 ht 3\neasy 9 st 4 ht 4\n")
    phone = opened('"hard 6 st 3 ht 3" "hard 7 st 2 ht 2" --vs party.txt --lines 1')
    phone.set(damage=2)
    phone.page.select_option("#foe", index=1)
    phone.page.wait_for_selector("#score >> text=drops at 7")
    assert phone.gauges["damage"] == 0
    phone.set(foe_damage=6)
    assert phone.load().gauges["foe_damage"] == 6
    phone.page.select_option("#foe", index=0)
    phone.page.wait_for_selector("#score >> text=easy 8")
    assert phone.gauges == {"damage": 2, "foe_damage": 0, "sees": 0}
    assert sheets(phone, width="6in", height="4in") == 4
    assert sheets(phone, format="Letter") == sheets(phone, format="A4") == 2


def test_a_card_with_its_map_is_one_sheet_in_readable_type(opened):
    phone = opened("masque louie --rule attack-accuracy=0")
    assert sheets(phone, width="6in", height="4in") == 1
    phone.page.emulate_media(media="print")
    assert phone.page.is_visible(".sheet .map")
    assert not phone.page.is_visible("#table")
    assert phone.page.evaluate(SMALLEST_TYPE) >= 6.999
    assert re.search(r"d6+: 6/0 Full Resurfacing on", phone.page.inner_text(".sheet"))
    phone.page.emulate_media(media="screen")
    broken = """() => Array.from({length: 150}, (_, less) => {
        part("detail").style.width = `${250 - less}px`;
        const texts = document.createTreeWalker(part("detail"), NodeFilter.SHOW_TEXT);
        while (texts.nextNode() && !texts.currentNode.data.includes("11-54"));
        const [range, at] = [new Range(), texts.currentNode.data.indexOf("11-54")];
        range.setStart(texts.currentNode, at);
        range.setEnd(texts.currentNode, at + 5);
        return range.getClientRects().length;
    })"""
    assert set(phone.page.evaluate(broken)) == {1}


def test_names_with_markup_stay_text(opened):
    name = "</script><script>alert(1)</script> <b>| =1+1 Zo\u00eb"
    Path("sizeup.toml").write_text(
        f'[styles.odd]\ndifficulty = "hard"\nmaneuvers = {{ "{name}" = "4/0" }}\n'
        f'[fighters.x]\nname = "{name}"\nlike = "odd 8 st 3 ht 3"\n',
        "utf-8",
    )
    phone = opened('x --vs x "easy 4 st 2" --lines 1')
    phone.tap("Change", "4/0", "4/0", "Hit", "Miss")
    for part in ("npc", "score", "story", "keys", "sheets"):
        assert name in phone[part]
    assert phone.page.locator("script").count() == 1
    assert read_log(phone.save()).history.referee.fighters[0].title == name

"""The HTML card, in a real browser at the size of a phone."""

import re
from pathlib import Path

import pytest

from solver.advice.cards import atlas

FIGHT = '"hard 13" "easy 16" --rule attack-accuracy=0'
DUEL = '"skill 2" "skill 2" --contest traveller --rule rounds=1'


@pytest.fixture
def opened(browser, sizeup):
    """Opens a card offline, and fails the test on any script error, dialog or fetch."""
    phone = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
    context, troubles = browser.new_context(offline=True, **phone), []

    def open_card(options):
        sizeup.text(f"card {options} --format html -o card.html")
        page, address = context.new_page(), Path("card.html").resolve().as_uri()
        page.on("pageerror", troubles.append)
        page.on("dialog", lambda dialog: (troubles.append(dialog), dialog.dismiss()))
        page.on("request", lambda request: request.url == address or troubles.append(request))
        page.goto(address)
        page.wait_for_selector("#table:visible")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        return page

    yield open_card
    context.close()
    assert troubles == []


def shown_moves(page):
    return set(re.findall(r"\d+/\d+", page.inner_text("#play")))


def slip(page, name):
    page.locator("#slips").get_by_role("button", name=name, exact=True).tap()


def test_tapped_wounds_give_the_advice_and_slips_their_counters(opened, sizeup):
    page = opened(f"{FIGHT} --lines 2")
    page.select_option("#gauge-damage", "11")
    page.get_by_label("NPC's damage: more").tap()
    for foe_damage in (14, 7, 3):
        page.select_option("#gauge-foe_damage", str(foe_damage))
        where = f"{FIGHT} --damage 12 --foe-damage {foe_damage}"
        mix = sizeup.json(f"advise {where}")["you"]["mix"]
        assert shown_moves(page) == {share["maneuver"] for share in mix if share["chance"] > 0.02}
    page.tap("summary")
    replies = {r["seen"]: r["reply"] for r in sizeup.json(f"counter {where}")["replies"]}
    assert len(set(replies.values())) > 1
    for seen in {reply: seen for seen, reply in replies.items()}.values():
        slip(page, seen)
        assert shown_moves(page) == {replies[seen]}


def test_rolls_follow_the_printed_ranges(opened):
    page = opened(f"{FIGHT} --lines 3")
    page.locator("#map td", has_text=re.compile("^[a-z]$")).first.tap()
    ranges = re.findall(r"(\d/\d) on (\d+)(?:-(\d+))?", page.inner_text("#detail"))
    rolls = page.evaluate(
        """Array.from({length: 1500}, () => {
            document.getElementById("roll").click();
            return ["play", "detail"].map((id) => document.getElementById(id).textContent);
        })"""
    )
    for move, told in rolls:
        face = int(re.search(r"\d+", told)[0])
        assert [m for m, low, high in ranges if int(low) <= face <= int(high or low)] == [move]
    assert {move for move, _ in rolls} == {move for move, *_ in ranges}


def test_the_map_shows_the_best_maneuver_over_the_wounds(opened):
    page = opened(f"{FIGHT} --lines 1")
    assert page.locator("#map td").count() == 19 * 19
    page.locator("#map tr").nth(1 + 12).locator("td").nth(14).tap()
    assert [page.input_value(f"#gauge-{key}") for key in ("damage", "foe_damage")] == ["12", "14"]
    entry = page.inner_text("#map td.now").upper() + page.inner_text("#play").split(" or ")[0]
    assert entry in page.locator("#key li").all_text_contents()


def test_a_weakened_card_is_played_with_its_lapse(opened):
    page = opened("masque louie --odds 60%")
    assert page.inner_text("#source") == "Card, line 2"
    assert page.locator("#card li.now").get_attribute("value") == "2"
    assert page.inner_text("#detail").startswith("Lapse")
    page.tap("#roll")
    assert ("a lapse" in page.inner_text("#detail")) == (shown_moves(page) != {"6/0"})


def test_a_duel_opens_on_a_blow_and_answers_one_with_a_defence(opened, sizeup):
    page = opened(DUEL)
    assert page.inner_text("#source") == "Best blow"
    page.tap("summary")
    slip(page, "Haymaker")
    where = " ".join(
        f"--{key} {page.locator(f'#gauge-{key} :checked').inner_text().replace('NPC', 'you')}"
        for key in ("attacker", "leader", "action")
    )
    replies = {r["seen"]: r["reply"] for r in sizeup.json(f"counter {DUEL} {where}")["replies"]}
    assert page.inner_text("#play") == replies["Haymaker"]


def test_a_large_contest_falls_back_on_the_card(opened, monkeypatch):
    monkeypatch.setattr(atlas, "_MOST_ENTRIES", 200)
    page = opened("masque louie")
    assert page.inner_text("#source") == "Best maneuver"
    page.select_option("#gauge-damage", "18")
    assert page.inner_text("#source") == "Card, line 1"
    assert "follow the card" in page.inner_text("#caption")


def test_it_prints_as_one_index_card(opened):
    page = opened(FIGHT)
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 1
    page.emulate_media(media="print")
    card = page.locator("main").bounding_box()
    assert (card["width"], card["height"]) == (6 * 96, 4 * 96)
    assert page.is_visible("#map")
    assert not page.is_visible("#gauges")


def test_hostile_names_stay_text(opened):
    name = "</script><script>alert(1)</script> | =1+1 Zo\u00eb"
    Path("sizeup.toml").write_text(
        f'[styles.odd]\ndifficulty = "hard"\nmaneuvers = {{ "{name}" = "6/0" }}\n'
        f'[fighters.x]\nname = "{name}"\nlike = "odd 13"\n',
        "utf-8",
    )
    page = opened("x louie")
    assert page.inner_text("h1").startswith(name)
    assert page.inner_text("#play") == f"6/0 {name}"
    assert page.locator("script").count() == 1

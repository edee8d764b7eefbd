import csv
import io
import re
from pathlib import Path

import pytest

# The arts' duels are quick at a low DX, and no styles need be shown where a fighter has one.
SMALL = '"normjitsu 12 st 5 ht 5" "easy 13 st 5 ht 5"'
LOW_DX = "--dx 1"


def test_the_verdict_leads_and_it_fits_a_screen(sizeup):
    lines = sizeup.text("audit").splitlines()
    assert lines[0].startswith("Choices hardly matter")
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert "For a better game, try --preset repaired." in lines
    assert "Standard fighters: easy 12 v easy 13" in "\n".join(lines)


def test_a_close_up_fits_a_screen_too(sizeup):
    line = "audit 'louie st 6 ht 6' 'goldstein st 6 ht 6' --rule bank=next-turn"
    line += f" {LOW_DX}"
    assert len(sizeup.text(line).splitlines()) <= 24
    assert "Hard art's score" in sizeup.text(f"audit {SMALL} --all")


def test_the_standard_matches_are_close_and_the_hard_art_wins(sizeup):
    found = sizeup.json("audit")
    assert found["faults"] == ["choices", "draws", "arts"]
    assert found["sizing_up_worth"] < 1e-4
    assert [0.35 < match["score"] < 0.65 for match in found["matches"]] == [True] * 6
    assert found["arts"]["hard"] > 0.9 > 0.1 > found["arts"]["easy"]
    duel = next(d for d in found["duels"] if (d["points"], d["foe"]) == (8, "hard 13"))
    assert duel["you"] == "easy 15"
    assert duel["score"] == pytest.approx(sizeup.json('advise "easy 15" "hard 13"')["score"])


def test_the_shipped_repair_makes_choices_matter(sizeup):
    found = sizeup.json(
        f"audit 'normjitsu 16 st 7 ht 7' 'average 14 st 7 ht 7' --preset repaired {LOW_DX}"
    )
    assert found["try_preset"] != "repaired"
    assert not {"choices", "drags"} & set(found["faults"])
    assert found["sizing_up_worth"] > 0.1


@pytest.mark.parametrize("contest", ["boxing", "pursuit", "tug", "race"])
def test_every_tactical_contest_is_audited(sizeup, contest):
    rules = f"--contest {contest} --rule turns=3"
    (match,) = sizeup.json(f"audit {SMALL} {rules} {LOW_DX}")["matches"]
    assert match["score"] == pytest.approx(sizeup.json(f"advise {SMALL} {rules}")["score"])
    text = sizeup.text(f"audit {SMALL} {rules} {LOW_DX} --all")
    assert text.endswith(f"contest={contest}, turns=3\n")


def test_wounds_kept_apart_have_a_last_blow(sizeup):
    close = sizeup.json('audit "normjitsu 12 st 3 ht 2" --rule ht-only=1 --dx 1')["close_up"]
    assert close["you"]["last_blow"] == close["foe"]["last_blow"]


def test_a_column_is_the_audit_of_its_rules(sizeup):
    found = sizeup.json(f'audit {SMALL} --compare "Defence_Weight=2, draw=0,25"')
    alone = sizeup.json(f"audit {SMALL} --rule defense-weight=2 --rule draw=0.25")
    (column,) = found["compare"]
    assert column.pop("changes") == {"defense-weight": "2", "draw": "0,25"}
    assert column == {key: alone[key] for key in column}


def test_an_uneven_match_is_not_held_against_the_rules(sizeup):
    line = f"audit 'zamboni 12 st 3 ht 3' 'easy 8 st 2 ht 2' --preset repaired {LOW_DX}"
    verdict = sizeup.text(line).split("\n\n")[0]
    assert verdict.startswith("Choices hardly matter")
    assert "such unequal fighters: try --standard" in verdict


@pytest.mark.parametrize("option", ["--compare min-damage=2", "--suggest"])
def test_the_preset_is_named_whatever_else_was_asked(sizeup, option):
    line = f"audit 'normjitsu 12 st 3 ht 3' 'easy 13 st 3 ht 3' {LOW_DX} {option}"
    assert "--preset repaired" in " ".join(sizeup.text(line).split())


def test_a_preset_can_be_a_column(sizeup):
    (column,) = sizeup.json(f"audit {SMALL} {LOW_DX} --compare preset=repaired")["compare"]
    assert column["changes"] == {"bank": "next-turn", "defense-absorbs": "1"}
    assert column["sound"]


def test_rules_that_could_stall_are_measured(sizeup):
    found = sizeup.json(f"audit {SMALL} --rule min-damage=0 --dx 5")
    score = sizeup.json(f"advise {SMALL} --rule min-damage=0")["score"]
    assert found["matches"][0]["score"] == pytest.approx(score)
    assert len(found["arts"]) == 3


def test_a_stand_off_is_a_finding(sizeup):
    line = "audit 'easy 8 st 2 ht 2 armor 5' --dx 3 --compare min-damage=0"
    assert "it can stall for ever" in " ".join(sizeup.text(line).split())
    rows = list(csv.DictReader(io.StringIO(sizeup.text(f"{line} --format csv"))))
    assert ["stalls" in row["faults"] for row in rows] == [False, True]


def test_each_side_has_his_own_worth_of_sizing_up(sizeup):
    one, other, rule = (
        '"zamboni 9 st 5 ht 5"',
        '"easy 15 st 6 ht 6"',
        "--rule bank=next-turn --dx 1",
    )
    (match,) = sizeup.json(f"audit {one} {other} {rule}")["matches"]
    (swapped,) = sizeup.json(f"audit {other} {one} {rule}")["matches"]
    yours, his = (match[side]["sizing_up_worth"] for side in ("you", "foe"))
    assert abs(yours - his) > 0.001
    assert match["sizing_up_worth"] == pytest.approx((yours + his) / 2)
    assert swapped["foe"]["sizing_up_worth"] == pytest.approx(yours, abs=1e-8)


def test_suggest_ranks_the_smallest_sound_changes_and_names_the_preset(sizeup):
    found = sizeup.json('audit "easy 11 st 4 ht 4" "easy 10 st 4 ht 4" --suggest --dx 1')["suggest"]
    sizes = [len(repair["changes"]) for repair in found["repairs"]]
    assert sizes == sorted(sizes)
    (preset,) = (repair for repair in found["repairs"] if repair["preset"])
    assert preset["changes"] == {"bank": "next-turn", "defense-absorbs": "1"}
    for repair in found["repairs"]:
        assert repair["one_maneuver_loss"] >= 0.05
        assert repair["real_choice"] >= 0.25
        assert repair["turns"] <= 15


def test_sound_rules_are_not_searched(sizeup):
    line = f"audit {SMALL} --rule bank=next-turn --rule defense-absorbs=1 --dx 1 --suggest"
    assert "need no repair" in sizeup.text(line)


def test_whose_fighters_are_used(sizeup):
    fighters = "".join(f'f{skill} = "normjitsu {skill} st 2 ht 2"\n' for skill in range(9, 15))
    Path("sizeup.toml").write_text(f"[fighters]\n{fighters}")
    found = sizeup.json(f"audit {LOW_DX}")
    assert (found["source"], len(found["matches"])) == ("campaign", 10)
    assert ("f9", "f14") not in [(m["you"]["name"], m["foe"]["name"]) for m in found["matches"]]
    assert "the 10 closest of 15 pairings" in sizeup.text("price extra-damage=1")
    assert sizeup.json(f"audit --standard {LOW_DX} --rule turns=1")["source"] == "standard"
    assert [fighter["name"] for fighter in sizeup.json("audit f9 --dx 1")["fighters"]] == ["f9"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--compare bank", "--compare takes KEY=VALUE"),
        ("--compare bnk=off", "Did you mean 'bank'?"),
        ("--compare goal=3", "does not apply to the fight"),
        ("--compare bank=any-time,sizing-up=off", "contradicts"),
        ("--compare preset=repared", "Did you mean 'repaired'?"),
        ("--compare preset=written", "would change none"),
        ("masque --standard", "not both"),
        ("--role pursuer", "only to a pursuit"),
        ("--compare bank=any-time,ht-only=3", "too large"),
    ],
)
def test_mistakes(sizeup, line, said):
    assert said in sizeup.error(f"audit {line}")


@pytest.fixture
def page(sizeup):
    Path("sizeup.toml").write_text('[fighters]\n"<script>x()</script>" = "louie st 5 ht 5"\n')
    sizeup.text(f"audit --compare attack-accuracy=0 --compare min-damage=2 {LOW_DX} -o a.html")
    return Path("a.html").resolve()


def test_the_page_stands_alone_and_escapes_names(page):
    html = page.read_text()
    assert "&lt;script&gt;x()" in html
    assert not re.search(r"<script|<link|src=|href=|url\(", html)


def test_the_page_fits_a_phone(page, browser):
    tab = browser.new_page(viewport={"width": 360, "height": 700})
    tab.goto(page.as_uri())
    assert tab.inner_text("h1") == "Choices matter, without dragging, under A."
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    edges = tab.locator("td, li").evaluate_all(
        "cells => cells.filter(cell => cell.innerText).map(c => c.getBoundingClientRect().right)"
    )
    assert len(edges) > 50
    assert max(edges) <= 360
    assert "2/2 Slap and Duck" in tab.inner_text("body")
    broken = """[...document.querySelectorAll("td")].map((cell) => cell.firstChild)
        .filter((text) => /^[<>]?[\\d.]+%$/.test(text?.data)).filter((text) => {
            const range = new Range();
            range.selectNode(text);
            return range.getClientRects().length > 1;
        }).map((text) => text.data)"""
    assert tab.evaluate(broken) == []

"""`card NPC... --vs FOE...`, and cards for sides."""

import re
from pathlib import Path

import pytest

import sizeup as door
from cli.table import card_page

NPCS, FOES = ["hard 6 st 3 ht 3", "hard 8 st 2 ht 2"], ["easy 8 st 3 ht 3", "easy 12 st 2 ht 2"]


def test_each_pair_gets_the_card_that_it_would_alone(sizeup):
    evening = sizeup.json(["card", *NPCS, "--vs", *FOES, "--lines", 2])
    assert (evening["npcs"], evening["foes"]) == (NPCS, FOES)
    assert evening["cards"] == [door.card(n, f, lines=2).to_dict() for n in NPCS for f in FOES]
    assert evening == door.card(NPCS, vs=FOES, lines=2).to_dict()
    text = sizeup.text(["card", *NPCS, "--vs", *FOES, "--lines", 1])
    assert len(re.findall("^1\\. ", text, re.MULTILINE)) == 4


def test_a_bad_file_is_skipped_and_named(sizeup):
    Path("party.txt").write_text(f"{FOES[0]}\nnobody at all\n")
    evening = sizeup.json(["card", NPCS[0], "--vs", "party.txt", "--lines", 1])
    assert evening["foes"] == FOES[:1]
    assert [skipped["file"] for skipped in evening["skipped"]] == ["party.txt, line 2"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("masque", "FOE"),
        ("masque anvil louie", "--vs"),
        ("masque louie --recursive", "--vs"),
        ("masque --vs louie lewie", "lewie"),
        ("masque --vs '6x louie'", "too large"),
        (f"{'masque ' * 15} --vs {'louie ' * 15}", "225 cards"),
    ],
)
def test_mistakes_are_named(sizeup, line, cause):
    assert cause in sizeup.error(f"card {line}")


@pytest.mark.parametrize(
    "pair",
    [
        ("easy 8 st 2 ht 2 then hard 10 st 2 ht 2", "easy 12 st 5 ht 5"),
        ("2x easy 8 st 2 ht 2", "hard 6 st 3 ht 3"),
        ("hard 6 st 4 ht 4", "2x easy 8 st 2 ht 1 then easy 8 st 2 ht 2"),
    ],
)
def test_a_card_for_a_side_comes_near_perfect_play(pair):
    card = door.card(*pair)
    assert card.score == pytest.approx(door.advise(*pair).score)
    assert card.score - 0.02 < card.guaranteed <= card.score + 1e-9


def test_a_condition_that_takes_moves_away_does_not_cripple_the_card(sizeup):
    Path("sizeup.toml").write_text(
        "[effects.stun]\ncost = 1\nstagger = 2\n[effects.gouge]\ncost = 1\ndaze = 4\nlasts = 2\n"
    )
    card = door.card("hard 10 st 4 ht 4", "average 14 st 5 ht 4")
    assert card.guaranteed > card.score - 0.01


def test_best_play_gives_way_only_where_that_makes_room(monkeypatch):
    rules = {"bank": "next-turn"}, {"attack-accuracy": 0}
    banked, plain = (door.card("hard 8", "easy 12", lines=1, rules=own) for own in rules)
    whole = len(card_page.card_page(banked)), len(card_page.card_page(plain))
    monkeypatch.setattr(card_page, "_ROOM", 1)
    assert len(card_page.card_page(banked)) < whole[0]
    assert len(card_page.card_page(plain)) <= whole[1]


def test_six_npcs_against_four_heroes_fit_in_two_megabytes(sizeup):
    """A page is its script and then each fight, so one fight tells the size of many."""
    page = sizeup.text("card masque louie --lines 2 --format html")
    tables = len(re.search("^const DATA = .*", page, re.MULTILINE)[0])
    sheet = len(re.search("<article.*</article>", page, re.DOTALL)[0])
    assert len(page) + 23 * (tables + sheet) < 2_000_000
    assert not re.search(r"https?:|src=|@import", page)

"""`card NPC... --vs FOE...`, and cards for waves."""

import re
from pathlib import Path

import pytest

import sizeup as door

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
        ("masque --vs 'hard 30 st 90 ht 90' --rule bank=any-time --rule turns=200", "too large"),
        (f"{'masque ' * 15} --vs {'louie ' * 15}", "225 cards"),
    ],
)
def test_mistakes_are_named(sizeup, line, cause):
    assert cause in sizeup.error(f"card {line}")


def test_a_card_for_waves_comes_near_perfect_play():
    pair = "easy 8 st 2 ht 2 then hard 10 st 2 ht 2", "easy 12 st 5 ht 5"
    card = door.card(*pair)
    assert card.score == pytest.approx(door.advise(*pair).score)
    assert card.score - 0.02 < card.guaranteed <= card.score + 1e-9


def test_a_condition_that_takes_moves_away_does_not_cripple_the_card(sizeup):
    Path("sizeup.toml").write_text(
        "[effects.stun]\ncost = 1\nstagger = 2\n[effects.gouge]\ncost = 1\ndaze = 4\nlasts = 2\n"
    )
    card = door.card("hard 10 st 4 ht 4", "average 14 st 5 ht 4")
    assert card.guaranteed > card.score - 0.01

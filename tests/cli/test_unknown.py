"""Advice against a foe who is one of several."""

import io
import json
import random
from pathlib import Path

import pytest

import sizeup as library
from solver.fights.unknown.checks import held_to
from solver.questions.setup import Setup

CASES = json.loads((Path(__file__).parents[1] / "data" / "sides-values.json").read_text())
YOU, FOES = "'hard 8 st 3 ht 3'", "'easy 9 st 3 ht 2 or average 10 st 3 ht 3 or hard 10 st 2 ht 3'"
STUN = "[effects.stun]\ncost = 1\nstagger = 1\n[effects.thorn]\ncost = 1\nriposte = 1\n"


@pytest.mark.parametrize("case", CASES["unknown"], ids=lambda case: case["args"][2])
def test_the_reference_values_hold(sizeup, case):
    found = sizeup.json(case["args"])
    assert found["score"] <= found["ceiling"] <= found["if_told"]
    if "value" in case:
        assert case["value"] - 0.01 <= found["score"] <= case["value"] + 1e-8
        assert found["ceiling"] >= case["value"] - 1e-8
        assert found["ceiling"] <= case["value"] + 0.001
    else:
        assert found["score"] >= case["plain_floor"] - 0.002
        assert found["if_told"] == pytest.approx(case["if_told"], abs=1e-6)


def test_the_figures_add_up(sizeup):
    found = sizeup.json(f"advise {YOU} '50% {FOES[1:]} --rule defense-absorbs=1")
    foes = found["foes"]
    assert [foe["chance"] for foe in foes] == [0.5, 0.25, 0.25]
    assert sum(foe["chance"] * foe["score"] for foe in foes) == pytest.approx(found["score"])
    assert found["win"] + found["draw"] / 2 == pytest.approx(found["score"], abs=1e-7)
    assert found["foe"]["name"] == foes[0]["fighter"] == "easy 9 st 3 ht 2"
    for foe in foes:
        known = sizeup.json(f"advise {YOU} '{foe['fighter']}' --rule defense-absorbs=1")
        assert foe["score"] <= foe["if_told"] == pytest.approx(known["score"])


@pytest.mark.parametrize("foe", ["easy 9 st 3 or easy 9 st 3", "easy 9-9 st 3", "100% easy 9 st 3"])
def test_one_candidate_gives_the_known_answer(sizeup, foe):
    known, found = (sizeup.json(f"advise {YOU} '{text}'") for text in ("easy 9 st 3", foe))
    assert {key: found[key] for key in known} == known
    assert found["ceiling"] == found["if_told"] == known["score"]
    assert sizeup.text(f"advise {YOU} '{foe}'") == sizeup.text(f"advise {YOU} 'easy 9 st 3'")


@pytest.mark.parametrize(
    "options",
    [
        "--rule bank=next-turn",
        "--rule bank=any-time --rule bank-cap=1 --sees you",
        "--rule ht-only=1 --rule attack-accuracy=0",
        "--rule under-three=miss --rule defense-weight=3 --rule turns=3",
        "--campaign stun.toml --sees foe",
        "--contest boxing --rule turns=3 --foe-damage 0-1",
        "--contest race --rule goal=4 --rule turns=3",
    ],
)
def test_the_guarantee_holds_under_other_rules(sizeup, options):
    Path("stun.toml").write_text(STUN)
    foes = "'easy 9-10 st 1 ht 3 or easy 9 st 2 ht 3 or average 9 st 2 ht 2 armor 1 weapon 1'"
    found = sizeup.json(f"verify 'hard 7 st 2 ht 3' {foes} {options} --fights 400")
    assert found["passed"]
    assert found["exploitability"] < 1e-8


def test_a_wrong_guarantee_is_found_out():
    fight = Setup(rules={"attack-accuracy": 0}).fight(YOU[1:-1], "easy 9 st 2-4 ht 3")
    play = fight.strategy(fight.start)
    honest = held_to(play)
    play.bounds.plan.values[:] += 0.1
    assert held_to(play) == pytest.approx(honest)
    play.bounds.plan.play.rows[:] = len(play.rows) - 1
    assert (held_to(play) < honest - 0.01).any()


@pytest.mark.parametrize("seed", range(3))
def test_knowing_more_never_hurts(seed):
    """Told which of two groups he is in, YOU can do no worse than the whole is sure of."""
    rng = random.Random(seed)
    foes = [f"average {rng.randint(8, 11)} st {st} ht 2" for st in (1, 2, 3, 4)]
    whole, *halves = (
        library.advise("average 10 st 3 ht 2", group, rules={"defense-absorbs": 1, "turns": 4})
        for group in (foes, foes[::2], foes[1::2])
    )
    assert whole.score <= sum(half.ceiling for half in halves) / 2 + 1e-9
    assert whole.ceiling - whole.score < 0.01


def test_a_bound_is_not_called_exact_and_the_worst_candidate_is_named(sizeup):
    found, text = (ask(f"advise {YOU} {FOES}") for ask in (sizeup.json, sizeup.text))
    worst = min(found["foes"], key=lambda foe: foe["score"])
    assert (found["exact"], found["interval"]) == (False, [found["score"], found["ceiling"]])
    assert f"on average, and of {worst['score']:.1%} if he is {worst['name']}" in " ".join(
        text.split()
    )


def test_how_soon_it_is_over_adds_up_to_its_length(sizeup):
    found = sizeup.json(f"advise {YOU} {FOES} --rule turns=4 --rule attack-accuracy=0")
    over = [each["chance"] for each in found["over_by"]]
    assert (len(over), over[-1], over == sorted(over)) == (4, 1, True)
    assert 1 + sum(1 - chance for chance in over) == pytest.approx(found["turns"])
    assert 0 < over[1] < 1


def test_turns_rule_candidates_out(sizeup):
    line = f"advise {YOU} {FOES} --played '1/3 v 0/3: missed, took 1'"
    assert "His tactical level is 3 or more, so he is no easy art. 2 of 3 remain." in sizeup.text(
        line
    )
    found = sizeup.json(f"{line[:-1]}, he sees'")
    known = sizeup.json(f"advise {YOU} 'hard 10 st 2 ht 3' --damage 1 --sees foe")
    assert (len(found["foes"]), found["score"]) == (1, known["score"])


def test_he_is_weighed_by_his_dice_and_ruled_out_by_standing():
    turn = "3/1 v 0/2: hit 3, took 1"
    found = library.advise(
        "hard 8 st 3", "easy 9 st 1 ht 3 or easy 9 st 3 or easy 11 st 3", played=turn
    )
    assert [foe["chance"] for foe in found.foes] == pytest.approx([56 / 164, 108 / 164])


def test_in_boxing_both_blows_stand_for_their_difference(sizeup):
    line = f"advise {YOU} {FOES} --contest boxing --rule turns=2 --played '4/0 v 3/0: "
    assert sizeup.json(f"{line}hit 4, took 3'") == sizeup.json(f"{line}hit 1, he hit'")


def test_counter_explains_the_slip_that_was_seen(sizeup):
    for seen in ("", "1/1"):
        lines = (f"counter {YOU} 'easy {skill} st 3' {seen} --why" for skill in ("9", "9-9"))
        assert len(set(map(sizeup.text, lines))) == 1
    why = sizeup.json(f"counter {YOU} {FOES} 3/2 --why")["why"]
    assert why[1:] == ["Knowing more of him would gain you nothing against 3/2."]


def test_a_log_gives_the_turns(sizeup, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1/3\n0/3\n17 3\nquit\n"))
    sizeup.text(f"track {YOU} 'average 10 st 3 ht 3' --log a.json")
    found = sizeup.json(f"advise {YOU} {FOES} --played a.json")
    assert [foe["fighter"] for foe in found["foes"]] == ["average 10 st 3 ht 3"]
    assert found["position"]["damage"] == 1
    assert "another fighter's" in sizeup.error(f"advise 'hard 9' {FOES} --played a.json")
    assert "other rules" in sizeup.error(f"advise {YOU} {FOES} --played a.json --rule turns=9")


def test_counter_answers_every_slip_and_keeps_the_guarantee(sizeup):
    found, advice = (
        sizeup.json(f"counter {YOU} {FOES}"),
        sizeup.json(f"advise {YOU} {FOES} --sees you"),
    )
    assert (found["score"], len(found["replies"])) == (advice["score"], 21)
    shown = sizeup.json(f"counter {YOU} {FOES} 3/2")
    assert [foe["fighter"] for foe in shown["foes"]] == ["hard 10 st 2 ht 3"]
    known = sizeup.json(f"counter {YOU} 'hard 10 st 2 ht 3' 3/2")
    assert shown["score"] == pytest.approx(known["score"])


def test_a_card_has_a_guarantee_against_each(sizeup):
    found = sizeup.json(f"card {YOU} {FOES} --rule attack-accuracy=0 --lines 3")
    foes = found["foes"]
    assert found["guaranteed"] == pytest.approx(sum(f["chance"] * f["guaranteed"] for f in foes))
    assert found["guaranteed"] <= found["score"] <= found["ceiling"]
    alike = sizeup.json(f"card {YOU} 'easy 9 st 3-3' --rule attack-accuracy=0 --lines 3")
    known = sizeup.json(f"card {YOU} 'easy 9 st 3' --rule attack-accuracy=0 --lines 3")
    assert alike["guaranteed"] == pytest.approx(known["guaranteed"])
    assert all(foe["guaranteed"] <= foe["if_told"] + 1e-9 for foe in foes)
    assert "Against hard 10 st 2 ht 3:" in sizeup.text(f"card {YOU} {FOES} --lines 1")


@pytest.mark.parametrize(
    ("you", "foe", "who"),
    [
        ("hard 13", "easy 16 or hard 12", "hard 12"),
        ("hard 12 st 6 ht 6", "easy 19 st 6 ht 6 or hard 10 st 6 ht 6", "hard 10"),
    ],
)
def test_why_names_a_candidate_who_hides_his_level(sizeup, you, foe, who):
    line = f"advise '{you}' '{foe}' --rule attack-accuracy=0 --rule sizing-up=off --why"
    [hider] = [said for said in sizeup.json(line)["why"] if "hiding" in said]
    assert hider.startswith(f"If he is {who}")


def test_the_report_never_calls_a_guarantee_the_value(sizeup):
    text = sizeup.text(f"advise {YOU} unknown")
    assert "sure of a score" in " ".join(text.split())
    assert "No play is sure of more than" in text
    assert max(map(len, text.splitlines())) <= 80
    assert len(text.splitlines()) <= 24


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("advise masque 'louie or 2x anvil'", "do not combine"),
        ("advise '2x masque' 'louie or anvil'", "one against one"),
        ("advise 'louie or anvil' masque", "Only FOE"),
        ("matrix masque 'hard 12-14'", "only in advise"),
        ("tune masque 'louie or anvil'", "only in advise"),
        ("audit masque 'hard 12-14'", "only in advise"),
        ("advise 'skill 3' 'skill 1-2' --contest traveller", "cannot have an unknown foe"),
        ("advise masque '2x (louie and anvil)'", "brackets do not group"),
        ("advise masque 'louie or'", "stray 'or'"),
        ("advise masque 'louie or anvl'", "anvil"),
        ("advise masque 'hard 14-12'", "runs backwards"),
        ("advise masque '70% louie or 40% anvil'", "add up to 110%"),
        ("advise masque '30% louie'", "must be 100%"),
        ("advise masque 'hard 10-30 st 1-100'", "st 1-100"),
        ("advise masque 'hard 20-40 st 40 ht 40' --rule bank=any-time", "narrow 'hard 20-40'"),
        ("advise masque unknown --objective damage", "known foe"),
        ("advise masque unknown --plot a.png", "known foe"),
        ("advise masque unknown --rule min-damage=0", "turns=20"),
        ("advise masque unknown --played '6/0 v 9/0: both missed'", "turn 1, '6/0 v 9/0': no cand"),
        ("advise masque unknown --played '6/0 v 4/0: hit 2'", "widen the guess"),
        ("advise masque unknown --played '7/0 v 4/0: hit 7'", "cannot play 7/0"),
        ("advise masque unknown --played '6/0 v 4/0'", "who hit"),
        ("advise masque unknown --played '6/0 v 4/0: ouch'", "'ouch'"),
        ("advise masque 'easy 9 st 1-2 ht 2' --played '6/0 v 2/0: hit 6'", "the fight is over"),
        ("advise masque unknown --played '6/0 v 4/0: hit 6; 6/0 v 4/0: hit 6'", "than one turn"),
        ("advise masque unknown --foe-damage 30-40", "still up with --foe-damage 30-40"),
        ("advise masque 'hard 12 or 14'", "each candidate whole"),
        ("spar masque louie --blind", "needs an unknown foe"),
    ],
)
def test_what_it_cannot_do_is_refused(sizeup, line, message):
    assert message in " ".join(sizeup.error(line).split())

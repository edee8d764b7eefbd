from itertools import pairwise
from pathlib import Path
from statistics import fmean

import pytest

from payoffs import Game
from solver.design.lab import POINT, Lab, choose_matches
from solver.design.price import AUTOMATIC, try_ware

PAIR = '"hard 10 st 6 ht 5" "hard 11 st 6 ht 5"'
CAMPAIGN = """
[effects.crush]
cost = 1
extra-damage = 4
open = false
[styles.Bear]
difficulty = "hard"
maneuvers = { Hug = "3/0+crush" }
"""


def test_an_effect_goes_from_automatic_to_useless(sizeup):
    (price,) = sizeup.json(f"price ht-only {PAIR}")["effects"]
    costs = price["costs"]
    assert [each["cost"] for each in costs] == list(range(price["cost"] + 1))
    assert all(a["gain"] >= b["gain"] - 1e-9 for a, b in pairwise(costs))
    assert costs[price["not_automatic_from"] - 1]["use"] >= 2 / 3
    assert costs[price["not_automatic_from"]]["use"] < 2 / 3
    assert costs[price["useless_from"] - 1]["best_gain"] >= 0.01
    assert costs[price["useless_from"]]["best_gain"] < 0.01


def test_free_extra_damage_is_worth_a_weapon(sizeup):
    (price,) = sizeup.json('price extra-damage=2 "hard 10"')["effects"]
    armed = sizeup.json('advise "hard 10 weapon 2" "hard 10"')["score"]
    assert price["costs"][0]["gain"] == pytest.approx(armed - 0.5, abs=1e-8)


def test_a_free_effect_is_automatic_even_where_one_use_is_enough(sizeup):
    line = 'price extra-damage=2 masque "hard 12" --rule repertoire=named'
    free = sizeup.json(line)["effects"][0]["costs"][0]
    assert free["use"] < 2 / 3
    assert free["verdict"] == "automatic"


def test_a_tied_effect_is_priced_for_those_who_know_it(sizeup):
    Path("sizeup.toml").write_text(CAMPAIGN)
    (price,) = sizeup.json('price crush "bear 10" "hard 10"')["effects"]
    with_it = sizeup.json('advise "bear 10" "hard 10"')["score"]
    assert price["cost"] == 1
    assert price["costs"][1]["gain"] == pytest.approx(with_it - 0.5, abs=1e-8)
    assert price["costs"][1]["gain"] > 0.1
    assert price["costs"][1]["maneuvers"] == {"Hug": "3/0+crush"}
    assert "priced as open to all" in " ".join(sizeup.text(f"price crush {PAIR}").split())


NEEDLE = """
[effects.stun]
cost = 4
stagger = 2
open = {open}
[styles.Wasp]
difficulty = "hard"
maneuvers = {{ Needle = "1/0+stun", Sting = "5/0" }}
"""


def test_the_points_that_a_lower_cost_frees_go_into_the_maneuver(sizeup):
    line = "price stun 'wasp 10 st 6 ht 6'"
    # Tied to one pair, it is out of reach while he is staggered, and so is less often automatic.
    for is_open, fair in (("true", [2]), ("false", [1, 2])):
        Path("sizeup.toml").write_text(NEEDLE.format(open=is_open))
        (price,) = sizeup.json(line)["effects"]
        assert (price["fair_costs"], price["verdict"], price["opened"]) == (fair, "dear", False)
    pairs = [each["maneuvers"]["Needle"] for each in price["costs"]]
    assert pairs == [f"{attack}/0+stun" for attack in (5, 4, 3, 2, 1)]
    assert "At cost 2, make Needle 3/0+stun" in sizeup.text(line)

    # The campaign that it describes has the gain that it found.
    cheaper = NEEDLE.format(open="false").replace("cost = 4", "cost = 2").replace("1/0+", "3/0+")
    Path("sizeup.toml").write_text(cheaper)
    score = sizeup.json("advise 'wasp 10 st 6 ht 6' 'hard 10 st 6 ht 6'")["score"]
    assert price["costs"][2]["gain"] == pytest.approx(score - 0.5, abs=1e-8)


@pytest.mark.parametrize(
    ("keys", "pair", "free"),
    [("soak = 3", "0/0", "0/2"), ("daze = 3", "0/0", "2/0"), ("daze = 3", "1/1", "2/2")],
)
def test_freed_points_follow_the_split_or_else_the_effect(sizeup, keys, pair, free):
    Path("sizeup.toml").write_text(
        f'[effects.trick]\ncost = 2\n{keys}\n[styles.Fox]\ndifficulty = "hard"\n'
        f'maneuvers = {{ Trick = "{pair}+trick", Bite = "4/0" }}'
    )
    (price,) = sizeup.json("price trick 'fox 8 st 2 ht 2' --rule repertoire=named")["effects"]
    assert price["costs"][0]["maneuvers"] == {"Trick": f"{free}+trick"}


def test_with_no_argument_everything_on_sale_is_priced(sizeup):
    Path("sizeup.toml").write_text(CAMPAIGN + '[fighters]\nbo = "bear 9 st 4 ht 4"\n')
    found = sizeup.json("price")
    assert [price["name"] for price in found["effects"]] == ["ht-only", "crush"]
    assert found["rank"]["cost"] == 3
    race = sizeup.json("price --contest race --rule turns=3")
    assert [price["name"] for price in race["effects"]] == ["crush"]
    assert sizeup.text("price --format csv").startswith("what,cost,gain")


def test_a_rank_is_worth_the_skill_that_evens_it(sizeup):
    rank = sizeup.json('price rank "hard 10"')["rank"]
    (trade,) = rank["trades"]
    scores = [
        sizeup.json(f'advise "hard 10 tactical 6" "hard {skill} tactical 5"')["score"]
        for skill in (10, 11, 12)
    ]
    assert trade["scores"][:3] == pytest.approx(scores)
    part = (scores[1] - 0.51) / (scores[1] - scores[2])
    assert 0 < part < 1
    assert trade["skill"] == pytest.approx(1 + part)
    assert rank["worth"] == pytest.approx(1 + 2 * part)  # skill 11 costs 1 more, and 12 another 2


def test_fighters_whose_skill_is_not_sold_are_left_out_unless_named(sizeup):
    names = ("easy 12", "easy 13", "hard 10", "hard 11")
    lines = (f'"{name[0]}{name[-2:]}" = "{name} st 4 ht 4"' for name in names)
    Path("sizeup.toml").write_text("\n".join(["[fighters]", *lines]))
    rank = sizeup.json("price rank --dx 14")["rank"]
    trades = {trade["fighter"]: trade for trade in rank["trades"]}
    assert not {"h10", "e12"} & set(trades)
    assert trades["h11"]["costs"]["3"][:3] == [0, 0.5, 1.5]
    assert trades["h11"]["worth_4e"] is None  # that edition starts at 12
    assert "sold at DX 14: e12 and h10." in sizeup.text("price rank --dx 14")
    assert "4th edition" not in sizeup.text('price rank "hard 11" --dx 14')


def test_a_lone_fighter_and_an_unfair_price_are_told(sizeup):
    Path("sizeup.toml").write_text('[fighters]\nsora = "easy 13 st 5 ht 5"\n')
    text = " ".join(sizeup.text("price extra-damage=2").split())
    assert text.startswith("No price is fair for extra-damage-2.")
    assert "sora, who only met a twin" in text


@pytest.mark.parametrize(("key", "gear"), [("disarm", "weapon"), ("pierce=2", "armor")])
def test_an_effect_with_nothing_to_work_on_is_explained(sizeup, key, gear):
    assert f"have no {gear}" in sizeup.run(f"price {key} 'easy 9 st 3 ht 3'").err
    assert not sizeup.run(f"price {key} 'easy 9 st 3 ht 3 {gear} 2'").err


def test_the_editions_differ_where_skill_is_dear(sizeup):
    third = sizeup.json('price rank "average 15"')["rank"]
    fourth = sizeup.json('price rank "average 15" --rule edition=4')["rank"]
    assert third["worth"] == pytest.approx(2 * fourth["worth"])
    assert (third["worth_4e"], fourth["worth_3e"]) == (fourth["worth"], third["worth"])


@pytest.mark.parametrize(
    ("fighter", "headline"),
    [
        ("easy 16", "too cheap at 3 points: it is worth more than skill can match."),
        ("hard 10", "about right at 3 points"),
        ("hard 14", "too dear at 3 points: it is worth 0 points."),
    ],
)
def test_the_verdict_on_a_rank(sizeup, fighter, headline):
    assert sizeup.text(["price", "rank", fighter]).startswith(f"A rank is {headline}")


@pytest.mark.parametrize(("what", "label"), [("rank", "a rank costs"), ("ht-only", "useless")])
def test_the_curves_are_drawn(sizeup, what, label):
    pytest.importorskip("matplotlib")
    sizeup.text(f'price {what} "easy 12 st 4 ht 4" --plot curve.svg')
    assert label in Path("curve.svg").read_text()


@pytest.mark.filterwarnings("error:constrained_layout")
def test_many_effects_get_one_curve_each(sizeup):
    pytest.importorskip("matplotlib")
    effects = (f"blow{n} = {{ cost = 1, extra-damage = {n} }}" for n in range(1, 7))
    Path("sizeup.toml").write_text("\n".join(["[effects]", *effects]))
    sizeup.text("price all 'easy 8 st 3 ht 3' --dx 8 --plot curve.svg")
    picture = Path("curve.svg").read_text()
    assert "blow6 (costs 1)" in picture
    assert "share of turns" not in picture


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("rnak", "Did you mean 'rank'?"),
        ("ht-only --contest tug", "does nothing in a tug"),
        ("extra-damage=lots", "must be a whole number"),
        ("ht-only --dx 13", "--dx applies only"),
        ('rank "hard 10" --dx 16', "Give his DX with --dx (13 or less)"),
        ("rank --dx 30", "--dx"),
        ('rank "hard 40"', "highest tactical level"),
        ("ht-only masque louie --rule repertoire=named", "none of these fighters can use"),
        ("disarm,daze=2 --contest race", "disarm does nothing in a race"),
        ("lasts=2", "lasts-2 does nothing"),
        ("ht-only --rule bank=any-time", "too large"),
    ],
)
def test_mistakes(sizeup, line, said):
    assert said in sizeup.error(f"price {line}")


@pytest.mark.parametrize("name", ["stun", "trip", "gouge", "disarm", "counter", "brace"])
def test_each_effect_of_the_example_is_a_real_choice_at_its_cost(name):
    lab = Lab(Game.of(Path(__file__).parents[2] / "examples/effects.toml"))
    (match,), _ = choose_matches(lab, (), standard=False)
    tried = [each for each in try_ware(name, lab, match) if each.has_it]
    assert max(each.gain for each in tried) >= POINT
    assert fmean(each.use for each in tried) < AUTOMATIC

"""Fighter text and the campaign's sections."""

import random
from pathlib import Path

import pytest

from payoffs import Campaign, Game, Side, SizeupError
from solver import solve

EXAMPLE = Campaign.load(Path(__file__).parents[3] / "examples/traveller.toml")
GAME = Game.of(EXAMPLE)


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("skill 3 str 9 dex 7 end 8 armor 1", "skill 3 str 9 end 8 armor 1"),
        ("978777 skill 3", "skill 3 str 9 end 8"),
        ("9A8777 skill 3", "skill 3 str 9 dex 10 end 8"),
        ("a7b7c7, Skill-0", "skill 0 str 10 end 11"),
        ("FFFFFF brawling-2", "skill 2 str 15 dex 15 end 15"),
        ("skill 1 upp 9A8777 dex 4", "skill 1 str 9 dex 4 end 8"),
        ("Skill=2; Strength:10 ARMOUR 2", "skill 2 str 10 armor 2"),
        ("skill 2 art none", "skill 2 art none"),
        ("skill 2 pistol art falling leaf", "skill 2 art Falling Leaf pistol"),
        ("falling-leaf 4 weapon CUTLASS", "skill 4 art Falling Leaf weapon Cutlass"),
        ("gunjutsu skill 1 weapon pistol", "skill 1 art Gunjutsu pistol"),
        ("quill pistol no art any", "skill 3 dex 9"),
        ("drunk 777777 weapon none", "skill 1 art none"),
        ("Ilsa Varn armor 2", "skill 3 str 6 dex 10 end 8 armor 2 art Falling Leaf"),
    ],
)
def test_fighter_text(text, means):
    assert GAME.fighter(text).text == GAME.fighter(means).text == means


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("978777", "needs a skill"),
        ("skill 41", "from 0 to 40"),
        ("skill 2 str 0", "Str must be"),
        ("skill 2 upp 9787", "six digits"),
        ("97877 skill 2", "unknown fighter"),
        ("skill 2 stre 9", "Did you mean 'str'"),
        ("skill 2 art faling leaf", "Did you mean 'Falling Leaf'"),
        ("skill 2 weapon cutlas", "Did you mean 'Cutlass'"),
        ("skill 2 skill 3", "given twice"),
        ("hard 13", 'contest="fight"'),
        ("sora.gcs", "GURPS sheet"),
    ],
)
def test_bad_fighter_text(text, said):
    with pytest.raises(SizeupError, match=said):
        GAME.fighter(text)


def test_any_text_gives_a_fighter_who_reads_back_or_our_error():
    rng, read = random.Random(5), 0
    stats = ["str 9", "dex", "end -1", "armor 2", "art", "art none", "weapon", "pistol", "upp"]
    other = [
        "9A8777",
        "ABCDEF",
        "9A",
        "falling leaf",
        "cutlass",
        "no",
        "3",
        "1e9",
        "é",
        "\x1b",
        "(",
    ]
    for _ in range(1000):
        words = [rng.choice(["skill 2", "ilsa", "brawling", "978777"])]
        words += rng.choices(stats + other, k=rng.randint(0, 3))
        try:
            fighter = GAME.fighter(rng.choice([" ", " ", ",", "-", "=", ""]).join(words))
        except SizeupError:
            continue
        assert GAME.fighter(fighter.text).summary == fighter.summary
        read += 1
    assert read > 100


def test_a_name_with_punctuation_reads_back():
    game = Game.of(Campaign('[arts]\n"Form-7 (Vilani)" = ["Feint"]'), contest="traveller")
    assert game.fighter("skill 2 art form-7 (vilani) dex 9").art.moves == ("Feint",)


def test_the_bundled_tables_are_the_pages():
    tables = {found.key: found.rows for found in Game.of(contest="traveller").rulebook.listings()}
    blows = [[row[key] for key in ("df", "pen", "dv", "atk", "bal")] for row in tables["blows"]]
    assert blows == [
        [0, 1, 1, 0, 1], [0, 2, 2, 0, 2], [1, 1, 1, 1, 0], [1, 2, 2, 1, 1],
        [1, 0, 2, 1, 1], [2, 1, 3, -1, 2], [2, 2, 2, 1, 1], [2, 1, 1, 1, 2],
        [2, 2, 2, 1, 2], [3, 0, 0, 0, 1], [4, 2, 3, 0, 2], [0, 0, 0, 0, 1],
    ]  # fmt: skip
    defences = [[row[key] for key in ("df", "def", "dbal", "abal")] for row in tables["defences"]]
    assert defences == [[0, 2, 0, 0], [1, 2, 1, 1], [1, 1, 2, 0], [2, 2, 1, 1]]
    barred = [row["name"] for row in tables["blows"] if row["prone"] == "--"]
    assert barred == ["Haymaker", "Elbow Strike", "Sweep Kick", "Turn Kick", "Gutshot"]


def test_a_weapon_is_a_blow_for_its_carrier_alone():
    referee = GAME.changed({"rounds": 2, "actions": 1}).referee("skill 2 weapon cutlass", "skill 2")
    locks = [{n.name: n.locked for n in referee.moves[side].named()} for side in Side]
    assert (locks[0]["Cutlass"], locks[0]["Cutlass Lunge"]) == ("", "")
    assert locks[1]["Cutlass Lunge"] == "needs the weapon Cutlass"
    assert solve(referee.contest()).score > 0.51
    (best,) = solve(referee.exchange(referee.state())).advice().mix
    assert best.startswith("Cutlass")


def test_the_example_marks_its_moves_as_ours():
    bundled = Game.of(contest="traveller").rulebook.techniques
    added = {name: move for name, move in GAME.rulebook.techniques.items() if name not in bundled}
    assert {"Dodge", "Entangle", "Redirect", "Hip Throw", "Arm Lock", "Flip"} <= added.keys()
    assert all(move.note.startswith("ours") for move in added.values())


def test_a_campaign_changes_only_the_columns_that_it_gives():
    campaign = Campaign('[blows.feint]\nDF = 1\natk = "2"\n[defenses.Duck]\nshare = "block-share"')
    game = Game.of(campaign, contest="traveller", rules={"feint-imbalance": 3, "block-share": 0.1})
    moves = game.referee("skill 1", "skill 1").duel.techniques
    feint = moves["Feint"]
    assert (feint.df, feint.bonus, feint.bal, feint.imbalance) == (1, 2, 1, 3)
    assert moves["Duck"].share == 0.1


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[blows.Jab]\ndff = 1", "line 2, blows.Jab.dff: unknown key 'dff'. Did you mean 'df'"),
        ("[blows.Jab]\ndv = 99", "line 2, blows.Jab.dv: dv must be a whole number from 0 to 20"),
        ("[defences.Duck]\ndv = 1", "unknown key 'dv'"),
        ("[defences.Duck]\nshare = 2", "share must be from 0 to 1"),
        ("[defences.Slap]", "another move is called 'Slap'"),
        ("[blows.wait]", "another move is called 'wait'"),
        ("[blows.Jab]\nstand = false\nprone = '--'", "could never be thrown"),
        ("[blows.Jab]\nneeds = 'pistle'", "Did you mean 'pistol'"),
        ("[arts.Savate]\nmoves = ['Snap Kik']", "line 2, arts.Savate.moves.*'Snap Kick'"),
        ("[arts.Savate]", "moves is missing"),
        ("[arts]\nnone = ['Slap']", "means something else"),
        ("[weapons.'Body Pistol']", "'Pistol' means something else"),
        ("[escapes.'Break Free']\nneeds = 'pistol'", "left with no escape"),
        ("[rules.traveller]\nbank = 'next-turn'", "does not apply to the traveller contest"),
        ("[rules]\nblows = 'secert'", "Did you mean 'secret'"),
        ("[fighters.x]\nskill = 2\ndex = 99", "Dex must be"),
        ("[fighters.x]\nskill = 2\nupp = '12'", "line 1, fighters.x: a UPP is six digits"),
    ],
)
def test_bad_campaigns(text, said):
    with pytest.raises(SizeupError, match=said):
        Campaign(text)


def test_a_role_is_refused():
    with pytest.raises(SizeupError, match="only to a pursuit"):
        Game.of(contest="traveller", role="evader").referee("colga", "guard")


def test_rivals_rise_in_strength_and_each_stat_can_be_tuned():
    book, ilsa = GAME.rulebook, GAME.fighter("ilsa")
    ladders = list(book.rivals(ilsa, "marine drill", "traveller"))
    assert len({tuple(ladder) for ladder in ladders}) == len(ladders) > 3
    for ladder in ladders:
        rivals = [GAME.fighter(text) for text in ladder]
        assert [rival.skill for rival in rivals] == list(range(12))
        assert {rival.art.name for rival in rivals} == {"Marine Drill"}
    stats = book.tunable(ilsa, "traveller")
    assert list(stats) == ["skill", "str", "dex", "end", "armor"]
    assert all(GAME.fighter(f"ilsa {name} {stat.value}") == ilsa for name, stat in stats.items())

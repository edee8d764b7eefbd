from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from payoffs import Campaign, Fighter, Game, Maneuver, Side, SizeupError

WORDS = (
    "hard easy average skill tactical level st ht armour weapon belt red zamboni masque louie"
    " style art p/h 0 1 13 40 41 -3 1e9 , = - _ ( ) \u2212 \u0663 x.gcs \x00 \u00e9"
)
SOUP = st.lists(st.sampled_from([*WORDS.split(" "), " ", " ", " "]), max_size=12).map("".join)
STATS = st.fixed_dictionaries(
    {"difficulty": st.sampled_from(["easy", "average", "hard"]), "skill": st.integers(1, 40)},
    optional={"st": st.integers(1, 200), "ht": st.integers(1, 200), "armor": st.integers(0, 9)},
)
FUZZ = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    "text",
    [
        "hard 13 st 12",
        "Hard-13, ST=12",
        "P/H 13 ST: 12",
        "  HARD13 st12 ",
        "st 12 hard skill 13",
        "DX/H 13 (ST 12)",
        "hard\u201313\u00a0st_12",
        "skill 13 difficulty hard st 12",
    ],
)
def test_ways_to_write_one_fighter(text):
    assert Fighter.parse(text) == Fighter(difficulty="hard", skill=13, st=12)


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("LOUIE st 13", "Normjitsu 16, tactical level 4, ST 13, HT 10"),
        ("Hong Kong Louie skill 20", "Normjitsu 20, tactical level 5, ST 10, HT 10"),
        ("anvil zamboni 15", "Zamboni 15, tactical level 7, ST 10, HT 10"),
        ("skill 14 belt red", "skill 14, tactical level 3 (red belt), ST 10, HT 10"),
        ("skill 14 tactical level 8", "skill 14, tactical level 8 (black belt), ST 10, HT 10"),
        ("easy 9 weapon -1 armour 2", "easy 9, tactical level 2, ST 10, HT 10, weapon -1, armor 2"),
    ],
)
def test_names_and_overrides(text, summary):
    assert Fighter.parse(text).summary == summary


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("masqe", "Did you mean 'masque'"),
        ("hrad 13", "Did you mean 'hard'"),
        ("hard 13 armr 2", "Did you mean 'armor'"),
        ("hard", "needs a skill"),
        ("hard 41", "skill must be a whole number from 1 to 40"),
        ("hard 13.5", "skill must be a whole number"),
        ("hard 13 st 201", "ST must be a whole number from 1 to 200"),
        ("hard 13 st -3", "ST must be"),
        ("skill 14 tactical 21", "tactical level must be"),
        ("skill 14", "needs a difficulty or a tactical level"),
        ("hard 13 st 12 st 11", "st is given twice"),
        ("hard 13 st", "needs a value"),
        ("louie 18", "say what '18' is"),
        ("", "a fighter is a name or text"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(SizeupError, match=message):
        Fighter.parse(text)


def test_the_longest_name_wins():
    campaign = Campaign(
        '[fighters]\nguard = "easy 9"\n"Guard 2" = "easy 12"\n"Hard Harry" = "easy 16"'
    )
    texts = ["guard", "guard 2 st 9", "guard-2", "hard harry", "hard 7"]
    assert [Fighter.parse(text, campaign).skill for text in texts] == [9, 12, 12, 16, 7]


@settings(FUZZ, max_examples=100)
@given(STATS, st.sampled_from([" ", "=", ": ", "-", ""]), st.sampled_from([" ", ", "]), st.data())
def test_stats_are_read_in_any_order_and_spelling(stats, joint, gap, data):
    parts = [f"{key}{' ' if key == 'difficulty' else joint}{stats[key]}" for key in stats]
    text = gap.join(data.draw(st.permutations(parts)))
    assert Fighter.parse(text) == Fighter.parse(text.upper()) == Fighter(**stats)


def accepted(texts, read):
    """The different values read from random texts. Any error but a refusal fails the test."""
    found, refused = set(), []

    @FUZZ
    @given(texts)
    def attempt(text):
        try:
            found.add(read(text))
        except SizeupError:
            refused.append(text)

    attempt()
    assert refused
    return found


def test_any_text_is_refused_or_gives_a_fighter_who_reads_back():
    start = st.sampled_from(["masque", "hard 13", "zamboni 9", "skill 14 belt red"])
    stat = st.tuples(st.sampled_from(["st", "ht", "weapon", "tactical"]), st.integers(-1, 21))
    near = st.builds("{0} {1[0]} {1[1]} {2}".format, start, stat, st.just("") | SOUP)
    fighters = accepted(near | SOUP | st.text(max_size=30), Fighter.parse)
    assert len(fighters) >= 15
    for fighter in fighters:
        fighter = replace(fighter, name="", belt="")
        assert replace(Fighter.parse(fighter.text), belt="") == fighter


def test_any_text_is_refused_or_gives_a_maneuver_that_reads_back():
    referee = Game.of(rules={"ht-only": 3}).referee("masque", "louie")
    points, effect = st.integers(-1, 4), st.sampled_from(["", "+ht-only", " + HT only", "+"])
    near = st.builds("{}/{}{}".format, points, points, effect)
    soup = st.from_regex(r"[-0-9 ]{0,5}/?[0-9 ]{0,5}(\+[a-z -]{0,8})?", fullmatch=True)
    moves = accepted(near | soup | st.text(), lambda text: referee.moves[Side.YOU].read(text))
    assert len(moves) >= 10
    assert {move.effect for move in moves} == {"", "ht-only"}
    for move in moves:
        assert referee.moves[Side.YOU].read(str(move)) == Maneuver.parse(str(move)) == move

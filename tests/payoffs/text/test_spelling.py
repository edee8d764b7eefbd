import pytest

from payoffs import SizeupError
from payoffs.text.spelling import chance, decimal, fold, look_up, percent, plain, share, whole


def test_spellings_of_one_word_fold_together():
    assert {fold(w) for w in ["Defence_Weight ", "defense weight", "DEFENSE\u2013WEIGHT"]} == {
        "defense-weight"
    }


def test_a_typo_gets_the_nearest_spelling():
    with pytest.raises(SizeupError, match="unknown rule 'bnak'\\. Did you mean 'bank'"):
        look_up("bnak", {"bank": 1, "turns": 2}, "rule")


def test_a_name_cannot_steer_a_terminal():
    assert plain("\x1b[31mZo\u00eb\x1b[0m\x07\n\u202eX\x9b") == "Zo\u00eb X"


@pytest.mark.parametrize(
    ("odds", "exact", "shown"),
    [
        (1.0, True, "100%"),
        (0.0, True, "0%"),
        (1.0, False, ">99.9%"),
        (0.0, False, "<0.1%"),
        (0.9996, True, ">99.9%"),
        (0.9995, True, ">99.9%"),
        (0.0004, True, "<0.1%"),
        (0.9656, False, "96.6%"),
    ],
)
def test_only_certainty_reads_as_all_or_nothing(odds, exact, shown):
    assert percent(odds, exact=exact) == shown


@pytest.mark.parametrize("text", ["0.25", "0,25", "1/4", "25%", " 25 % ", 0.25])
def test_shares(text):
    assert share(text, "draw") == 0.25


@pytest.mark.parametrize("value", [True, 1.5, "1,000", "x", "", 41, -1, "9" * 5000, [3]])
def test_what_is_no_whole_number_in_range(value):
    with pytest.raises(SizeupError, match="skill must be a whole number from 0 to 40"):
        whole(value, "skill", 0, 40)


@pytest.mark.parametrize("text", ["1.5", "1,5", "3/2", "1 1/2", "1\u00bd", "150%"])
def test_decimals(text):
    assert decimal(text, "points", 9) == 1.5


@pytest.mark.parametrize("text", ["70%", "70", "0.7", "7/10"])
def test_odds_as_people_say_them(text):
    assert chance(text, "--odds") == 0.7


@pytest.mark.parametrize("text", ["1,000", "1.000", "2,500", "12.500"])
def test_a_number_that_reads_two_ways_is_refused(text):
    with pytest.raises(SizeupError, match=r"could mean \d{4,5} or"):
        decimal(text, "points", 100_000)


@pytest.mark.parametrize(("text", "value"), [("0,125", 0.125), ("1.125", 1.125), ("2.500", 2.5)])
def test_three_decimals_that_read_one_way(text, value):
    assert decimal(text, "divisor", 40) == value


@pytest.mark.parametrize("text", ["10,000", "10 000", "10\u202f000", "10'000", 1e4])
def test_a_whole_number_may_be_written_in_thousands(text):
    assert whole(text, "fights", 1, 10**6) == 10_000

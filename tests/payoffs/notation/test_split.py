import pytest

from payoffs.notation.split import Split, read_split
from payoffs.text.errors import SizeupError


@pytest.mark.parametrize(
    "text", ["1 st 3 ht", "3 HT, 1 ST", "st 1 ht 3", "ST=1, HT=3", "1st+3ht", "1 on ST and 3 on HT"]
)
def test_a_split_is_read_however_it_is_typed(text):
    assert read_split(text).of(4) == (1, 3)
    assert str(read_split(text)) == "1 st 3 ht"


def test_a_stat_alone_takes_it_all_and_a_number_alone_names_none():
    assert (read_split("all on HT").of(4), read_split("st").of(4)) == ((0, 4), (4, 0))
    assert read_split("4") == Split(free=4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 ht", "did 4 damage, but '3 ht' adds up to 3"),
        ("4", "say where it goes"),
        ("-1 st 5 ht", "from 0 to"),
        ("1.5 st 2.5 ht", "whole number"),
        *((text, "write damage as") for text in ("", "4 hp", "2 st 2 st", "1 st 3", "1 3")),
    ],
)
def test_a_split_that_does_not_fit_is_explained(text, message):
    with pytest.raises(SizeupError, match=message):
        read_split(text).of(4)

from fractions import Fraction

import numpy as np
import pytest

from payoffs.files.matrices.nfg import nfg_text, parse_nfg
from payoffs.text.errors import SizeupError

HEAD = 'NFG 1 R "Docks" { "Al" "Bo" }\n'
FLAT = HEAD + "{ 2 3 }\n1 -1 4 -4 0.1 -0.1 0 0 1/3 -1/3 1 -1\n"
LISTED = HEAD + (
    '{ { "Jab" "Duck" } { "a" "b" "c" } } "a comment"\n'
    '{ { "" 1, -1 } { "hit" 4, -4 } { "" .1 -1e-1 } { "" 1/3, -1/3 } }\n1 2 3 0 4 1\n'
)


@pytest.mark.parametrize(
    "text", [FLAT, LISTED, FLAT.lower(), FLAT.replace("-", "\u2212"), FLAT.replace('"Al"', "“Al”")]
)
def test_the_first_players_move_varies_fastest(text):
    assert parse_nfg(text).fractions() == [[1, Fraction(1, 10), Fraction(1, 3)], [4, 0, 1]]


def test_names():
    assert (parse_nfg(LISTED).rows, parse_nfg(FLAT).rows) == (("Jab", "Duck"), ("row 1", "row 2"))


def test_constant_sum_keeps_the_first_players_payoffs():
    matrix = parse_nfg(HEAD + f"{{ 1 2 }} 0.7 {1 - 0.7} 0.1 0.9")
    assert matrix.payoffs.tolist() == [[0.7, 0.1]]
    assert "adds up to 1;" in matrix.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LISTED.replace("4, -4", "4, 3"), "0 at 'Jab' against 'a', but to 7 at 'Duck' against 'a'"),
        (HEAD + "{ 1 2 } 1e-12 0 0 0", "not zero-sum"),
        (FLAT.replace('"Bo"', '"Bo" "Cy"'), "3 players"),
        (FLAT.replace("0.1 ", "one ", 1), "line 3, column 11: expected payoff 5 of 12.*'one'"),
        (FLAT[:-4], "payoff 12 of 12, but found the end of the file"),
        (FLAT + "7", "line 4, column 1: expected the end of the 2 x 3 game"),
        (FLAT.replace("1/3", "1/0"), "'1/0'"),
        (FLAT.replace("2 3", "2 1001"), "from 1 to 1,000"),
        (FLAT.replace("2 3", "0 3"), "from 1 to 1,000"),
        (LISTED.replace("0 4 1", "0 5 1"), "line 4, column 9: .*from 0 to 4"),
        ('NFG 1 R "Docks', "never closed"),
        ('EFG 2 R "Tree" { "Al" "Bo" }', "game tree"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals(text, message):
    with pytest.raises(SizeupError, match=message):
        parse_nfg(text)


def test_what_we_write_reads_back_exactly():
    dice = np.random.default_rng(1)
    rows, columns = ('the "kick"', "a\\", "{ e }"), ("4/2", "x, y")
    for scale in (1e-300, 1e-17, 1, 1e15, 1e100):
        payoffs = dice.normal(size=(3, 2)) * scale
        matrix = parse_nfg(nfg_text('A "title"', ("Al", "Bo"), rows, columns, payoffs))
        assert (matrix.rows, matrix.columns, matrix.notes) == (rows, columns, ())
        assert matrix.payoffs.tolist() == payoffs.tolist()


def test_names_are_ascii_and_distinct_as_gambit_requires():
    text = nfg_text("Zoë", ("Zoë", "Zoe"), ("龍", "虎"), ("Coup d\u2019épée", " a  b"), np.eye(2))
    assert text.isascii()
    assert '{ "Zoe" "Zoe (2)" }' in text
    matrix = parse_nfg(text)
    assert (matrix.rows, matrix.columns) == (("U+9F8D", "U+864E"), ("Coup d'epee", "a b"))

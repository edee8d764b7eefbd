"""Matrices as other programs print them, and as people lay them out."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from payoffs.files.matrices.readings import Reading, read_matrix
from payoffs.text.errors import SizeupError, as_flag

FILES = Path(__file__).parents[2] / "data" / "matrices"
EXPECTED = json.loads((FILES / "expected.json").read_text())
SETTLED = {
    "numbers-as-header.csv": "--labels both",
    "rating-column.csv": "--skip total",
    "worked-out-column.csv": "--skip 'weighted ev'",
    "pairs-or-decimals.csv": "--comma pair",
}
GAME = [[4, -2, 1], [-1, 3, 2]]
PLAIN = ",Block,Duck,Run\nJab,4,-2,1\nHook,-1,3,2\n"
PASTED = (FILES.parent / "pasted-matrices.txt").read_text(encoding="utf-8").split("\n=== ")[1:]


def read(text, **options):
    lists = {key: tuple(value) for key, value in options.items() if isinstance(value, list)}
    return read_matrix(text, Reading(**options | lists))


@pytest.mark.parametrize("case", PASTED, ids=lambda case: case.split("\n")[0].split(" => ")[0])
def test_each_pasted_matrix_is_read_or_refused_as_its_heading_says(case):
    heading, _, text = case.partition("\n")
    payoffs, refusal, options = GAME, None, {}
    for said in heading.split(" => ")[1:]:
        if said.startswith("[["):
            payoffs = json.loads(said)
        elif said.startswith("{"):
            options = json.loads(said)
        else:
            refusal = said
    if refusal:
        with pytest.raises(SizeupError) as refused:
            read(text)
        assert re.search(refusal, refused.value.message.spelled(as_flag))
    if options or not refusal:
        assert read(text, **options).payoffs.tolist() == payoffs


@pytest.mark.parametrize("name", EXPECTED)
def test_each_sample_gives_its_value(sizeup, name):
    Path(name).write_bytes((FILES / name).read_bytes())
    if name in SETTLED:
        assert EXPECTED[name]["or_refusal_naming"] in sizeup.error(f"solve {name}")
    found = sizeup.json(f"solve {name} {SETTLED.get(name, '')}")
    assert found["value"] == pytest.approx(EXPECTED[name]["value"])


@pytest.mark.parametrize(
    "text",
    [
        "array([[ 4., -2.,  1.],\n       [-1.,  3.,  2.]], dtype=float32)",
        "Out[3]: matrix([[4, -2, 1],\n\n [-1, 3, 2]])",
        "import numpy as np\nA = np.array([\n    [4, -2, 1],  # jab 1\n    [-1, 3, 2],\n])\n",
        ">>> A = [[4, -2, 1],\n...      [-1, 3, 2]]",
        json.dumps(GAME, indent=2),
        "[4, -2, 1]\n[-1, 3, 2]",
        "[(4, -2, 1), (-1, 3, 2)]",
        "A = ((4, -2, 1), (-1, 3, 2))",
        "{{4, -2, 1}, {-1, 3, 2}}",
        "[[(4,-4), (-2,2), (1,-1)], [(-1,1), (3,-3), (2,-2)]]",
        "% game 1\nA = [4, -2, 1;\n     -1, 3, 2];",
        "A = [4 -2 ...\n 1\n -1 3 2]",
        "A =\n\n     4    -2     1\n    -1     3     2\n",
        "2\u00d73 Matrix{Int64}:\n  4  -2  1\n -1   3  2",
        "     [,1] [,2] [,3]\n[1,]    4   -2    1\n[2,]   -1    3    2",
        "   0  1  2\n0  4 -2  1\n1 -1  3  2",
        "   a  b  c\n0  4 -2  1\n1 -1  3  2",
        "      0  1  2\nJab   4 -2  1\nHook -1  3  2",
        "   Low block  Duck  Run\n0          4    -2    1\n1         -1     3    2",
        "Foe  a  b  c\nMe\n0    4 -2  1\n1   -1  3  2",
        ",,Foe,Foe,Foe\n,,0,1,2\nMe,Jab,4,-2,1\nMe,Hook,-1,3,2",
        "Plan 1  4 -2  1\nPlan 2 -1  3  2",
        "        Col 1  Col 2  Col 3\nRow 1  4 -2  1\nRow 2 -1  3  2",
        "2 3\n4 -2 1\n-1 3 2",
        "2 3\n4 -2 1\n-1 3 2\n\n1 7 4\n6 2 3",
        "4,-2,1,Jab\n-1,3,2,Hook",
        "Jab,4,-2,1,risky\nHook,-1,3,2",
        ",,6/0,4/2,3/3\nMe,4/0,4,-2,1\n,3/1,-1,3,2",
        ",,Defender,,\n,,1,2,3\nAttacker,1,4,-2,1\n,2,-1,3,2",
        "My 2x3 game:\n\n```python\nself.A = np.array([[4, -2, 1], [-1, 3, 2]], float)\n```",
        "In [1]: A\nOut[1]:\narray([[ 4, -2,  1],\n       [-1,  3,  2]])",
        "[[np.int64(4), np.int64(-2), np.int64(1)], [-1, 3, 2]]",
        "[array([4, -2, 1]), array([-1, 3, 2])]",
        "const A = [[4, -2, 1], [-1, 3, 2]];",
        ">> A\n\nA =\n\n     4    -2     1\n    -1     3     2\n\n>> ",
        "$$A = \\begin{pmatrix} 4 & -2 & 1 \\\\ -1 & 3 & 2 \\end{pmatrix}$$",
        "# game\n4 -2 1  # jab\n-1 3 2  # hook",
        "        a  b  c\nHigh 1  4 -2  1\n     2 -1  3  2",
        "     a  b  c\n1 1  4 -2  1\n  2 -1  3  2",
        "          a  b  c\nk    n          \nHigh 1    4 -2  1\nLow  2   -1  3  2",
        "       A     B\n       1  2  1\nJab    4 -2  1\nHook  -1  3  2",
        "      a  b  c\nJab   4 -2  1\nHook -1  3  2\n\n[2 rows x 3 columns]",
        ",,a,b,c\nHigh,1,4,-2,1\nLow,2,-1,3,2",
        "Jab: 4, -2, 1\nHook: -1, 3, 2",
        "a, b, c\nAll out attack, 4, -2, 1\nHook, -1, 3, 2\n\nSource: my notes",
        "Stance,Blow,a,b,c\nHigh,Jab,4,-2,1\nLow,Jab,-1,3,2",
    ],
)
def test_the_payoffs_in_any_spelling(text):
    assert read(text).payoffs.tolist() == GAME


@pytest.mark.parametrize(
    "text",
    [
        "x | Block | Duck | Run\n:-: | -: | :- | -\n_Jab_ | **4** | *-2* | 1\nHook | \\-1 | 3 | 2",
        "## Odds\n\nOur game.\n\n||Block|Duck|Run|\n|-|-|-|-|\n|Jab|4|-2|1|\n|Hook|-1|3|2|\n\nEnd.",
        "┌─┬─┐\n│ │ Block │ Duck │ Run │\n├─┼─┤\n│ Jab │ 4 │ -2 │ 1 │\n│ Hook │ -1 │ 3 │ 2 │\n└─┘",
        "Defender  Block  Duck  Run\nAttacker\nJab   4  -2  1\nHook  -1  3  2",
        "      Block  Duck  Run\nmove\nJab   4  -2  1\nHook  -1  3  2",
        "        Defender\nAttacker Block Duck Run\n    Jab   4  -2  1\n    Hook  -1  3  2",
        "Defender,Block,Duck,Run\nAttacker,,,\nJab,4,-2,1\nHook,-1,3,2",
        ",Defender,Defender,Defender\n" + PLAIN,
        ",,Foe,Foe,Foe\n,,Block,Duck,Run\nMe,Jab,4,-2,1\nMe,Hook,-1,3,2",
        '[["", "Block", "Duck", "Run"], ["Jab", 4, -2, 1], ["Hook", -1, 3, 2]]',
        ",move,Block,Duck,Run\n0,Jab,4,-2,1\n1,Hook,-1,3,2",
        "| Block | Duck | Run |\n|---|---|---|\n| Jab | 4 | -2 | 1 |\n| Hook | -1 | 3 | 2 |",
        "> ||Block|Duck|Run|\n> |-|-|-|-|\n> |Jab|4|&minus;2|~~1~~|\n> |Hook|-1|<u>3</u>|2|",
        "||Block|Duck|Run|\n+===+===+\n|Jab|4|-2|1|\n+---+---+\n|Hook|-1|3|2|",
        "Block,Duck,Run,Move\n4,-2,1,Jab\n-1,3,2,Hook",
        "Block,Duck,Run\n4,-2,1,Jab\n-1,3,2,Hook",
        ',Block,Duck,Run,Notes\nJab,4,-2,1,"quick, 2 AP"\nHook,-1,3,2,7',
        ",Block,Duck,Run,Notes\nJab,4,-2,1,\nHook,-1,3,2,",
        ",Block,Duck,Run,Verdict\nJab,4,-2,1,\nHook,-1,3,2,too slow",
        "Move,Description,Block,Duck,Run\nJab,quick,4,-2,1\nHook,slow,-1,3,2",
        ",Block,Duck,Run,Min,Avg\nJab,4,-2,1,-2,1\nHook,-1,3,2,-1,1.33\nMax,4,3,2",
        PLAIN + "Col max,4,3,2\nTotal,3,1,3",
        PLAIN.replace("\n", "\n\n"),
    ],
)
def test_the_labels_in_any_layout(text):
    matrix = read(text)
    assert (matrix.rows, matrix.columns) == (("Jab", "Hook"), ("Block", "Duck", "Run"))
    assert matrix.payoffs.tolist() == GAME


def test_printed_labels_keep_their_spaces():
    matrix = read("           Low block  Duck\nHigh kick          4    -2\nJab  -1     3")
    assert (matrix.rows, matrix.columns) == (("High kick", "Jab"), ("Low block", "Duck"))


def test_what_numpy_prints_reads_back():
    dice = np.random.default_rng(1)
    for _ in range(40):
        payoffs = dice.integers(-999, 999, dice.integers(1, 25, 2)) / dice.choice([1, 8, 1e9])
        for text in (str(payoffs), repr(payoffs), str(payoffs.tolist())):
            assert read(text).payoffs.tolist() == payoffs.tolist()


@pytest.mark.parametrize(
    ("text", "named", "option", "payoffs"),
    [
        ("1,2\n3,4\n\n5,6\n7,8", "line 4", {"blocks": "first"}, [[1, 2], [3, 4]]),
        ("1\t2\n3\t4\n\n5\t6\n7\t8", "two", {"blocks": "one"}, [[1, 2], [3, 4], [5, 6], [7, 8]]),
        (",x,y,Utility\na,1,3,2\nb,3,5,4", "'Utility'", {"skip": ["Utility"]}, [[1, 3], [3, 5]]),
        ("60,40;95,05", "'60,40'", {"comma": "pair"}, [[60, 95]]),
        (f"Mine\n{PLAIN}\nHis\n{PLAIN}", "two matrices", {"blocks": "first"}, GAME),
        (PLAIN + "Max,4,3,2", "'Max'", {"skip": ["Max"]}, GAME),
        (PLAIN + "Max,4,3,2", "'Max'", {"keep": ["Max"]}, [*GAME, [4, 3, 2]]),
        (PLAIN + "Probability,.2,.3,.5", "row 'Prob", {"skip": ["Probability"]}, GAME),
        (",EV,x,y\na,0.4,1,2\nb,0.6,3,4", "column 'EV'", {"skip": ["EV"]}, [[1, 2], [3, 4]]),
        ("60,40;90,10\n80,20;30,70", "'60,40'", {"comma": "pair"}, [[60, 90], [80, 30]]),
        ("60,40;90,10", "'60,40'", {"comma": "decimal"}, [[60.4, 90.1]]),
        ("1,234;2\n3;4", "'1,234'", {"comma": "thousands"}, [[1234, 2], [3, 4]]),
        ("6/0,4/2\n1/2,1/4\n3/4,1", "'4/2'", {"labels": "columns"}, [[0.5, 0.25], [0.75, 1]]),
        ("1.234;2\n3;4", "'1.234'", {"comma": "decimal"}, [[1234, 2], [3, 4]]),
    ],
)
def test_two_readings_are_refused_until_the_option_named_is_given(text, named, option, payoffs):
    [(flag, value)] = option.items()
    with pytest.raises(SizeupError, match=named) as refusal:
        read(text)
    assert f"--{flag} {''.join(value)}" in refusal.value.message.spelled(as_flag)
    assert read(text, **option).payoffs.tolist() == payoffs


@pytest.mark.parametrize(
    "text",
    [
        "A = [1 2; 3 4]\nB = [4 3; 2 X]",
        "A =\n 1 2\n 3 4\nB =\n 4 3\n 2 X",
        "1 2\n3 4\n---\n4 3\n2 X",
        "2 2\n1 2\n3 4\n4 3\n2 X",
        "1,2,,4,3\n3,4,,2,X",
    ],
)
def test_a_second_matrix_is_the_other_players_only_if_the_sums_are_constant(text):
    assert read(text.replace("X", "1")).payoffs.tolist() == [[1, 2], [3, 4]]
    with pytest.raises(SizeupError, match="two matrices"):
        read(text.replace("X", "9"))
    with pytest.raises(SizeupError, match="not zero-sum"):
        read(text.replace("X", "9"), blocks="players")


def test_moves_may_be_called_value_or_odds():
    assert read(",Evens,Odds\nValue,1,0\nBluff,0,1").payoffs.tolist() == [[1, 0], [0, 1]]


def test_a_row_of_halves_or_a_weighted_club_is_a_move():
    assert read(",x,y\nUp,1,0\nDown,0,1\nWait,1/2,1/2").rows[-1] == "Wait"
    assert read(PLAIN + "Weighted club,3,0,1").rows[-1] == "Weighted club"


def test_a_total_that_adds_up_is_skipped_with_a_note():
    assert "Skipped the row 'Summe'" in read(PLAIN + "Summe,3,1,3").notes[0]


def test_a_first_row_is_not_taken_for_a_size():
    assert read("1 2\n3 4\n5 6").payoffs.tolist() == [[1, 2], [3, 4], [5, 6]]


def test_a_header_needs_no_corner():
    assert read("All out attack,Duck\nJab,1,2\nHook,3,4").columns == ("All out attack", "Duck")
    assert read("| a |\n|---|\n| 1 | 4 |\n| 2 | -1 |").payoffs.tolist() == [[4], [-1]]


def test_max_is_a_move_unless_it_adds_up():
    assert read(",x,y\nLow,1,0\nHigh,0,1\nMax,2,-1").rows == ("Low", "High", "Max")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[1, 2], [3]]", "1 payoff"),
        ("[[1,,2], [3, 4, 5]]", "empty"),
        ("[[1, 2], [3, nan]]", "'nan'"),
        ("[[1 2 ... 3]\n [4 5 ... 6]]", "'...'"),
        ("A = [1 2 3; 4 5 6]'", "line 1"),
        ("np.array([[1, 2, 3], [4, 5, 6]]).T", "line 1"),
        ("A = [[1, 2], [3, 4]]\nA = -A", "line 2"),
        ("A = -[1 2 3; 4 5 6]", "line 1"),
        ("A = np.transpose([[1, 2, 3], [4, 5, 6]])", "line 1"),
        ("[[1, 2, 3],\n [4, 5, 6]", "line 1"),
        ("matrix(c(4, -1, -2, 3), nrow=2)", "line 1"),
        ("A =\n   1.0e+03 *\n   1.0 2.0\n   3.0 4.0", "line 2"),
        (",x,y\na,60/40,90/10\nb,80/20,30/70", "'60/40' could be one number"),
        (",x,y,z\na,1,2,3 pts\nb,4,5,6 pts", "'3 pts' is not a number"),
        (",x,y\na,1,win\nb,2,lose", "'win' is not a number"),
    ],
)
def test_what_cannot_be_read_is_refused(text, message):
    with pytest.raises(SizeupError, match=message):
        read(text)


def test_an_option_that_fits_nothing_is_refused():
    with pytest.raises(SizeupError, match="Did you mean 'Hook'"):
        read(PLAIN, skip=["Hok"])
    with pytest.raises(SizeupError, match="needs two matrices"):
        read(PLAIN, blocks="players")
    with pytest.raises(SizeupError, match="no payoffs are left"):
        read(PLAIN, skip=["Jab", "Hook"])

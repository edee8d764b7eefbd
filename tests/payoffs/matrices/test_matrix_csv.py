import csv
import io
import json
import random
from fractions import Fraction
from pathlib import Path

import pytest

from payoffs.files.matrices.readings import Reading, read_matrix
from payoffs.text.errors import SizeupError

GAME = [[0.5, -0.25], [1, 2]]
HARD_GAMES = json.loads((Path(__file__).parents[2] / "data" / "hard-games.json").read_text())


def parse_csv(text, *labels, **options):
    return read_matrix(text, Reading(*labels, **options))


def written(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "0.5,-0.25\n1,2",
        " 0.5 , -0.25 ,,\n\n,,,\n1 , 2,,\n\n",
        '"0.5","-0.25"\n"1","2"',
        "0,5;-0,25\n1;2",
        '"0,5","-0,25"\n1,2',
        "0,5\t-0,25\n1\t2",
        "0,5  -0,25\n1    2",
        "0.5,\t-0.25\n1,\t2",
        "sep=;\n0,5;-0,25\n1;2",
        "sep=:\n0.5:-0.25\n1:2",
        "50%,\u221225 %\n100%,200%",
        "1/2,-1/4\n1,2",
        "½,(0.25)\n+1,2e0",
        "Masque against Louie\n0.5,-0.25\n1,2",
        "Masque against Louie, turn 1\n0.5,-0.25\n1,2",
        "Payoffs,\n,\n0.5,-0.25\n1,2",
        "# made by hand, twice\n0.5,-0.25\n1,2",
        ",,\n,0.5,-0.25\n,1,2",
        "0.5,-0.25\n1,2\n\nSource: my notes",
    ],
)
def test_bare_numbers_in_every_dress(text):
    matrix = parse_csv(text)
    assert matrix.payoffs.tolist() == GAME
    assert (matrix.rows, matrix.columns) == (("row 1", "row 2"), ("column 1", "column 2"))


@pytest.mark.parametrize(
    "head",
    [
        ",x,y",
        "you \\ foe,x,y",
        "Masque,x,y",
        "x,y",
        "Title\n,x,y",
        "Title,,\n,,\nmove,x,y",
        "Round 1, the docks\n\nAl,x,y",
        "One, two, three\nAl,x,y",
        "Year,2024\n,x,y",
        "Report\nPrinted,2024-01-02\n\nAl,x,y",
        ",Louie,\n,x,y",
        "Title\nx,y",
    ],
)
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_headers_and_titles(head, separator):
    matrix = parse_csv(f"{head}\na,0.5,-0.25\nb,1,2\n".replace(",", separator))
    assert (matrix.rows, matrix.columns) == (("a", "b"), ("x", "y"))
    assert matrix.payoffs.tolist() == GAME


@pytest.mark.parametrize(
    "text",
    [
        "| | x | y |\n|:--|--:|--:|\n| a | 0.5 | -0.25 |\n| b | 1 | 2 |",
        "     x     y\na  0.5 -0.25\nb    1     2",
        ",,x,,y\n,a,0.5,,-0.25\n,b,1,,2",
        ",x,y,Row min\na,0.5,-0.25,-0.25\nb,1,2,1\nMax,1,2",
        "you \\ foe,x,y\na,0.5,-0.25\nb,1,2\nTotal,1.5,1.75",
    ],
)
def test_tables_laid_out_for_the_eye(text):
    matrix = parse_csv(text)
    assert (matrix.rows, matrix.columns) == (("a", "b"), ("x", "y"))
    assert matrix.payoffs.tolist() == GAME


def test_a_move_called_max_is_kept():
    assert parse_csv(",x,y\nAl,5,6\nBo,1,2\nMax,0,3").rows == ("Al", "Bo", "Max")


LABELS = [
    ("4/2", "3/3"),
    ("6/0", "5/1"),
    ("2-Apr", "3-Mar"),
    ("4/2/2026", "3/3/2026"),
    ("02.04.2026", "03.03.2026"),
    ("2026-04-02 00:00:00", "2026-03-03 00:00:00"),
    ("02. Apr", "03. Mär"),
    ("6/0", "46143"),
    ("46143", "6/0"),
    ("Jab", "4/2"),
]
DOUBTFUL = [("46114", "46084"), ("1/2", "2/3")]


@pytest.mark.parametrize("corner", ["", "you \\ foe", "Move", "Masque"])
@pytest.mark.parametrize("columns", LABELS + DOUBTFUL)
@pytest.mark.parametrize("rows", LABELS + DOUBTFUL)
def test_maneuvers_and_the_dates_made_of_them_are_labels(corner, rows, columns):
    text = written([[corner, *columns], [rows[0], *GAME[0]], [rows[1], *GAME[1]]])
    if corner == "Masque" and (rows in DOUBTFUL or columns in DOUBTFUL):
        with pytest.raises(SizeupError, match='labels="both"'):
            parse_csv(text)
    else:
        matrix = parse_csv(text)
        assert (matrix.rows, matrix.columns, matrix.payoffs.tolist()) == (rows, columns, GAME)


@pytest.mark.parametrize("names", LABELS + DOUBTFUL)
@pytest.mark.parametrize("edge", ["rows", "columns"])
def test_labels_on_one_edge(names, edge):
    beside = [[name, *row] for name, row in zip(names, GAME, strict=True)]
    text = written(beside if edge == "rows" else [names, *GAME])
    doubtful = names in DOUBTFUL or (names[0], edge) == ("Jab", "columns")
    if doubtful:
        with pytest.raises(SizeupError, match=f'could be labels or payoffs.*labels="{edge}"'):
            parse_csv(text)
    matrix = parse_csv(text, edge if doubtful else "auto")
    assert (getattr(matrix, edge), matrix.payoffs.tolist()) == (names, GAME)


@pytest.mark.parametrize(
    ("text", "payoffs"),
    [
        ("5", [[5]]),
        ("4,-2,1", [[4, -2, 1]]),
        ("4\n-2\n1", [[4], [-2], [1]]),
        ("1/2,1/4", [[0.5, 0.25]]),
        ("a,4,-2", [[4, -2]]),
        ("Turn 1\n4\n-2", [[4], [-2]]),
        (",x\na,4\nb,-2", [[4], [-2]]),
        (",x,y\na,4,-2", [[4, -2]]),
        ("x,y\n4,-2", [[4, -2]]),
        ("x,y\n0.3,1\n0.6,0\n0.4,1", [[0.3, 1], [0.6, 0], [0.4, 1]]),
        ("a,4\nb,-2", [[4], [-2]]),
        ("1,2,3\n4,5,6", [[1, 2, 3], [4, 5, 6]]),
        ("r1,1,2,3\nr2,4,5,6", [[1, 2, 3], [4, 5, 6]]),
        (",0,1\n0,4,5\n1,6,7", [[4, 5], [6, 7]]),
        ('"V1" "V2"\n"1" 4 5\n"2" 6 7', [[4, 5], [6, 7]]),
        ("1/2,1/4\n3/4,1/8", [[0.5, 0.25], [0.75, 0.125]]),
        ("2/4,4/4\n0/4,1/4", [[0.5, 1], [0, 0.25]]),
        ("40000,50000\n60000,45000", [[40000, 50000], [60000, 45000]]),
        ('"1,234",0.5\n1,2', [[1234, 0.5], [1, 2]]),
        ("1,234;0,5\n1;2", [[1.234, 0.5], [1, 2]]),
        ("1.234;0,5\n1;2", [[1234, 0.5], [1, 2]]),
        ("1.234,5\n1,2", [[1.234, 5], [1, 2]]),
        ('"1,-1","-2,2"\n"0,0","3,-3"', [[1, -2], [0, 3]]),
        (",x,y\na,(2,0),(0,2)\nb,(0, 2),(1, 1)", [[2, 0], [0, 1]]),
        ("2, 0;0, 2\n0, 2;1, 1", [[2, 0], [0, 1]]),
    ],
)
def test_shapes_and_numbers(text, payoffs):
    assert parse_csv(text).payoffs.tolist() == payoffs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("just,some\nwords,here", "not a number"),
        ("1,2\n3", "line 2 has 1 payoff, but line 1 sets out 2 columns"),
        ("1,2,3\n4,,6", "line 2, column 2: the cell is empty"),
        ("1,2,x\n4,5,6", "line 1, column 3: 'x' is not a number"),
        ("1,x\n3,4", "'x' is not a number"),
        ("x,2\n3,4", "'x' is not a number.*labels"),
        ("about 1,-1,3\n9,2,-1\n-3,4,1", "could be labels or payoffs"),
        ("n/a,2\n3,4", "'n/a' is not a number"),
        (",7,-1\n-2,1,0\n1,4,3", "first cell is empty.*labels=.both"),
        ("1,2,3\n,5,6\n7,8,9", "line 2, column 1: the cell is empty"),
        ("x,y,z\n,5,6\n7,8,9", "line 2, column 1: the cell is empty"),
        ("you \\ foe,4/0,3/1", "labels, but no payoffs"),
        ("46114,46084\n46143,0.5", "labels=.both"),
        ("nan,2\n3,4", "'nan' is not a number"),
        ("nan,inf\n3,4", "'nan' is not a number"),
        (",x,y\na,#DIV/0!,2\nb,3,4", "line 2, column 2"),
        (",x,y\na,p,q\nb,3,4", "line 2, column 2"),
        (",x,y\na,1,2\nb,,", "line 3 has 0 payoffs"),
        (",x,y\na,,\nb,1,2", "line 2 has 0 payoffs"),
        (",x,y\na,0,5,0,25\nb,1,5,2,5", "line 2 has 4 payoffs"),
        (",x,y\na,2-Jan,1\nb,1,2", "'2-Jan' is a date"),
        ('"a,1,2\n"b,3,4\nc,5,6', "line 1: a quote is left open"),
        ("1,234;2\n3;4", "could be 1.234 or 1234"),
        ("1.234;2\n3;4", "could be 1.234 or 1234"),
        ("Al,x,y\n1,5,6\n2,7,8\n3,9,0", "labels=.columns.*labels=.both"),
        ("1e999,1\n2,3", "over the limit"),
        ("1," * 1001, "1,000 x 1,000"),
        ("1\n" * 1001, "1,000 x 1,000"),
        ("1\n" * 5000, "1,000 x 1,000"),
        ('"3, 3","0, 5"\n"5, 0","1, 1"', "not zero-sum.*6 at line 1, column 1.*2 at line 2, col"),
        ('"3,3","0,5"\n"5,0","1,1"', "one number or both payoffs"),
        ("2,0;0,2\n0,2;1,1", "one number or both payoffs"),
        ("(1,1),0\n0,(2,2)", "holds two payoffs"),
        ('"1, -1",2\n3,4', "holds two payoffs"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(SizeupError, match=message):
        parse_csv(text)


def test_the_labels_option_decides():
    text = "1,2\n3,4"
    read = {edge: parse_csv(text, edge).payoffs.tolist() for edge in ("both", "rows", "columns")}
    assert read == {"both": [[4]], "rows": [[2], [4]], "columns": [[3, 4]]}
    assert parse_csv("4/2,3/3\n1,2", "none").payoffs.tolist() == [[2, 1], [1, 2]]


def test_what_was_skipped_or_assumed_is_said():
    assert parse_csv("Docks\n,x\na,1").notes == ("Skipped line 1: 'Docks'.",)
    assert "date" in parse_csv(",2-Apr\na,1").notes[0]
    assert "percent" in parse_csv("50%,50").notes[0]
    assert parse_csv(",x,y\na,1,2").notes == ()


def test_fractions_are_exact():
    exact = parse_csv("0.1,1/3,-1\n12.5%,1e-3,0").fractions()
    assert exact == [[Fraction(1, 10), Fraction(1, 3), -1], [Fraction(1, 8), Fraction(1, 1000), 0]]


def test_labels_are_plain_and_distinct():
    matrix = parse_csv(",x,x,\x1b[31my\na,1,2,3\n,4,5,6")
    assert (matrix.rows, matrix.columns) == (("a", "row 2"), ("x", "x (2)", "y"))


@pytest.mark.parametrize("game", HARD_GAMES, ids=lambda game: game["name"])
def test_hard_games_read_back(game):
    assert parse_csv(written(game["payoffs"])).payoffs.tolist() == game["payoffs"]


def test_our_export_reads_back_exactly():
    names = [
        "6/0",
        "4/2",
        "=1+1",
        "-3",
        "@x",
        "a, b",
        'the "kick"',
        "é;è",
        "7",
        "# 1",
        "Total Defense",
    ]
    names += ["3/0+ht-only", "(1,2)", "a|b|c", "Note: he ducks and runs", "---", "Max", "x\\y"]
    dice = random.Random(1)
    for _ in range(500):
        rows, columns = (dice.sample(names, dice.randint(1, 5)) for _ in range(2))
        draw = dice.choice([dice.random, lambda: round(dice.uniform(-9, 9), 3), lambda: 1e-17])
        payoffs = [[draw() for _ in columns] for _ in rows]
        guard = {name: "'" * (name[0] in "=+-@") + name for name in names}
        body = [[guard[name], *row] for name, row in zip(rows, payoffs, strict=True)]
        text = written([["you \\ foe", *map(guard.get, columns)], *body])
        matrix = parse_csv(text)
        assert (list(matrix.rows), list(matrix.columns)) == (rows, columns), text
        assert matrix.payoffs.tolist() == payoffs, text


def test_random_tables_keep_their_numbers():
    dice = random.Random(2)
    for _ in range(600):
        height, width = dice.randint(2, 5), dice.randint(2, 5)
        payoffs = [[dice.randint(-999, 999) / 100 for _ in range(width)] for _ in range(height)]
        form = dice.choice(["{}", "{:.2f}", "{:.0%}", " {} ", "{:+}", "{:.4e}"])
        mark, minus = dice.choice(".,"), dice.choice("-\u2212")
        table = [
            [form.format(payoff).replace(".", mark).replace("-", minus) for payoff in row]
            for row in payoffs
        ]
        name = dice.choice(["{}/0", "move {}", "{}-Apr", "4/{}/2026"]).format
        if beside := dice.random() < 0.6:
            table = [[name(number), *row] for number, row in enumerate(table, 1)]
        if dice.random() < 0.6:
            corner = [dice.choice(["", "Al"])] * beside
            table.insert(0, corner + [name(number + 6) for number in range(width)])
        table.insert(dice.randint(0, len(table)), [""] * dice.randint(0, 4))
        title = dice.choice(["", "Odds\n", "The fight at the docks, 2026\n\n"])
        text = title + written(table, dice.choice(",;\t"))
        try:
            matrix = parse_csv(text)
        except SizeupError as error:  # a blank line amid bare rows could part two matrices
            if beside or height < 3 or 'blocks="one"' not in str(error):
                raise
            matrix = parse_csv(text, blocks="one")
        assert matrix.payoffs.tolist() == payoffs, text


def test_json_is_named_for_what_it_is():
    with pytest.raises(SizeupError, match="this is JSON"):
        parse_csv('{"payoffs": [[1, 2]]}')

"""However a file is damaged, a reader gives a sound result or our own error."""

import json
import random

import numpy as np
import pytest

from payoffs import Fighter
from payoffs.files.matrices.readings import LABELS, Reading, read_matrix
from payoffs.text.disk import read_text
from payoffs.text.documents import parse_toml, read_json
from payoffs.text.errors import SizeupError

SHEET = json.dumps(
    {
        "profile": {"name": "Mei"},
        "attributes": [{"attr_id": key, "calc": {"value": 11}} for key in ("st", "ht", "hp")],
        "skills": [{"children": [{"name": "Judo", "difficulty": "dx/h", "calc": {"level": 14}}]}],
    }
)
SAMPLES = {
    "csv": [
        "you \\ foe,6/0,4/2\n4/0,0.25,-1\n3/1,1/3,50%\n",
        "sep=;\nTitle\n\n;a;b;Total\nx;0,5;1;1,5\ny;2;3;5\nMax;2;3\n",
        '"1, -1","(2,-2)"\n"0, 0","3,-3"\n',
        "1 2\n3 4\n",
    ],
    "nfg": [
        'NFG 1 R "t" { "a" "b" } { 2 1 }\n1 -1 1/2 -0.5\n',
        'NFG 1 D "" { "a" "b" } { { "x" } { "y" "z" } } "" { { "" 1, -1 } } 1 0\n',
    ],
    "gcs": [SHEET],
    "json": [SHEET, '{"a": {"a": 1}, "b": [1.5, true], "a": 2}'],
    "toml": ["# c\n[rules]\ndraw = 0.5\n[f.\"Al\"]\nart = \"hard 13\"\nm = [{a = 1}, '''x''']\n"],
}
SCRAPS = [
    *"\n\r\t ,;|\"'\\/#{}[]()=-+.%:0179e\0\x1b\xa0“”²½\u2212\u0663\ud800",
    *("null", "nan", "True", "1e999", "9" * 500, "1,234", "2-Apr", "46114", "[]", "{}", "sep="),
]


def damaged(text, dice):
    for _ in range(dice.choice([1, 1, 2, 3, 8])):
        start, other = dice.randint(0, len(text)), dice.randint(0, len(text))
        patch = dice.choice(["", dice.choice(SCRAPS), dice.choice(SCRAPS), text[other:][:12]])
        text = text[:start] + patch + text[start + dice.choice([0, 0, 1, 1, 2, 9, 60]) :]
    return text.encode(dice.choice(["utf-8"] * 5 + ["utf-16"]), "surrogatepass")


def check_matrix(path, dice):
    matrix = read_matrix(read_text(path), Reading(dice.choice(["auto"] * 8 + list(LABELS))))
    assert matrix.payoffs.shape == (len(set(matrix.rows)), len(set(matrix.columns)))
    assert np.array_equal(np.array(matrix.fractions(), dtype=float), matrix.payoffs)


def check_sheet(path, dice):
    fighter = Fighter.parse(f"{path} {dice.choice(['', 'art judo'])}")
    assert Fighter.parse(fighter.text).text == fighter.text


CHECKS = {
    "csv": check_matrix,
    "nfg": check_matrix,
    "gcs": check_sheet,
    "json": lambda path, _: json.dumps(read_json(path), allow_nan=False),
    "toml": lambda path, _: json.dumps(parse_toml(read_text(path)), allow_nan=False, default=str),
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_damaged_files(tmp_path, kind):
    dice, path, refusals, cases = random.Random(1), tmp_path / f"a.{kind}", [], 300
    for _ in range(cases):
        path.write_bytes(damaged(dice.choice(SAMPLES[kind]), dice))
        try:
            CHECKS[kind](path, dice)
        except SizeupError as error:
            refusals.append(str(error).removeprefix(f"{path}: "))
    assert cases // 20 < cases - len(refusals) < cases
    assert [text for text in refusals if not text.isprintable() or len(text) > 320] == []

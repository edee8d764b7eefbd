import pytest

from payoffs import Campaign
from payoffs.text.documents import parse_json, parse_toml, read_json
from payoffs.text.errors import SizeupError


def test_toml_forgives_a_word_processor():
    text = "a\xa0= “Big Al” # it's\nb = True\nc = \u2018Al\u2019s\u2019\nd = \u22122\nTrue = 1"
    assert parse_toml(text) == {"a": "Big Al", "b": True, "c": "Al\u2019s", "d": -2, "True": 1}


def test_what_is_inside_quotes_is_never_mended():
    inside = "the “True”\xa0\u2212 way,] // #"
    assert parse_toml(f'a = "{inside}"\nb = True')["a"] == inside
    assert parse_toml(f"a = '''{inside}\n'''\nb = True")["a"] == inside + "\n"
    assert parse_json(f'{{"a": "{inside}", "b": True}}')["a"] == inside


def test_json_forgives_hand_editing():
    assert parse_json('// mine\n{“a”:\xa0[1, 2,], "b": False,}') == {"a": [1, 2], "b": False}


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("style = zamboni", "put quotes round"),
        ("move = 4/2", "put quotes round"),
        ("skill = 14", "given twice"),
        ("st: 12", "key = value"),
        ("st =", "give a value"),
        ("draw = 0,5", "with a point"),
        ('name = "Al', "close the quotes"),
        ("[fighters.Big Al]", "Big Al"),
        ("[rules", "close the heading"),
        ("; note", "comment with #"),
        ('sheet = "C:\\Users\\al.gcs"', "single quotes"),
        ("big al = 1", "quotes round a key"),
    ],
)
def test_toml_mistakes_give_file_line_and_hint(tmp_path, line, hint):
    (tmp_path / "a.toml").write_text(f"skill = 13\n{line}\nht = 9\n")
    with pytest.raises(SizeupError, match=f"a.toml: line 2: .*{hint}"):
        Campaign.load(tmp_path / "a.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ('{"a": 1,\n"b": [', "line 2, column 7: .*cut short"),
        ('{"a": 1\n"b": 2}', "line 2, column 1"),
        ('{"a": 1, "b": {"a": 2},\n"a": 3}', "the key 'a' is given twice"),
    ],
)
def test_json_mistakes_give_file_and_line(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(SizeupError, match=f"a.json: {message}"):
        read_json(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("parse", "nested"),
    [
        (parse_json, lambda levels: "[" * levels + "]" * levels),
        (parse_toml, lambda levels: "a = " + "[" * (levels - 1) + "]" * (levels - 1)),
        (parse_toml, lambda levels: ".".join("a" * levels) + " = 1"),
        (parse_toml, lambda levels: "[" + ".".join(['"a"'] * (levels - 1)) + "]"),
    ],
)
def test_fifty_levels_are_the_limit(parse, nested):
    assert parse(nested(50))
    for levels in (51, 100_000):
        with pytest.raises(SizeupError, match="50 levels"):
            parse(nested(levels))


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        *((parse_json, f"[{number}]") for number in ("NaN", "-Infinity", "1e999", "9" * 5000)),
        *(
            (parse_toml, f"a = {number}")
            for number in ("nan", "inf", "9" * 5000, "0x" + "f" * 5000)
        ),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_numbers_that_are_no_use(parse, text):
    with pytest.raises(SizeupError, match="too large, or is not a number"):
        parse(text)

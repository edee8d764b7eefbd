import numpy as np
import pytest

from payoffs.files.matrices.readings import Reading, read_matrix
from payoffs.text.errors import SizeupError
from solver.questions.solve import solve

NFG = 'NFG 1 R "" { "Al" "Bo" } { 1 2 } 1 -1 2 -2'


@pytest.mark.parametrize("name", ["game.csv", "game.nfg", "game"])
@pytest.mark.parametrize("text", [NFG, "1;2\r\n"])
def test_content_decides_the_format(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("utf-16"))
    assert solve(tmp_path / name).column_costs == [0, 1]


@pytest.mark.parametrize(
    ("text", "labels", "message"),
    [
        (NFG, "rows", "game.nfg: labels is for CSV"),
        (NFG.replace("NFG", "NGF"), "auto", "game.nfg: line 1, column 1: expected 'NFG'"),
        ("1,2", "colums", "Did you mean 'columns'"),
    ],
)
def test_refusals(tmp_path, text, labels, message):
    (tmp_path / "game.nfg").write_text(text)
    with pytest.raises(SizeupError, match=message):
        solve(tmp_path / "game.nfg", labels=labels)


def test_the_largest_matrix(tmp_path):
    payoffs = np.random.default_rng(1).integers(-99, 99, (1000, 1000))
    np.savetxt(tmp_path / "game.csv", payoffs, fmt="%d", delimiter=",")
    assert np.array_equal(
        read_matrix((tmp_path / "game.csv").read_text(), Reading()).payoffs, payoffs
    )

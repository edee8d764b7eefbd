"""What the command does for itself where a system or a locale would not."""

import os
import subprocess
import sys
from pathlib import Path

from cli.main import _expanded
from cli.output.report import Table, as_text


def test_pipes_carry_utf8_whatever_the_locale(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    ran = subprocess.run(
        [sys.executable, "-m", "cli", "solve", "-", "--engine", "highs"],
        input="Café\n,x\n龍,1\n".encode(),
        capture_output=True,
        cwd=tmp_path,
        env={**os.environ, **ascii_only, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    assert "龍" in ran.stdout.decode()
    assert "Café" in ran.stderr.decode()


def test_wildcards_are_expanded_as_a_windows_user_expects(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.gcs", "a.gcs", "[old] c.txt"):
        Path(name).touch()
    assert _expanded(["roster", "*.gcs", "[old]*"]) == ["roster", "a.gcs", "b.gcs", "[old] c.txt"]
    assert _expanded(["*.nfg", "[ab].gcs", "70%"]) == ["*.nfg", "[ab].gcs", "70%"]


def test_a_wrapped_table_keeps_its_cells_as_written():
    text = as_text([Table(["False", "why"], [["1,000", "so " * 40], ["007", "False"]])])
    assert text.split() == [
        "False",
        "why",
        "-" * 7,
        "-" * 71,
        "1,000",
        *["so"] * 40,
        "007",
        "False",
    ]

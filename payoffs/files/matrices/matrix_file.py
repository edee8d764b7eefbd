"""Any two-player matrix game from a file."""

import re
from pathlib import Path
from typing import Any, get_args

from payoffs.files.matrices.csv_labels import Labels as Labels
from payoffs.files.matrices.matrix_csv import Reading, parse_csv
from payoffs.files.matrices.nfg import is_nfg, parse_nfg
from payoffs.files.matrices.payoff_table import MatrixFile as MatrixFile
from payoffs.text.disk import AnyPath, named, read_text
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import look_up

LABELS: dict[str, Labels] = {word: word for word in get_args(Labels)}


def read_matrix(path: AnyPath, labels: str = "auto", **options: Any) -> MatrixFile:
    """Read a table or an .nfg file, told apart by content. The options are those of `Reading`."""
    reading = Reading(look_up(labels, LABELS, "--labels value"), **options)
    text = read_text(path)
    with within(named(path)):
        if re.match(r'\s*\{\s*["}]', text):
            raise SizeupError("this is JSON. Give only its list of rows, or CSV, or .nfg.")
        # A spoiled heading should be reported as one, not as a bad table.
        spoiled = Path(path).suffix.lower() == ".nfg" and "{" in text
        if not (is_nfg(text) or spoiled):
            return parse_csv(text, reading)
        for option, value in vars(reading).items():
            if value and value != "auto":
                raise SizeupError(f"--{option} is for CSV; an .nfg file has only one reading.")
        return parse_nfg(text)

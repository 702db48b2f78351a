"""The data files that hold the built-in lexicons and the rules' words."""

import csv
from pathlib import Path

LEXICONS = Path(__file__).parent / "lexicons"


def read_values(path: Path) -> dict[str, float]:
    """A ``term,value,forms`` file, in which the forms, parted by "|", share their term's value."""
    values = {}
    with path.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    for term, text, forms in rows:
        values[term] = value = float(text)
        if forms:
            for form in forms.split("|"):
                values[form] = value
    return values

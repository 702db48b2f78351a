"""The row counts and settings that a report or a workbook was made with."""

import pandas as pd

from termlens.analyses.overview.reading import row_counts
from termlens.engine.basis import RELEASE
from termlens.export.results import Results

ROLE_LABELS = {
    "text": "Text column",
    "outcome": "Outcome",
    "by": "Groups",
    "date": "Date",
    "rating": "Rating",
    "weight": "Survey weight",
    "id": "Row id",
    "unit": "Unit",
}


def basis(results: Results) -> str:
    """What a reader must know of the data before any figure."""
    state = results.state
    weighted = (
        state.weight and f"Shares and means are weighted by “{state.weight}”; counts are not."
    )
    sentences = [*row_counts(results.now), weighted, state.table.frame.attrs.get("note")]
    return " ".join(str(each) for each in sentences if each)


def settings(results: Results) -> pd.DataFrame:
    """``Setting`` and ``Value``, leaving out what is not in use or is repeated."""
    state = results.state
    labels = state.table.labels
    rows: dict[str, object] = {
        "Made with": RELEASE,
        "About the table": state.table.frame.attrs.get("note"),
        **{label: getattr(state, role) for role, label in ROLE_LABELS.items()},
    }
    columns = [question.state.text for _, question in results.by_question()]
    for column in (*columns, *(getattr(state, role) for role in ROLE_LABELS)):
        rows[f"Wording of {column}"] = labels.get(column)
    for prefix, question in results.by_question():
        described, _ = question.gathered(lambda each, now: each.described(now))
        rows[f"{prefix}Rows"] = " ".join(row_counts(question.now))
        for each in described:
            rows |= {
                prefix + name: value for name, value in each.items() if value != rows.get(name)
            }
    filled = [(name, str(value)) for name, value in rows.items() if value]
    return pd.DataFrame(filled, columns=["Setting", "Value"])

"""Result tables with plain headings and number formats."""

import pandas as pd

from termlens.tables.xlsx.contents import Table

PERCENT, WHOLE, TENTHS, THOUSANDTHS = "0.0%", "#,##0", "#,##0.0", "0.000"
SMALL_P = '[<0.001]"<0.001";0.000'

# Any other name is written with spaces and a capital.
_WORDS = {
    "aicc": "AICc",
    "bic": "BIC",
    "adjusted_terms": "Terms adjusted for",
    "count": "Uses",
    "f1": "F1",
    "held_out_r_squared": "R², held out",
    "high": "95% high",
    "low": "95% low",
    "mean_with": "Mean with it",
    "mean_without": "Mean without it",
    "q_value": "q-value",
    "rule_text": "Rule",
    "smooth": "Trend line",
    "smooth_high": "Trend, 95% high",
    "smooth_low": "Trend, 95% low",
    "training_r_squared": "R², in training",
    "unscored": "With no score",
}
_CODED = {"group": "Net", "person": "By a person", "rule": "By rule", "model": "By the model"}
_SCORED = {"mean": "Mean sentiment", "estimate": "Mean sentiment"}
_WORDS_IN = {
    "Codes": _CODED,
    "Nets": _CODED | {"code": "Net"},
    "Features": _SCORED,
    "Net Promoter Score": {"estimate": "NPS"},
    "Sentiment": _SCORED,
    "Sentiment by group": _SCORED,
    "Sentiment by rating": _SCORED,
    "Sentiment over time": _SCORED,
    "Sentiment terms": _SCORED | {"score": "Lexicon score"},
    "Volume over time": {"estimate": "Volume"},
}
_SHARES = {
    *("share", "share_elsewhere", "variance_explained"),
    *("promoters", "passives", "detractors", "precision", "recall", "accuracy"),
}
_NAMED_BY_USER = ("Coder confusion",)  # its headings are codes


def plain_table(kind: str, frame: pd.DataFrame) -> Table:
    """``kind`` is the sheet's title, less the name of its question."""
    if kind in _NAMED_BY_USER:
        return Table([frame])
    words = _WORDS | _WORDS_IN.get(kind, {})
    # An interval is of the estimate if there is one, and otherwise of the share.
    shares = _SHARES | ({"low", "high"} if "share" in frame and "estimate" not in frame else set())
    formats = {
        place: PERCENT if name in shares else style
        for place, (name, cells) in enumerate(frame.items())
        if (style := number_format(str(name), cells))
    }
    flags = {
        str(name): frame[name].map({True: "Yes", False: "No"}) for name in frame.select_dtypes(bool)
    }
    frame = frame.assign(**flags)
    if "figure" in frame:
        frame["figure"] = [_heading(name, words) for name in frame["figure"]]
    return Table([frame.rename(columns=lambda name: _heading(str(name), words))], formats)


def number_format(name: str, cells: "pd.Series[float]") -> str | None:
    if cells.dtype.kind not in "iuf":
        return None
    if name in ("q_value", "p_value"):
        return SMALL_P
    if cells.dtype.kind != "f" or name.endswith("_base"):
        return WHOLE
    return TENTHS if cells.abs().gt(10).any() else THOUSANDTHS


def _heading(name: str, words: dict[str, str]) -> str:
    return words.get(name) or name[:1].upper() + name[1:].replace("_", " ")

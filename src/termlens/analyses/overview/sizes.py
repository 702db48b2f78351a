"""Each theme's size and sentiment, and the findings that those give."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from termlens.analyses.codes.summary import summaries
from termlens.analyses.compare.findings import gaps
from termlens.analyses.overview.themes import has_codes, proposed_codes
from termlens.analyses.sentiment.results import scores_or_blank
from termlens.compare.estimates import share_table, sums
from termlens.core.arrays import Floats
from termlens.core.wording import listed, percent, signed
from termlens.engine.basics import repeats, weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.findings import Bars, Finding, Search, Subject
from termlens.engine.report import ROWS, quoted
from termlens.engine.variable_filters import HasTag

NAMED = 3


@derived
def theme_sizes(now: Snapshot, subject: Subject) -> pd.DataFrame:
    """The largest: ``theme``, ``documents``, ``share`` from ``low`` to ``high``, ``sentiment``."""
    if has_codes(now):
        table = summaries(now, subject.rows, about_feature=False)[0]
    else:
        scores = scores_or_blank(now, about_feature=False)
        table = proposed_codes(now).summary(scores, weights(now), subject.rows)
    table = table[:-1].rename(columns={"code": "theme", "answers": "documents"})
    table = table.reindex(columns=["theme", "documents", "share", "low", "high", "sentiment"])
    table = table[table["documents"] > 0].nlargest(ROWS, "share").reset_index(drop=True)
    if (lacking := table["low"].isna()).any():  # an estimate brings its own
        themes = tuple(table["theme"][lacking])
        table.loc[lacking, ["low", "high"]] = _intervals(now, subject, themes)
    return table


@derived
def _intervals(now: Snapshot, subject: Subject, themes: tuple[str, ...]) -> Floats:
    """The ends of the interval of each theme's share."""
    cells = (
        sums(subject.themes.rows(name), weights(now), subject.rows - 1, 1, repeats(now))
        for name in themes
    )
    return np.vstack([share_table(each)[["low", "high"]].to_numpy() for each in cells])


def searches(now: Snapshot, subject: Subject) -> Iterator[Search]:
    if not len(table := theme_sizes(now, subject)):
        return
    shares = dict(zip(table["theme"], table["share"], strict=True))
    first, *others = [f"{quoted(name)} ({percent(shares[name])})" for name in [*shares][:NAMED]]
    then = f", then {listed(others)}" if others else ""
    top = table["theme"][0]
    largest = Finding(
        "size",
        f"People talk most about {first}{then}.",
        {"item": HasTag(subject.key, top)},
        Bars("Share of documents", shares, top),
        "codes",
        theme=top,
    )
    yield Search([largest])

    scores = dict(table.dropna(subset="sentiment")[["theme", "sentiment"]].to_numpy())
    scores = dict(sorted(scores.items(), key=lambda each: each[1]))
    ends = [(name, is_top) for is_top in (False, True) for name in [*scores][-is_top:][:1]]
    found = gaps(now, subject, scores_or_blank(now, about_feature=False), None, dict(ends))
    clear = {(gap.theme, gap.those > gap.others): gap for gap in found}
    candidates = [
        Finding(
            "sentiment",
            f"People feel {'best' if is_top else 'worst'} about {quoted(name)} (sentiment "
            f"{signed(round(scores[name]))}, against "
            f"{signed(round(clear[name, is_top].overall))} overall).",
            {"item": HasTag(subject.key, name)},
            Bars("Mean sentiment, from −100 to +100", scores, name, "+.0f"),
            "sentiment",
            {},
            clear[name, is_top].logworth,
            name,
        )
        for name, is_top in ends
        if (name, is_top) in clear and len(scores) > 1 and not (is_top and scores[name] < 0)
    ]
    yield Search(candidates, len(subject.themes.names))

"""What the report says about each result. Every list is cut short, so its size is bounded."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from termlens.analyses.codes.results import assignment
from termlens.analyses.compare import by_group
from termlens.analyses.compare.over_time import Tracked, selected_trend
from termlens.analyses.drivers import outputs as driver_outputs
from termlens.analyses.terms.results import term_list
from termlens.analyses.topics import outputs as topic_outputs
from termlens.charts.codes import codes_chart
from termlens.charts.compare import interval_chart
from termlens.charts.compare_time import plot_trend
from termlens.charts.drivers import ranked_chart
from termlens.charts.figure import POSITIVE, figure, labels
from termlens.charts.sentiment import feature_bars, score_histogram
from termlens.charts.topics import topic_sizes
from termlens.core.arrays import Ints
from termlens.drivers.narrative import listed, percent
from termlens.engine.basics import corpus, has_text, weights
from termlens.engine.search import term_hits
from termlens.export.report.quoting import Quote, quote
from termlens.export.results import Results
from termlens.text.corpus import Corpus

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

ROWS, NAMED, QUOTED, LONGEST_CELL = 15, 5, 3, 140
CONFIDENT = 10  # scored documents that a feature needs before it is called best or worst

COUNT, SHARE, NUMBER, TEXT = "{:,.0f}", "{:.1%}", "{:.3g}", "{}"


@dataclass(frozen=True)
class Section:
    """``table`` holds text, with headings for column names."""

    findings: list[str]
    chart: "Figure | None" = None
    table: pd.DataFrame | None = None
    quotes: list[Quote] = field(default_factory=list)


def _table(frame: pd.DataFrame, columns: Mapping[str, tuple[str, str]]) -> pd.DataFrame:
    """The first rows, given a heading and a format for each column that is wanted."""
    return pd.DataFrame(
        {
            heading: [_cell(value, style) for value in frame[key].head(ROWS)]
            for key, (heading, style) in columns.items()
            if key in frame
        }
    )


def _cell(value: Any, style: str) -> str:
    text = "" if pd.isna(value) else style.format(value)
    return text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - 1] + "…"


def _name(value: object) -> str:
    return f"“{_cell(value, TEXT)}”"


def _overlap(floor_of_higher: float, ceiling_of_lower: float) -> str:
    if floor_of_higher > ceiling_of_lower:
        return "Their 95% intervals do not overlap."
    return "Their 95% intervals overlap, so the difference may be chance."


def _quotes(texts: Corpus, first: Ints, last: Ints, reasons: list[str]) -> list[Quote]:
    if not len(first):
        return []
    places = zip(texts.rows_of(first), *texts.spans(first, last), reasons, strict=True)
    return [quote(texts.text(row), start, end, reason) for row, start, end, reason in places]


def terms(results: Results) -> Section:
    found = term_list(results.now)
    top = found.nlargest(ROWS, "documents")
    named = [f"{_name(row.term)} ({row.documents:,})" for row in top.head(NAMED).itertuples()]
    bars = {"type": "bar", "orientation": "h", "marker": {"color": POSITIVE}, "hoverinfo": "x"}
    places = list(range(len(top)))
    chart = figure(
        [bars | {"x": top["documents"].tolist(), "y": places}],
        height=70 + 20 * len(top),
        xaxis={"title": {"text": "Documents"}},
        yaxis={"tickvals": places, "ticktext": labels(top["term"], 30), "autorange": "reversed"},
    )
    findings = [f"There are {len(found):,} terms. Those in most documents are {listed(named)}."]
    if top["term"].str.contains("·").any():
        findings.append("A dot marks a term whose forms are counted together.")
    return Section(findings, chart)


def sentiment(results: Results) -> Section:
    scores = results.sentiment
    summary = scores.summary_in(has_text(results.now), weights(results.now))
    documents, share = summary["documents"], summary["share"]
    if not documents["all"]:
        return Section(["No document holds a phrase from the lexicon, so none has a score."])
    findings = [
        f"{documents['all']:,} documents have a score, and their mean is "
        f"{summary['mean']['all']:+.1f} on a scale from −100 to +100.",
        f"{percent(share['positive'])} of the documents are positive and "
        f"{percent(share['negative'])} negative. {documents['no evidence']:,} hold no sentiment "
        "phrase; they have no score and are not counted as neutral.",
    ]
    quotes = []
    for sign in (-1, 1):
        strength = np.nan_to_num(sign * scores.scores)
        rows = np.flatnonzero(strength > 0)
        rows = rows[np.argsort(strength[rows], kind="stable")]
        # From the middle of the range upwards: the very strongest are seldom typical.
        places = np.unique((len(rows) * np.linspace(0.5, 0.9, QUOTED)).astype(int))
        for row in rows[places[: len(rows)]]:
            phrases = scores.phrases_in(np.array([row]))
            best = phrases.iloc[[int(np.argmax(sign * phrases["score"]))]]
            reason = f"Document score {scores.scores[row]:+.0f}"
            first, last = best["first"].to_numpy(), best["last"].to_numpy()
            quotes += _quotes(scores.corpus, first, last, [reason])
    chart = score_histogram(scores.scores, weights(results.now), height=240)
    return Section(findings, chart, quotes=quotes)


def features(results: Results) -> Section | None:
    groups = results.state.sentiment.groups
    found = results.sentiment.features(groups=groups, weights=weights(results.now)).head(ROWS)
    if found.empty:
        return None
    findings = [f"Opinions are most often about {listed([*map(_name, found['feature'][:NAMED])])}."]
    if len(solid := found[found["scored"] >= CONFIDENT].sort_values("mean")) > 1:
        worst, best = solid.iloc[0], solid.iloc[-1]
        findings.append(
            f"Of those charted, {_name(best['feature'])} scores highest ({best['mean']:+.0f} in "
            f"{best['scored']:,} documents) and {_name(worst['feature'])} lowest "
            f"({worst['mean']:+.0f} in {worst['scored']:,})."
        )
    return Section(findings, feature_bars(found))


def drivers(results: Results) -> Section | None:
    if not driver_outputs.in_use(results.now):
        return None
    found = results.drivers
    top = found.drivers
    findings = [
        f"{len(top):,} of {len(found.terms):,} candidates are associated with "
        f"{found.model.subject} at a false discovery rate of 5%. An association is not a cause.",
        *(found.describe(term) for term in top["term"].head(QUOTED)),
        *found.notes,
    ]
    size = "effect" if found.target is None else "odds_ratio"
    columns = {
        "term": ("Term", TEXT),
        "documents": ("Documents", COUNT),
        size: (size.replace("_", " ").capitalize(), NUMBER),
        "logworth": ("Logworth", "{:.1f}"),
        "q_value": ("q-value", "{:.2g}"),
    }
    quotes = []
    for term in top.loc[top["kind"] == "term", "term"].head(NAMED):
        runs = term_hits(results.now, term).runs
        middle = slice(len(runs.first) // 2, len(runs.first) // 2 + 1)
        reason = f"Mentions {_name(term)}"
        quotes += _quotes(corpus(results.now), runs.first[middle], runs.last[middle], [reason])
    return Section(findings, ranked_chart(found.terms, found.model), _table(top, columns), quotes)


def topics(results: Results) -> Section | None:
    if not topic_outputs.in_use(results.now):
        return None
    found = results.topics
    summary = found.summary.sort_values("documents", ascending=False, kind="stable")
    largest = summary.head(NAMED)
    named = [f"{_name(row['name'])} ({percent(row['share'])})" for _, row in largest.iterrows()]
    findings = [f"There are {len(found)} topics. The largest: {listed(named)}.", *found.notes]
    columns = {
        "name": ("Topic", TEXT),
        "terms": ("Strongest terms", TEXT),
        "documents": ("Documents", COUNT),
        "share": ("Share", SHARE),
    }
    quotes = [
        quote(
            found.counts.corpus.text(row["document"]),
            row["start"],
            row["end"],
            f"Typical of {_name(row['name'])}",
        )
        for _, row in largest.merge(found.passages(1), on="topic").iterrows()
    ]
    return Section(findings, topic_sizes(found), _table(summary, columns), quotes)


def codes(results: Results) -> Section | None:
    if not results.state.codebook.codes:
        return None
    coded = assignment(results.now)
    summary = coded.summary(weights=weights(results.now))
    top = summary.iloc[:-1].nlargest(ROWS, "answers")
    named = [f"{_name(row['code'])} ({percent(row['share'])})" for _, row in top[:NAMED].iterrows()]
    findings = [
        f"{percent(coded.coverage)} of the answers are coded, with {len(summary) - 1:,} codes. "
        f"The commonest: {listed(named)}."
    ]
    if by_model := int(summary["model"].sum()):
        findings.append(f"{by_model:,} codes were given by the model rather than a rule or person.")
    return Section(findings, codes_chart(pd.concat([top, summary.tail(1)], ignore_index=True)))


def groups(results: Results) -> Section | None:
    if (by := results.state.by) is None:
        return None
    table = by_group.sentiment_by_group(results.now, by).dropna(subset="estimate")
    top = table.nlargest(ROWS, "documents").sort_values("estimate", ascending=False)
    findings = []
    if len(solid := top[~top["small_base"]]) > 1:
        best, worst = solid.iloc[0], solid.iloc[-1]
        findings.append(
            f"By {_name(by)}, sentiment is highest for {_name(best['group'])} "
            f"({best['estimate']:+.1f}) and lowest for {_name(worst['group'])} "
            f"({worst['estimate']:+.1f}). {_overlap(best['low'], worst['high'])}"
        )
    if top["small_base"].any():
        findings.append("Groups marked * have too few documents to be ranked.")
    if len(table) > ROWS:
        findings.append(f"The {ROWS} largest of {len(table):,} groups are shown.")
    marked = by_group.marked_terms(results.now, by).table().query("marked and log_ratio > 0")
    words = marked.groupby("group", observed=True)["term"].agg(lambda each: ", ".join(each[:8]))
    findings.append(
        "The table lists terms that a group uses more than the others do, beyond chance."
        if len(marked)
        else "No group uses a term more than the others do, beyond chance."
    )
    columns = {"group": ("Group", TEXT), "term": ("Marked terms", TEXT)}
    chart = interval_chart(top, "Mean sentiment") if len(top) else None
    return Section(findings, chart, _table(words.reset_index(), columns))


def over_time(results: Results) -> Section | None:
    if (date := results.state.date) is None:
        return None
    trend = selected_trend(results.now, date, Tracked("sentiment"))
    findings = [f"Mean sentiment for each {trend.period}, under a smooth line with its 95% band."]
    if len(known := trend.table.dropna(subset="smooth")) > 1:
        low, high = (known.iloc[at] for at in (known["smooth"].argmin(), known["smooth"].argmax()))
        findings.append(
            f"The line is lowest in the {trend.period} starting {low['period']:%Y-%m-%d} "
            f"({low['smooth']:+.1f}) and highest in that starting {high['period']:%Y-%m-%d} "
            f"({high['smooth']:+.1f}). {_overlap(high['smooth_low'], low['smooth_high'])}"
        )
    chart = plot_trend(trend, title="Mean sentiment", shade=results.state.compare.shaded)
    return Section([*findings, *trend.notes], chart)


SECTIONS: dict[str, Callable[[Results], Section | None]] = {
    "Terms": terms,
    "Sentiment": sentiment,
    "What opinions are about": features,
    "Drivers": drivers,
    "Topics": topics,
    "Codes": codes,
    "Groups": groups,
    "Over time": over_time,
}


def sections(results: Results) -> Iterator[tuple[str, Section]]:
    """Each result in use, by title. One that cannot be had says why instead."""
    for title, make in SECTIONS.items():
        try:
            section = make(results)
        except ValueError as error:
            section = Section([f"Not available. {error}"])
        if section is not None:
            yield title, section

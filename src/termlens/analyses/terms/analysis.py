"""Terms, as the rest of the explorer uses them."""

from typing import TYPE_CHECKING

import pandas as pd

from termlens.analyses.terms.results import term_list
from termlens.charts.figure import POSITIVE, figure, labels
from termlens.core.wording import listed
from termlens.engine.analysis import Analysis
from termlens.engine.basics import term_counts
from termlens.engine.cache import Snapshot
from termlens.engine.report import NAMED, ROWS, Chapter, quoted, some
from termlens.engine.state import State
from termlens.text.languages import name_of

if TYPE_CHECKING:
    from termlens.text.vectorizer import Vectorizer


def chapter(now: Snapshot) -> Chapter:
    found = term_list(now)
    top = found[~found["term"].str.startswith("@")].nlargest(ROWS, "documents")
    named = [f"{quoted(row.term)} ({row.documents:,})" for row in top.head(NAMED).itertuples()]
    bars = {"type": "bar", "orientation": "h", "marker": {"color": POSITIVE}, "hoverinfo": "x"}
    places = list(range(len(top)))
    chart = figure(
        [bars | {"x": top["documents"].tolist(), "y": places}],
        height=70 + 20 * len(top),
        xaxis={"title": {"text": "Documents"}},
        yaxis={"tickvals": places, "ticktext": labels(top["term"], 30), "autorange": "reversed"},
    )
    findings = [f"There are {len(found):,} terms. Those in most documents are {listed(named)}."]
    if not named:
        return Chapter([f"There are {len(found):,} terms, and all are @handles."])
    if top["term"].str.contains("·").any():
        findings.append("A dot marks a term whose forms are counted together.")
    return Chapter(findings, chart)


def _vectorizer(now: Snapshot) -> "Vectorizer":
    from termlens.text.vectorizer import Vectorizer

    return Vectorizer(**vars(now.state.terms))


class TermsAnalysis(Analysis):
    subject = "terms"
    panels = ("termlens.analyses.terms.panel:TermsPanel",)
    results = {"vectorizer": _vectorizer, "terms": lambda now: term_counts(now).table.copy()}
    chapters = {"Terms": chapter}

    def tables(self, now: Snapshot) -> dict[str, pd.DataFrame]:
        return {"Terms": term_list(now)}

    def described(self, now: Snapshot) -> dict[str, object]:
        rules = now.state.terms
        stops, apart = rules.stop_words, now.state.non_answers
        return {
            "Language": name_of(rules.language),
            "Non-answers": apart != "default" and some(apart or ["no list"]),
            "Stop words": "the built-in list" if stops == "default" else some(stops or ["none"]),
            "Added stop words": some(rules.extra_stop_words),
            "Phrases": some(rules.phrases),
            "Merged terms": some([f"{old} → {new}" for old, new in rules.recodes.items()]),
            "Stemming": rules.stemming,
            "Kept unstemmed": some(rules.unstemmed),
            "Words in a term, at most": rules.ngrams,
            "Documents with a term, at least": rules.min_docs,
            "Uses of a term, at least": rules.min_count,
            "Terms, at most": rules.max_terms,
            "Term weighting": rules.weighting,
        }

    def work(self, state: State) -> dict[str, int]:
        rules = state.terms
        return {
            "stop word": len(rules.extra_stop_words),
            "phrase": len(rules.phrases),
            "recode": len(rules.recodes),
        }

"""What the report says about sentiment and features."""

import numpy as np

from termlens.analyses.sentiment.results import overall
from termlens.analyses.sentiment.settings import SENTIMENT
from termlens.charts.sentiment import feature_bars, score_histogram
from termlens.core.arrays import Ints
from termlens.core.wording import listed, percent
from termlens.engine.basics import has_text, weights
from termlens.engine.cache import Snapshot
from termlens.engine.report import (
    NAMED,
    QUOTED,
    ROWS,
    Chapter,
    excerpts_at,
    quoted,
)
from termlens.sentiment.scores import SentimentScores

CONFIDENT = 10  # scored documents that a feature needs before it is called best or worst


def sentiment(now: Snapshot) -> Chapter:
    scores = overall(now)
    summary = scores.summary_in(has_text(now), weights(now))
    documents, share = summary["documents"], summary["share"]
    if not documents["all"]:
        return Chapter(["No document holds a phrase from the lexicon, so none has a score."])
    findings = [
        f"{documents['all']:,} documents have a score, and their mean is "
        f"{summary['mean']['all']:+.1f} on a scale from −100 to +100.",
        f"{percent(share['positive'])} of the documents are positive and "
        f"{percent(share['negative'])} negative. {documents['no evidence']:,} hold no sentiment "
        "phrase; they have no score and are not counted as neutral.",
    ]
    if scores.tones is not None:
        findings.append("Each score joins the lexicon's with a sentence model's reading.")
    excerpts = []
    for sign in (-1, 1):
        strength = np.nan_to_num(sign * scores.scores)
        rows = np.flatnonzero(strength > 0)
        rows = rows[np.argsort(strength[rows], kind="stable")]
        # From the middle of the range upwards: the very strongest are seldom typical.
        places = np.unique((len(rows) * np.linspace(0.5, 0.9, QUOTED)).astype(int))
        for row in rows[places[: len(rows)]]:
            reason = f"Document score {scores.scores[row]:+.0f}"
            excerpts += excerpts_at(scores.corpus, *_strongest(scores, row, sign), reason)
    chart = score_histogram(scores.scores, weights(now), height=240)
    return Chapter(findings, chart, excerpts=excerpts)


def _strongest(scores: SentimentScores, row: int, sign: int) -> tuple[Ints, Ints]:
    """The tokens of a document's strongest phrase on one side, or else strongest sentence."""
    phrases = scores.phrases_in(np.array([row]))
    if (tones := scores.tones) is not None and not (sign * phrases["score"] > 0).any():
        which = tones.within(np.array([row]))
        return tones.tokens(which[[np.argmax(sign * tones.scores[which])]])
    best = phrases.iloc[[int(np.argmax(sign * phrases["score"]))]]
    return best["first"].to_numpy(), best["last"].to_numpy()


def features(now: Snapshot) -> Chapter | None:
    groups = SENTIMENT.of(now).groups
    found = overall(now).features(groups=groups, weights=weights(now)).head(ROWS)
    if found.empty:
        return None
    findings = [
        f"Opinions are most often about {listed([*map(quoted, found['feature'][:NAMED])])}."
    ]
    if len(solid := found[found["scored"] >= CONFIDENT].sort_values("mean")) > 1:
        worst, best = solid.iloc[0], solid.iloc[-1]
        findings.append(
            f"Of those charted, {quoted(best['feature'])} scores highest ({best['mean']:+.0f} in "
            f"{best['scored']:,} documents) and {quoted(worst['feature'])} lowest "
            f"({worst['mean']:+.0f} in {worst['scored']:,})."
        )
    return Chapter(findings, feature_bars(found))

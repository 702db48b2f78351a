"""What the report says about sentiment and features."""

import numpy as np
import pandas as pd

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
from termlens.text.tokens import WORD

CONFIDENT = 10  # scored documents that a feature needs before it is called best or worst
SAMPLED = 5000  # documents, among which quotes are chosen
PRIOR = 5  # uses on neither side that each word starts with
FEWEST_WORDS = 10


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
        for row in plainest(scores, sign)[:QUOTED]:
            reason = f"Document score {scores.scores[row]:+.0f}"
            excerpts += excerpts_at(scores.corpus, *_strongest(scores, row, sign), reason)
    chart = score_histogram(scores.scores, weights(now), height=240)
    return Chapter(findings, chart, excerpts=excerpts)


def plainest(scores: SentimentScores, sign: int) -> Ints:
    """Documents on one side, with those that leave least doubt about it first.

    Sarcasm puts one warm word among the words of a complaint. So a document comes first if none of
    its phrases is on the other side, and none of its words is mostly used on the other side.
    """
    texts, strength = scores.corpus, np.nan_to_num(sign * scores.scores)
    rows = np.flatnonzero(strength)
    rows = rows[:: len(rows) // SAMPLED + 1]
    if not (strength[rows] > 0).any():
        return rows[:0]
    sample, ours = texts.take(rows), strength[rows] > 0
    places = np.flatnonzero(sample.kinds[sample.words_at(slice(None))] == WORD)
    owners = sample.rows_of(places)
    words, side = sample.words_at(places), ours[owners]
    here, there = (np.bincount(words, each) for each in (side, ~side))
    usual = side.mean()
    lean = np.log((here + PRIOR * usual) / (here + there + PRIOR) / usual)[words]
    doubt = np.bincount(owners, lean.clip(max=0) ** 2, len(rows))
    lengths = np.bincount(owners, minlength=len(rows)).clip(1)
    support = np.bincount(owners, lean, len(rows)) / (lengths + FEWEST_WORDS) - doubt / lengths
    against = np.isin(rows, scores.phrase_rows[sign * scores.found.score < 0])
    faint = strength[rows] < np.median(strength[rows][ours])
    order = np.lexsort((-support, faint, lengths < FEWEST_WORDS, against))
    order = order[ours[order]]
    plain: Ints = rows[order[~pd.Index(support[order]).duplicated()]]  # one of each set of copies
    return plain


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

"""Score the sentiment of texts, overall or about one feature."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools, Floats, Ints, ranges
from termlens.core.inputs import check_choice, check_count, check_weights
from termlens.sentiment.aggregation import AGGREGATES, combine, ratio, shares, summarise
from termlens.sentiment.discovery import discover
from termlens.sentiment.entries import SENTIMENT
from termlens.sentiment.finding import Found, find_phrases
from termlens.sentiment.forms import index_in, strings
from termlens.sentiment.lexicon import Lexicon, fold_term
from termlens.sentiment.links import link
from termlens.sentiment.mentions import Feature, check_feature, find_mentions
from termlens.sentiment.phrases import Phrases, arithmetic
from termlens.sentiment.rules import rule_factor, rule_names
from termlens.text.corpus import Corpus, Texts, as_corpus
from termlens.text.detection import detect_language
from termlens.text.languages import LANGUAGES
from termlens.text.matching import Matches

RULES = ("basic", "context")
DETECTION_TOKENS = 50_000  # about how many words are read to tell the language


def score_sentiment(
    texts: Texts,
    lexicon: Lexicon | None = None,
    *,
    rules: str = "context",
    aggregate: str = "mean",
    feature: Feature | None = None,
) -> "SentimentScores":
    """Score each text from -100 to 100.

    ``lexicon`` is the general English one by default; for another language, pass a ``Corpus``
    and a lexicon. ``feature`` is a term, a phrase or a list of them, and keeps only the phrases
    that are about it. Scoring one ``Corpus`` again with an edited lexicon is much faster.
    """
    check_choice("rules", rules, RULES)
    check_choice("aggregate", aggregate, AGGREGATES)
    terms = None if feature is None else check_feature(feature)
    if not isinstance(lexicon, Lexicon | None):
        raise TypeError(
            f"lexicon is {lexicon!r:.80}; give a Lexicon, such as Lexicon.builtin('finance'), "
            "Lexicon.read(path) or Lexicon(sentiment={'good': 60})."
        )
    corpus = as_corpus(texts)
    lexicon = _default_lexicon(corpus) if lexicon is None else lexicon
    found = find_phrases(corpus, lexicon, context=rules == "context")
    return SentimentScores(corpus, lexicon, found, aggregate, terms)


def _default_lexicon(corpus: Corpus) -> Lexicon:
    language = corpus.language
    if language == "en":
        step = len(corpus.ids) // DETECTION_TOKENS + 1
        detected = detect_language(corpus.take(np.arange(0, len(corpus), step)))
        language = detected if detected in LANGUAGES else "en"
    if language != "en":
        raise ValueError(
            f"lexicon is None, but the texts are in language {language!r} and the built-in "
            f"lexicons are English. Pass Corpus(texts, {language!r}) and a Lexicon of your own, "
            "or lexicon=Lexicon.builtin() to score them as English all the same."
        )
    return Lexicon.builtin("general")


class SentimentScores:
    """The sentiment of each document, and the phrases behind it. Tables are built on first use.

    ``rows`` arguments are row positions or a mask, and narrow a table to those documents.
    ``weights`` are survey weights, one for every document.
    """

    def __init__(
        self,
        corpus: Corpus,
        lexicon: Lexicon,
        found: Found,
        aggregate: str,
        feature: tuple[str, ...] | None,
    ) -> None:
        self.corpus, self.lexicon, self.aggregate, self.feature = (
            corpus,
            lexicon,
            aggregate,
            feature,
        )
        self.rules = "context" if found.entries.context else "basic"
        self._found = found
        self.found: Phrases = found.phrases  # the phrases that count, as arrays
        self.mentions: Matches | None = None  # of the feature, as tokens
        if feature is not None:
            self.mentions = find_mentions(corpus, [feature])
            self.found = link(corpus, found, self.mentions).phrases
        # The phrases of document d are _offsets[d]:_offsets[d + 1].
        self._offsets = np.searchsorted(self.found.at, corpus.offsets.astype(np.int32))
        self.phrase_rows: Ints = np.repeat(np.arange(len(corpus)), np.diff(self._offsets))
        self.scores: Floats = combine(
            self.phrase_rows, self.found.score, self.found.weight, len(corpus), aggregate
        )
        self.scores.flags.writeable = False

    def __repr__(self) -> str:
        about = f" about {', '.join(self.feature)}" if self.feature else ""
        scored = np.count_nonzero(~np.isnan(self.scores))
        return f"<SentimentScores{about}: {scored:,} of {len(self.corpus):,} documents scored>"

    def about(self, feature: Feature | None) -> "SentimentScores":
        """The same texts scored for a feature, or overall for None, without rescoring."""
        terms = None if feature is None else check_feature(feature)
        return SentimentScores(self.corpus, self.lexicon, self._found, self.aggregate, terms)

    @cached_property
    def documents(self) -> pd.DataFrame:
        """``score`` is NaN where no phrase was found. The sums and means are unweighted."""
        columns: dict[str, Any] = {"score": self.scores}
        score, size = self.found.score, len(self.corpus)
        cells = 3 * self.phrase_rows + (score > 0) + 2 * (score < 0)
        sums = np.bincount(cells, score, 3 * size).astype(float)
        counts = np.bincount(cells, minlength=3 * size)
        for cell, side in enumerate(("positive", "negative"), 1):
            columns[f"{side}_sum"] = sums[cell::3]
            columns[f"{side}_mean"] = ratio(sums[cell::3], counts[cell::3])
        columns["phrases"] = np.diff(self._offsets)
        return pd.DataFrame(columns, index=self.corpus.index)

    @cached_property
    def phrases(self) -> pd.DataFrame:
        """A row a phrase: ``score`` is ``base`` x ``intensity`` x ``factor``, within -100..100.

        ``factor`` is the product over the ``rules`` named, and ``weight`` the phrase's share of
        its document's mean.
        """
        table = self._describe(np.arange(len(self.found)))
        start, end = self.corpus.spans(self.found.first, self.found.last)
        return table.assign(first=start, last=end).rename(columns={"first": "start", "last": "end"})

    def phrases_in(self, rows: Ints) -> pd.DataFrame:
        """``phrases`` for a few documents, with ``first`` and ``last`` tokens for characters."""
        rows = np.asarray(rows, np.intp)
        starts = self._offsets[rows]
        return self._describe(ranges(starts, self._offsets[rows + 1] - starts))

    def _describe(self, which: Ints) -> pd.DataFrame:
        found = self.found.take(which)
        terms = self._found.entries.terms.take(found.entry).to_pandas()
        kind, kinds = pd.factorize(found.rules)
        parts = (terms, found.base, found.intensity, found.rules, found.weight)
        return pd.DataFrame(
            {
                "document": self.phrase_rows[which],
                "first": found.first,
                "last": found.last,
                "term": terms,
                "score": found.score,
                "base": found.base,
                "intensity": found.intensity,
                "factor": np.array([rule_factor(flags) for flags in kinds.tolist()])[kind],
                "weight": found.weight,
                "rules": pd.array([rule_names(flags) for flags in kinds.tolist()], "str")[kind],
                "arithmetic": pd.array(
                    [*map(arithmetic, *(part.tolist() for part in parts))], "str"
                ),
            }
        )

    @cached_property
    def terms(self) -> pd.DataFrame:
        return self.terms_in(None)

    def terms_in(self, rows: Ints | Bools | None) -> pd.DataFrame:
        """The terms behind the scores, commonest first.

        ``score`` is the lexicon's; ``mean`` and ``total`` are of the phrases, after the rules.
        """
        entries, found = self._found.entries, self.found
        keep = slice(None) if rows is None else self._mask(rows)[self.phrase_rows]
        entry, size = found.entry[keep], len(entries.terms)
        count, total = (
            np.bincount(entry, minlength=size),
            np.bincount(entry, found.score[keep], size),
        )
        pairs = pd.unique(self.phrase_rows[keep] * size + entry)
        base = entries.value.copy()
        unlisted = np.flatnonzero(entries.kind[entry] != SENTIMENT)
        base[entry[unlisted]] = found.base[keep][unlisted]
        used = np.flatnonzero(count)
        table = pd.DataFrame(
            {
                "term": entries.terms.take(used).to_pandas(),
                "score": base[used],
                "count": count[used],
                "documents": np.bincount(pairs % max(size, 1), minlength=size)[used],
                "mean": total[used] / count[used],
                "total": total[used],
            }
        )
        return table.sort_values(["count", "term"], ascending=[False, True], ignore_index=True)

    @cached_property
    def contributions(self) -> pd.DataFrame:
        """A row a phrase, with the ``points`` that it adds to its ``document``'s score."""
        terms = pd.Index(self._found.entries.terms.to_pandas())
        return pd.DataFrame(
            {
                "document": self.phrase_rows,
                "term": pd.Categorical.from_codes(self.found.entry, terms),
                "points": shares(
                    self.phrase_rows, self.found.score, self.found.weight, self.aggregate
                ),
            }
        )

    def phrases_of(self, term: str) -> Ints:
        """Where in ``found`` and ``phrase_rows`` the phrases of a row of ``terms`` are."""
        entry = index_in(strings([fold_term(term)]), self._found.entries.terms)[0]
        return np.flatnonzero(self.found.entry == entry)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return self.summary_in(None)

    def summary_in(self, rows: Ints | Bools | None, weights: object = None) -> pd.DataFrame:
        """``documents``, ``share`` and ``mean`` for "all" scored documents, for the "positive",
        "negative" and "balanced" among them, and for those with "no evidence".
        """
        keep = self._mask(rows)
        return summarise(self.scores[keep], self._weights(weights)[keep])

    def features(
        self,
        most: int = 200,
        *,
        groups: Mapping[str, Feature] | None = None,
        rows: Ints | Bools | None = None,
        weights: object = None,
    ) -> pd.DataFrame:
        """What the sentiment is about: discovered terms and phrases, and any named ``groups``.

        ``documents`` mention the feature, and ``scored`` of them say something about it:
        ``positive``, ``negative`` and ``mean`` are of those. The most often scored come first.
        """
        check_count("most", most, least=0)
        found = discover(self.corpus, self._found, most) if most else []
        features: dict[str, Feature] = {name: name for name in found} | dict(groups or {})
        table = self.feature_scores(features)
        table = table[self._mask(rows)[table["document"]]]
        score = table["score"].to_numpy()
        weight = np.where(np.isnan(score), 0, self._weights(weights)[table["document"]])

        def total(values: Any) -> Any:
            return np.bincount(table["feature"].cat.codes, values, len(features))

        totals = pd.DataFrame(
            {
                "feature": pd.array(list(features), "str"),
                "mentions": total(table["mentions"]).astype(int),
                "documents": total(None),
                "scored": total(~np.isnan(score)).astype(int),
                "mean": ratio(total(np.nan_to_num(score) * weight), total(weight)),
                "positive": total(score > 0).astype(int),
                "negative": total(score < 0).astype(int),
            }
        )
        totals = totals[(totals["scored"] > 0) | totals["feature"].isin(list(groups or ()))]
        return totals.sort_values("scored", ascending=False, kind="stable", ignore_index=True)

    def feature_scores(self, features: Mapping[str, Feature]) -> pd.DataFrame:
        """A row for each ``feature`` and ``document`` that mentions it: ``mentions``, ``score``."""
        corpus, size = self.corpus, max(len(self.corpus), 1)
        mentions = find_mentions(corpus, [check_feature(terms) for terms in features.values()])
        feature, phrases = link(corpus, self._found, mentions)
        cells, counts = np.unique(
            mentions.which * size + corpus.rows_of(mentions.starts), return_counts=True
        )
        cell = np.searchsorted(cells, feature * size + corpus.rows_of(phrases.at))
        score = combine(cell, phrases.score, phrases.weight, len(cells), self.aggregate)
        names = pd.Categorical.from_codes(cells // size, pd.Index(list(features)))
        return pd.DataFrame(
            {"feature": names, "document": cells % size, "mentions": counts, "score": score}
        )

    def suggestions(self) -> pd.DataFrame:
        """Frequent unscored words that seem to carry sentiment here, with a proposed score."""
        from termlens.sentiment.suggestions import suggest_terms

        return suggest_terms(self)

    def _mask(self, rows: Ints | Bools | None) -> Bools:
        mask = np.zeros(len(self.corpus), bool)
        mask[slice(None) if rows is None else rows] = True
        return mask

    def _weights(self, weights: object) -> Floats:
        if weights is None:
            return np.ones(len(self.corpus))
        return check_weights(weights, self.corpus.index)

"""Score the sentiment of texts, overall or about one feature."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from termlens.core.arrays import (
    Bools,
    Floats,
    Ints,
    ranges,
)
from termlens.core.inputs import check_choice, check_count, check_weights
from termlens.sentiment.aggregation import AGGREGATES, shares, summarise
from termlens.sentiment.by_language import corpus_and_lexicon, find_by_language
from termlens.sentiment.discovery import discover
from termlens.sentiment.features import (
    FeatureCells,
    FeatureTerms,
    list_cells,
    score_features,
    total_features,
)
from termlens.sentiment.finding import FoundPhrases
from termlens.sentiment.lexicon import Lexicon, fold_term
from termlens.sentiment.links import Linker
from termlens.sentiment.mentions import Feature, check_feature, find_mentions
from termlens.sentiment.phrase_tables import describe_phrases, document_scores, side_totals
from termlens.sentiment.phrases import Phrases
from termlens.sentiment.suggestions import ScoredCorpus, suggest_terms
from termlens.sentiment.terms import PhraseTerms, name_phrases, total_terms
from termlens.text.corpus import Corpus, Texts
from termlens.text.meaning.choice import Meaning, is_on
from termlens.text.trie import Matches

if TYPE_CHECKING:
    from termlens.sentiment.tone.reading import Tones

MEANING_TERM = "(meaning)"  # stands for the sentence model among the terms of ``contributions``
RULES = ("basic", "context")


def score_sentiment(
    texts: Texts,
    lexicon: Lexicon | str | None = None,
    *,
    rules: str = "context",
    aggregate: str = "mean",
    feature: Feature | None = None,
    meaning: Meaning = None,
) -> "SentimentScores":
    """Score each text from -100 to 100.

    ``lexicon`` is a ``Lexicon`` or a built-in's name, such as "finance" or "de". By default it is
    the built-in of the texts' language, which is found. A row in another language is scored with
    that one's built-in and the same edits. ``feature`` is a term, a phrase or a list of them, and
    keeps only the phrases that are about it. Scoring one ``Corpus`` again with an edited lexicon
    is much faster.

    With ``meaning``, a sentence model also reads each sentence, in any language, and gives 45% of
    the overall score. It is True for the default model, which is downloaded once; a model's name or
    folder; or an object with ``encode``. Scores about a feature are the lexicon's alone.
    """
    check_choice("rules", rules, RULES)
    check_choice("aggregate", aggregate, AGGREGATES)
    terms = None if feature is None else check_feature(feature)
    if not isinstance(lexicon, Lexicon | str | None):
        raise TypeError(
            f"lexicon is {lexicon!r:.80}; give a built-in's name, such as 'finance', or a Lexicon, "
            "such as Lexicon.read(path) or Lexicon(sentiment={'good': 60})."
        )
    corpus, lexicon = corpus_and_lexicon(texts, lexicon, needs_lexicon=not is_on(meaning))
    found = find_by_language(corpus, lexicon, context=rules == "context")
    tones = None
    if is_on(meaning):
        from termlens.sentiment.tone.reading import read_tones

        tones = read_tones(corpus, meaning)
    return SentimentScores(corpus, lexicon, found, aggregate, terms, tones)


def _checked(features: Mapping[str, Feature]) -> dict[str, FeatureTerms]:
    return {name: check_feature(feature) for name, feature in features.items()}


class SentimentScores:
    """The sentiment of each document, and the phrases behind it. Tables are built on first use.

    ``rows`` arguments are row positions or a mask, and narrow a table to those documents.
    ``weights`` are survey weights, one for every document. Tables of means end with their
    ``weighted_base``, ``effective_base`` and ``small_base``.
    """

    def __init__(
        self,
        corpus: Corpus,
        lexicon: Lexicon,
        found: FoundPhrases,
        aggregate: str,
        feature: tuple[str, ...] | None,
        tones: "Tones | None" = None,
    ) -> None:
        self.corpus, self.lexicon = corpus, lexicon
        self.aggregate, self.feature = aggregate, feature
        self.rules = "context" if found.entries.context else "basic"
        self._found, self._tones = found, tones
        self.tones = tones if feature is None else None  # the sentences' part in the scores
        self.found: Phrases = found.phrases  # the phrases that count, as arrays
        self.mentions: Matches | None = None  # of the feature, as tokens
        if feature is not None:
            self.mentions = find_mentions(corpus, [feature])
            self.found = Linker(corpus, found).phrases(self.mentions)
        # The phrases of document d are _offsets[d]:_offsets[d + 1].
        self._offsets = corpus.offsets_among(self.found.at)
        self._by_words = document_scores(self.found, self._offsets, aggregate)
        self.scores: Floats = self.tones.blend(self._by_words) if self.tones else self._by_words
        self.scores.flags.writeable = False

    @property
    def phrase_rows(self) -> Ints:
        """The document of each phrase."""
        return np.repeat(np.arange(len(self.corpus)), np.diff(self._offsets))

    def __repr__(self) -> str:
        about = f" about {', '.join(self.feature)}" if self.feature else ""
        scored = np.count_nonzero(~np.isnan(self.scores))
        return f"<SentimentScores{about}: {scored:,} of {len(self.corpus):,} documents scored>"

    def about(self, feature: Feature | None) -> "SentimentScores":
        """The same texts scored for a feature, or overall for None, without rescoring."""
        terms = None if feature is None else check_feature(feature)
        return SentimentScores(
            self.corpus, self.lexicon, self._found, self.aggregate, terms, self._tones
        )

    def with_tones(self, tones: "Tones | None") -> "SentimentScores":
        """The same phrases, with another reading of the sentences or with none."""
        if tones is self._tones:
            return self
        return SentimentScores(
            self.corpus, self.lexicon, self._found, self.aggregate, self.feature, tones
        )

    @cached_property
    def documents(self) -> pd.DataFrame:
        """``score`` is NaN where no phrase was found. The sums and means are unweighted.

        With meaning, it blends ``lexicon_score`` and ``meaning_score``, and needs only one of them.
        """

        columns: dict[str, Any] = {"score": self.scores, **side_totals(self.found, self._offsets)}
        columns["phrases"] = np.diff(self._offsets)
        if self.tones is not None:
            columns |= {"lexicon_score": self._by_words, "meaning_score": self.tones.means}
        return pd.DataFrame(columns, index=self.corpus.index)

    @cached_property
    def sentences(self) -> pd.DataFrame:
        """A row a sentence that the model read: ``document``, ``start``, ``end``, ``score``."""
        if (tones := self.tones) is None:
            raise ValueError("No sentence was read. Score with meaning=True and no feature.")
        start, end = self.corpus.spans(*tones.tokens(np.arange(len(tones.rows))))
        return pd.DataFrame(
            {"document": tones.rows, "start": start, "end": end, "score": tones.scores}
        )

    @cached_property
    def phrases(self) -> pd.DataFrame:
        """A row a phrase: ``score`` is ``base`` x ``intensity`` x ``factor``, within -100..100.

        ``factor`` is the product over the ``rules`` named, and ``weight`` the phrase's share of
        its document's mean.
        """
        table = self._describe(np.arange(len(self.found))).drop(columns="working")
        start, end = self.corpus.spans(self.found.first, self.found.last)
        return table.assign(first=start, last=end).rename(columns={"first": "start", "last": "end"})

    def phrases_in(self, rows: Ints) -> pd.DataFrame:
        """``phrases`` for a few documents, with ``first`` and ``last`` tokens for characters.

        ``working`` is the arithmetic with its figures as they are shown.
        """
        rows = np.asarray(rows, np.intp)
        starts = self._offsets[rows]
        return self._describe(ranges(starts, self._offsets[rows + 1] - starts))

    def _describe(self, which: Ints) -> pd.DataFrame:
        found = self.found.take(which)
        named = name_phrases(self.corpus, self._found.entries, found)
        return describe_phrases(found, named, np.searchsorted(self._offsets, which, "right") - 1)

    @cached_property
    def _named(self) -> PhraseTerms:
        return name_phrases(self.corpus, self._found.entries, self.found)

    @cached_property
    def terms(self) -> pd.DataFrame:
        return self._total_terms(self._mask(None), None)

    def terms_in(self, rows: Ints | Bools | None, weights: object = None) -> pd.DataFrame:
        """The terms behind the scores, commonest first.

        ``score`` is the lexicon's; ``mean`` and ``total`` are of the phrases, after the rules,
        each with its document's weight.
        """
        keep = self._mask(rows)
        if weights is None and (keep | np.isnan(self.scores)).all():
            return self.terms.copy()
        return self._total_terms(keep, None if weights is None else self._weights(weights))

    def _total_terms(self, keep: Bools, weights: Floats | None) -> pd.DataFrame:
        entries, rows = self._found.entries, np.flatnonzero(keep)
        return total_terms(entries, self.found, self._named, self._offsets, rows, weights)

    @cached_property
    def contributions(self) -> pd.DataFrame:
        """A row a phrase, with the ``points`` that it adds to its ``document``'s score.

        The sentence model's part is one more row for each document, with the term "(meaning)".
        """
        (numbers, names), rows = self._named, self.phrase_rows
        terms = pd.Index(names.to_pandas())
        points = shares(rows, self.found.score, self.found.weight, self.aggregate)
        if self.tones is not None:
            of_words, read = self.tones.shares[0], np.flatnonzero(np.nan_to_num(self.tones.means))
            rest = self.scores - of_words * np.nan_to_num(self._by_words)
            rows, points = np.append(rows, read), np.append(points * of_words[rows], rest[read])
            numbers = np.append(numbers, np.full(len(read), len(terms)))
            terms = terms.insert(len(terms), MEANING_TERM)
        return pd.DataFrame(
            {
                "document": rows,
                "term": pd.Categorical.from_codes(numbers, terms),
                "points": points,
            }
        )

    def phrases_of(self, term: str) -> Phrases:
        """The phrases of a row of ``terms``."""
        numbers, names = self._named
        return self.found.take(np.flatnonzero(numbers == pc.index(names, fold_term(term)).as_py()))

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
        names = discover(self.corpus, self._found.entries, most) if most else []
        features = _checked({name: name for name in names} | dict(groups or {}))
        chosen, weight = np.flatnonzero(self._mask(rows)), self._weights(weights)
        totals = total_features(self._score_features(features), features, chosen, weight)
        totals = totals[(totals["scored"] > 0) | totals["feature"].isin(list(groups or ()))]
        return totals.sort_values("scored", ascending=False, kind="stable", ignore_index=True)

    def feature_scores(self, features: Mapping[str, Feature]) -> pd.DataFrame:
        """A row for each ``feature`` and ``document`` that mentions it: ``mentions``, ``score``."""
        checked = _checked(features)
        return list_cells(self._score_features(checked), checked)

    def _score_features(self, features: Mapping[str, FeatureTerms]) -> list[FeatureCells]:
        return score_features(self.corpus, self._found, [*features.values()], self.aggregate)

    def suggestions(self) -> pd.DataFrame:
        """Frequent unscored words that seem to carry sentiment here, with a proposed score.

        With meaning, also the words on which the model and the lexicon disagree: their ``source``
        is "meaning", and ``listed`` is any score that they have now.
        """
        overall = self if self.feature is None else self.about(None)
        scored = ScoredCorpus(self.corpus, self.lexicon, overall.found, overall._by_words)
        if overall.tones is None:
            return suggest_terms(scored)
        from termlens.sentiment.tone.disagreement import disputed_terms, with_disputed

        return with_disputed(suggest_terms(scored), disputed_terms(scored, overall.tones))

    def _mask(self, rows: Ints | Bools | None) -> Bools:
        mask = np.zeros(len(self.corpus), bool)
        mask[slice(None) if rows is None else rows] = True
        return mask

    def _weights(self, weights: object) -> Floats:
        if weights is None:
            return np.ones(len(self.corpus))
        return check_weights(weights, self.corpus.pairing)

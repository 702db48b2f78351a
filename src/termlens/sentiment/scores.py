"""What ``score_sentiment`` gives: the scores, and the tables that are built from them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from termlens.core.aliases import Column, Rows
from termlens.core.arrays import Bools, Floats, Ints, ranges
from termlens.core.inputs import check_count, check_weights
from termlens.sentiment.aggregation import shares, summarise
from termlens.sentiment.discovery import discover
from termlens.sentiment.features import (
    FeatureCells,
    FeatureTerms,
    list_cells,
    score_features,
    total_features,
)
from termlens.sentiment.finding import FoundPhrases, sentence_offsets
from termlens.sentiment.lexicon import Lexicon, fold_term
from termlens.sentiment.links import Linker
from termlens.sentiment.mentions import Feature, check_feature, find_mentions
from termlens.sentiment.phrase_tables import (
    describe_phrases,
    document_scores,
    list_contributions,
    side_totals,
)
from termlens.sentiment.phrases import Phrases
from termlens.sentiment.suggestions import ScoredCorpus, suggest_terms
from termlens.sentiment.terms import PhraseTerms, name_phrases, total_terms
from termlens.text.corpus import Corpus
from termlens.text.trie import Matches

if TYPE_CHECKING:
    from termlens.sentiment.tone.reading import Tones


def _checked(features: Mapping[str, Feature]) -> dict[str, FeatureTerms]:
    return {name: check_feature(feature) for name, feature in features.items()}


class SentimentScores:
    """The sentiment of each document and the phrases behind it, from ``score_sentiment``.

    Start with ``documents``, ``summary``, ``terms`` and ``features``. Tables are built on first
    use. Those of means end with their bases: ``weighted_base`` (the sum of the weights),
    ``effective_base`` (the size of an unweighted sample about as precise) and ``small_base``
    (True if that is under 30).

    Attributes
    ----------
    scores : ndarray of float
        Each text's score from -100 to 100, read-only. NaN where nothing was found.
    corpus : Corpus
        The texts.
    lexicon : Lexicon
        What they were scored with.
    feature : tuple of str or None
        What the scores are about, or None for overall scores.
    rules, aggregate : str
        As given to ``score_sentiment``.

    Examples
    --------
    >>> from termlens import score_sentiment
    >>> scores = score_sentiment(
    ...     ["Very nice staff, but dirty rooms", "Not good", "We came by bus"]
    ... )
    >>> scores
    <SentimentScores: 2 of 3 documents scored>
    >>> scores.scores.round().tolist()
    [-34.0, -57.0, nan]
    """

    def __init__(
        self,
        corpus: Corpus,
        lexicon: Lexicon,
        found: FoundPhrases,
        aggregate: str,
        feature: tuple[str, ...] | None,
        tones: Tones | None = None,
    ) -> None:
        self.corpus, self.lexicon = corpus, lexicon
        self.aggregate, self.feature = aggregate, feature
        self.rules = "context" if found.entries.context else "basic"
        self._found, self._tones = found, tones
        self.tones = tones if feature is None else None  # the sentences' part in the scores
        self.found: Phrases = found.phrases  # the phrases that count, as arrays
        self.mentions: Matches | None = None  # of the feature, as tokens
        # The phrases of document d are _offsets[d]:_offsets[d + 1].
        self._offsets: Ints = found.offsets.take(sentence_offsets(corpus)).astype(np.intp)
        if feature is not None:
            self.mentions = find_mentions(corpus, [feature])
            self.found = Linker(corpus, found).phrases(self.mentions)
            self._offsets = corpus.offsets_among(self.found.at)
        self._by_words = document_scores(self.found, self._offsets, aggregate)
        self.scores: Floats = self.tones.blend(self._by_words) if self.tones else self._by_words
        self.scores.flags.writeable = False

    @property
    def phrase_rows(self) -> Ints:
        """The document that each phrase is in.

        Returns
        -------
        ndarray of int
            Row positions: the ``document`` column of ``phrases``, without building that table.

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> score_sentiment(["Nice staff, dirty room", "By bus", "Good"]).phrase_rows.tolist()
        [0, 0, 2]
        """
        return np.repeat(np.arange(len(self.corpus)), np.diff(self._offsets))

    def __repr__(self) -> str:
        about = f" about {', '.join(self.feature)}" if self.feature else ""
        scored = np.count_nonzero(~np.isnan(self.scores))
        return f"<SentimentScores{about}: {scored:,} of {len(self.corpus):,} documents scored>"

    def about(self, feature: Feature | None) -> SentimentScores:
        """Score the same texts for one feature, without reading them again.

        Parameters
        ----------
        feature : str, list of str or None
            A word or phrase, which matches its singular and plural; several; or None for
            overall scores.

        Returns
        -------
        SentimentScores
            With only the phrases that are about the feature. Other texts have no score.

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> scores = score_sentiment(["Very nice staff, but dirty rooms"])
        >>> (
        ...     scores.about("staff").scores.round().tolist(),
        ...     scores.about("room").scores.round().tolist(),
        ... )
        ([82.0], [-66.0])
        """
        terms = None if feature is None else check_feature(feature)
        return SentimentScores(
            self.corpus, self.lexicon, self._found, self.aggregate, terms, self._tones
        )

    def with_tones(self, tones: Tones | None) -> SentimentScores:
        """Internal: the same phrases, with another reading of the sentences or with none."""
        if tones is self._tones:
            return self
        return SentimentScores(
            self.corpus, self.lexicon, self._found, self.aggregate, self.feature, tones
        )

    @cached_property
    def documents(self) -> pd.DataFrame:
        """Each text's score, and its positive and negative parts.

        Returns
        -------
        DataFrame
            With the texts' index.

            - ``score``: from -100 to 100; NaN where nothing was found.
            - ``positive_sum``, ``positive_mean``, ``negative_sum``, ``negative_mean``: of its
              phrases on each side, unweighted. A mean is NaN where there is none.
            - ``phrases``: how many it has.
            - ``lexicon_score``, ``meaning_score``: with ``meaning`` only, the two that
              ``score`` blends.

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> scores = score_sentiment(
        ...     ["Very nice staff, but dirty rooms", "Not good", "We came by bus"]
        ... )
        >>> scores.documents[["score", "positive_sum", "negative_sum", "phrases"]].round()
           score  positive_sum  negative_sum  phrases
        0  -34.0          82.0         -66.0        2
        1  -57.0           0.0         -57.0        1
        2    NaN           0.0           0.0        0
        """
        columns: dict[str, Any] = {"score": self.scores, **side_totals(self.found, self._offsets)}
        columns["phrases"] = np.diff(self._offsets)
        if self.tones is not None:
            columns |= {"lexicon_score": self._by_words, "meaning_score": self.tones.means}
        return pd.DataFrame(columns, index=self.corpus.index)

    @cached_property
    def sentences(self) -> pd.DataFrame:
        """What the sentence model made of each sentence. It needs ``meaning``, and no feature.

        Returns
        -------
        DataFrame
            A row for each sentence read: its ``document`` (row position), its ``start`` and
            ``end`` in characters, and its ``score`` from -60 to 60.

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> class Model:  # stands in for a sentence model
        ...     def encode(self, texts):
        ...         return [[1, "good" in text, "bad" in text] for text in texts]
        >>> scores = score_sentiment(["The food was good. The view was bad."], meaning=Model())
        >>> scores.sentences[["document", "start", "end"]]
           document  start  end
        0         0      0   17
        1         0     19   35
        """
        if (tones := self.tones) is None:
            raise ValueError("No sentence was read. Score with meaning=True and no feature.")
        start, end = self.corpus.spans(*tones.tokens(np.arange(len(tones.rows))))
        return pd.DataFrame(
            {"document": tones.rows, "start": start, "end": end, "score": tones.scores}
        )

    @cached_property
    def phrases(self) -> pd.DataFrame:
        """Every scored phrase, with its arithmetic.

        Returns
        -------
        DataFrame
            A row for each phrase, in order of the text.

            - ``document``, ``start``, ``end``: its row position, and its place there in
              characters.
            - ``term``, ``base``: the lexicon's entry and score.
            - ``score``: ``base`` x ``intensity`` x ``factor``, held within -100 to 100.
            - ``intensity``, ``factor``: the products of its intensifiers, and of its ``rules``.
            - ``weight``: how much it counts in its document's mean.
            - ``arithmetic``: all this as text.

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> scores = score_sentiment(["Very nice", "Not good"])
        >>> scores.phrases[["term", "base", "intensity", "factor", "score", "rules"]].round(1)
           term  base  intensity  factor  score                  rules
        0  nice  63.0        1.3     1.0   81.9
        1  good  63.0        1.0    -0.9  -56.7  negated praise, fault
        """
        table = self._describe(np.arange(len(self.found))).drop(columns="working")
        start, end = self.corpus.spans(self.found.first, self.found.last)
        return table.assign(first=start, last=end).rename(columns={"first": "start", "last": "end"})

    def phrases_in(self, rows: Ints) -> pd.DataFrame:
        """Internal: ``phrases`` for a few documents, with ``first`` and ``last`` tokens for
        characters.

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
        """The lexicon's terms that are behind the scores.

        Returns
        -------
        DataFrame
            Commonest first: the ``term``, its ``score`` in the lexicon, its ``count`` of
            phrases, its ``documents``, the ``mean`` and ``total`` of those phrases after the
            rules, and the bases, as in ``mean_by_group``.

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> scores = score_sentiment(["Good food", "Not good", "Rude staff"])
        >>> scores.terms[["term", "score", "count", "mean"]].round()
           term  score  count  mean
        0  good   63.0      2   3.0
        1  rude  -79.0      1 -79.0
        """
        return self._total_terms(self._mask(None), None)

    def terms_in(self, rows: Rows | None, weights: Column | None = None) -> pd.DataFrame:
        """Give ``terms`` for some of the documents, or with survey weights.

        Parameters
        ----------
        rows : list or array of int or bool, or None
            Row positions, or True or False for each row. None is all rows.
        weights : Series or list of float, optional
            Survey weights, one for every document. They apply to ``mean`` and ``total``.

        Returns
        -------
        DataFrame
            With the columns of ``terms``.

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> scores = score_sentiment(["Good food", "Bad food", "Good view"])
        >>> scores.terms_in([0, 2])[["term", "score", "count"]]
           term  score  count
        0  good   63.0      2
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
        """The points that each phrase adds to its document's score.

        Returns
        -------
        DataFrame
            A row for each phrase: its ``document`` (row position), ``term`` and ``points``,
            which add up to the score. A sentence model's part is one more row, with the term
            "(meaning)".

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> score_sentiment(["Very nice staff, but dirty rooms"]).contributions.round()
           document   term  points
        0         0   nice    18.0
        1         0  dirty   -52.0
        """
        rows = self.phrase_rows
        points = shares(rows, self.found.score, self.found.weight, self.aggregate)
        return list_contributions(self._named, rows, points, self._by_words, self.tones)

    def phrases_of(self, term: str) -> Phrases:
        """Internal: the phrases of a row of ``terms``."""
        numbers, names = self._named
        return self.found.take(np.flatnonzero(numbers == pc.index(names, fold_term(term)).as_py()))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """How many documents are positive and negative, and how strongly.

        Returns
        -------
        DataFrame
            Rows for "all" scored documents, for the "positive", "negative" and "balanced"
            (exactly 0) among them, and for those with "no evidence". The columns are
            ``documents``, their ``share`` of all rows, their ``mean`` score and the bases,
            as in ``mean_by_group``.

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> scores = score_sentiment(["Good food", "Bad food", "Good view", "We came by bus"])
        >>> scores.summary[["documents", "share", "mean"]].round(2)
                     documents  share   mean
        group
        all                  3   0.75  18.67
        positive             2   0.50  63.00
        negative             1   0.25 -70.00
        balanced             0   0.00    NaN
        no evidence          1   0.25    NaN
        """
        return self.summary_in(None)

    def summary_in(self, rows: Rows | None, weights: Column | None = None) -> pd.DataFrame:
        """Give ``summary`` for some of the documents, or with survey weights.

        Parameters
        ----------
        rows : list or array of int or bool, or None
            Row positions, or True or False for each row. None is all rows.
        weights : Series or list of float, optional
            Survey weights, one for every document. They apply to ``share`` and ``mean``.

        Returns
        -------
        DataFrame
            With the rows and columns of ``summary``.

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> scores = score_sentiment(["Good food", "Bad food", "Good view"])
        >>> scores.summary_in(None, weights=[1, 8, 1])[["documents", "share"]].round(2)
                     documents  share
        group
        all                  3    1.0
        positive             2    0.2
        negative             1    0.8
        balanced             0    0.0
        no evidence          0    0.0
        """
        keep = self._mask(rows)
        return summarise(self.scores[keep], self._weights(weights)[keep])

    def features(
        self,
        most: int = 200,
        *,
        groups: Mapping[str, Feature] | None = None,
        rows: Rows | None = None,
        weights: Column | None = None,
    ) -> pd.DataFrame:
        """Find what the sentiment is about: common nouns and noun pairs, each with its score.

        Parameters
        ----------
        most : int, default 200
            The most features to discover. With 0, only ``groups`` are scored.
        groups : dict of str to str or list of str, optional
            Features of your own: a name, and the words or phrases that stand for it.
        rows : list or array of int or bool, optional
            Count only these rows: positions, or True or False for each.
        weights : Series or list of float, optional
            Survey weights, one for every document.

        Returns
        -------
        DataFrame
            The most often scored first: the ``feature``, its ``mentions``, the ``documents``
            that mention it, how many of those are ``scored`` for it, their ``mean`` score, how
            many are ``positive`` and ``negative``, and the bases, as in ``mean_by_group``.

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> scores = score_sentiment(["The waiter was rude", "The soup was great", "A great host"])
        >>> found = scores.features(0, groups={"staff": ["waiter", "host"], "food": "soup"})
        >>> found[["feature", "scored", "mean", "positive", "negative"]].round()
          feature  scored  mean  positive  negative
        0   staff       2   1.0         1         1
        1    food       1  81.0         1         0
        """
        check_count("most", most, least=0)
        names = discover(self.corpus, self._found.entries, most) if most else []
        features = _checked({name: name for name in names} | dict(groups or {}))
        chosen = np.flatnonzero(self._mask(rows))
        weight = None if weights is None else self._weights(weights)
        totals = total_features(self._score_features(features), features, chosen, weight)
        totals = totals[(totals["scored"] > 0) | totals["feature"].isin(list(groups or ()))]
        return totals.sort_values("scored", ascending=False, kind="stable", ignore_index=True)

    def feature_scores(self, features: Mapping[str, Feature]) -> pd.DataFrame:
        """Score each document for each of some features.

        Parameters
        ----------
        features : dict of str to str or list of str
            A name for each feature, and the words or phrases that stand for it.

        Returns
        -------
        DataFrame
            A row for each ``feature`` and each ``document`` (row position) that mentions it,
            with its ``mentions`` and ``score``. That is NaN if nothing is said about it.

        Examples
        --------
        >>> from termlens import score_sentiment
        >>> scores = score_sentiment(["The waiter was rude but the soup was great", "I had soup"])
        >>> scores.feature_scores({"staff": ["waiter", "host"], "food": "soup"}).round()
          feature  document  mentions  score
        0   staff         0         1  -79.0
        1    food         0         1   81.0
        2    food         1         1    NaN
        """
        checked = _checked(features)
        return list_cells(self._score_features(checked), checked)

    def _score_features(self, features: Mapping[str, FeatureTerms]) -> list[FeatureCells]:
        return score_features(self.corpus, self._found, [*features.values()], self.aggregate)

    def suggestions(self) -> pd.DataFrame:
        """Find unscored words that these texts use like sentiment words.

        It takes a few thousand documents to find many. A proposed score's sign is far surer
        than its size.

        Returns
        -------
        DataFrame
            Likeliest first: the ``term``, a proposed ``score``, its ``count`` and
            ``documents``, and an ``example``. With ``meaning`` it also has words on which model
            and lexicon disagree: their ``source`` is "meaning" rather than "use", and
            ``listed`` is any score that they have now.

        Examples
        --------
        >>> from termlens import Lexicon, sample_data, score_sentiment
        >>> lexicon = Lexicon.builtin().without(["slow"])
        >>> found = score_sentiment(sample_data()["text"], lexicon).suggestions()
        >>> found[["term", "score", "count"]].head(2)
              term  score  count
        0     slow  -25.0     66
        1  patient   50.0     11
        """
        overall = self if self.feature is None else self.about(None)
        scored = ScoredCorpus(self.corpus, self.lexicon, overall.found, overall._by_words)
        if overall.tones is None:
            return suggest_terms(scored)
        from termlens.sentiment.tone.disagreement import disputed_terms, with_disputed

        return with_disputed(suggest_terms(scored), disputed_terms(scored, overall.tones))

    def _mask(self, rows: Rows | None) -> Bools:
        mask = np.zeros(len(self.corpus), bool)
        mask[slice(None) if rows is None else cast("Ints | Bools", rows)] = True
        return mask

    def _weights(self, weights: object) -> Floats:
        if weights is None:
            return np.ones(len(self.corpus))
        return check_weights(weights, self.corpus.pairing)

"""Score the sentiment of texts, overall or about one feature."""

from __future__ import annotations

from typing import Literal

from termlens.core.inputs import check_choice
from termlens.sentiment.aggregation import AGGREGATES
from termlens.sentiment.by_language import corpus_and_lexicon, find_by_language
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.mentions import Feature, check_feature
from termlens.sentiment.scores import SentimentScores
from termlens.text.corpus import Texts
from termlens.text.meaning.choice import Meaning, is_on

RULES = ("basic", "context")


def score_sentiment(
    texts: Texts,
    lexicon: Lexicon | str | None = None,
    *,
    rules: Literal["basic", "context"] = "context",
    aggregate: Literal["mean", "minmax"] = "mean",
    feature: Feature | None = None,
    meaning: Meaning = None,
) -> SentimentScores:
    """Score the sentiment of each text, from -100 to 100.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        One text for each row. Scoring one ``Corpus`` again with an edited lexicon is much
        faster.
    lexicon : Lexicon or str, optional
        A lexicon, or a built-in's name such as "finance" or "de". By default, the built-in of
        the texts' language, which is found. A row in another language is scored with that one's
        built-in and the same edits.
    rules : {"context", "basic"}, default "context"
        "basic" applies only intensifiers, and a negator within three words. "context" also
        reads contrasts, wishes, conditions, capitals and the like, and weighs strong phrases
        more.
    aggregate : {"mean", "minmax"}, default "mean"
        A text's score is the weighted mean of its phrases, or its most positive phrase plus its
        most negative.
    feature : str or list of str, optional
        Keep only the phrases that are about this word or phrase, or any of these.
    meaning : bool, str, path or object with ``encode``, optional
        A sentence model, as for ``embed``. True is the default model for the language of the
        texts as a whole, which is downloaded once and runs on this machine. It reads each
        sentence and gives 45% of the overall score, or all of it in a language with no built-in
        lexicon. The English model leaves a row in another language to that one's lexicon.
        Scores about a feature stay the lexicon's.

    Returns
    -------
    SentimentScores
        Its ``documents`` has a row for each text, and ``phrases`` the arithmetic behind them.

    Examples
    --------
    >>> from termlens import score_sentiment
    >>> texts = ["Very nice staff, but dirty rooms", "Not good", "We came by bus"]
    >>> score_sentiment(texts).documents[["score", "phrases"]].round()
       score  phrases
    0  -34.0        2
    1  -57.0        1
    2    NaN        0
    >>> score_sentiment(texts, feature="staff").scores.round().tolist()
    [82.0, nan, nan]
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

"""A trained coder: plain data that codes new answers, with the record of how well it did."""

from __future__ import annotations

from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
import pandas as pd

from termlens.coding.calibration import Calibration, Guesses
from termlens.coding.evaluation import beats
from termlens.coding.labels import CodeValue, joined_codes
from termlens.coding.mixing import MeaningScorer
from termlens.coding.scorers import Scorer
from termlens.coding.space import Space
from termlens.coding.variables import TextOptions, Variables
from termlens.core.arrays import Floats, in_parallel, row_blocks
from termlens.text.corpus import Corpus, Texts, as_corpus

MODELS = ("auto", "linear", "svm", "boosting", "forest", "knn", "blend")
TOKENS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class Coder:
    """A trained model that codes new answers, with its record, from ``fit_coder``.

    Every figure of accuracy comes from answers that the model had not seen, by
    cross-validation.

    Attributes
    ----------
    model : str
        The kind of model that was chosen.
    codes : tuple
        The codes that it can give.
    n_answers : int
        How many coded answers it learned from.
    accuracy : float
        The share of answers whose codes are all right.
    baseline : float
        The accuracy of always giving the commonest coding.
    f1 : float
        Pooled over the codes.
    by_code : DataFrame
        Each ``code``'s ``answers``, ``precision`` (NaN if it was never given), ``recall`` and
        ``f1``.
    confusion : DataFrame
        Counts, with people's codes as rows and the model's as columns. With several codes an
        answer, "(none)" pairs with a code that was only missed or only added.
    accuracy_curve : DataFrame
        For each ``threshold`` of confidence, highest first: the ``answers`` that reach it,
        their ``share``, their ``accuracy`` and their mean ``confidence``.
    influence : DataFrame
        For each ``code``, each ``term``'s ``influence``, which adds up to 100; its
        ``direction``, 1 toward the code and -1 away; and its ``documents``.
    comparison : DataFrame
        Each ``model`` tried, the ``chosen`` one first, with its ``stop_words``, ``stemming``,
        ``ngrams`` and ``letters``, its ``accuracy`` and its Brier ``error``. Under ``meaning``,
        this and ``influence`` describe the model of the words alone.
    notes : tuple of str
        What to know, such as that a code has few examples.
    codes_blanks : bool
        Whether answers with no words were among those coded, and so get codes.
    options, variables, scorer, calibration, meaning
        Internal.

    Examples
    --------
    >>> from termlens import fit_coder, sample_data
    >>> df = sample_data()
    >>> coder = fit_coder(df["text"], df["reason"], model="linear")
    >>> coder.by_code[["code", "answers", "f1"]].head(3).round(1)
           code  answers   f1
    0       App       74  0.6
    1   Billing       42  0.4
    2  Delivery      191  0.7
    """

    model: str
    options: TextOptions
    codes: tuple[CodeValue, ...]
    variables: Variables
    scorer: Scorer
    calibration: Calibration
    codes_blanks: bool
    n_answers: int
    accuracy: float
    baseline: float
    f1: float
    accuracy_curve: pd.DataFrame
    confusion: pd.DataFrame
    by_code: pd.DataFrame
    influence: pd.DataFrame
    comparison: pd.DataFrame
    notes: tuple[str, ...]
    meaning: MeaningScorer | None = None

    def __repr__(self) -> str:
        return (
            f"<Coder: {self.model}, {len(self.codes)} codes, {self.n_answers:,} answers, "
            f"{self.accuracy:.1%} right in cross-validation (commonest code: {self.baseline:.1%})>"
        )

    @property
    def multiple(self) -> bool:
        """Whether an answer may get several codes, or none.

        Returns
        -------
        bool
            False if every answer that it learned from had exactly one.

        Examples
        --------
        >>> from termlens import fit_coder
        >>> texts, codes = ["too dear", "rude staff"] * 10, ["Price", "Staff"] * 10
        >>> coder = fit_coder(texts, codes, model="linear")
        >>> coder.multiple
        False
        """
        return self.calibration.multiple

    @property
    def language(self) -> str:
        """The language that the coder reads texts in.

        Returns
        -------
        str
            A code such as "en".

        Examples
        --------
        >>> from termlens import fit_coder
        >>> texts, codes = ["too dear", "rude staff"] * 10, ["Price", "Staff"] * 10
        >>> coder = fit_coder(texts, codes, model="linear")
        >>> coder.language
        'en'
        """
        return self.variables.vocabulary.rules.language

    @property
    def beats_baseline(self) -> bool:
        """Whether the coder does clearly better than always giving the commonest coding.

        Returns
        -------
        bool
            True if ``accuracy`` is above ``baseline`` by more than a standard error.

        Examples
        --------
        >>> from termlens import fit_coder
        >>> texts, codes = ["too dear", "rude staff"] * 10, ["Price", "Staff"] * 10
        >>> coder = fit_coder(texts, codes, model="linear")
        >>> coder.accuracy, coder.baseline, coder.beats_baseline
        (1.0, 0.5, True)
        """
        return beats(self.accuracy, self.baseline, self.n_answers)

    @property
    def names(self) -> list[str]:
        """The codes as strings.

        Returns
        -------
        list of str
            In the order of ``codes``.

        Examples
        --------
        >>> from termlens import fit_coder
        >>> fit_coder(["too dear", "rude staff"] * 10, [1, 2] * 10, model="linear").names
        ['1', '2']
        """
        return [str(code) for code in self.codes]

    def predict(self, texts: Texts) -> pd.DataFrame:
        """Code some answers.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.

        Returns
        -------
        DataFrame
            With the texts' index: the ``code`` (several have ``|`` between them) and its
            ``confidence``, the chance that it is right. Both are missing for an answer with no
            words, unless ``codes_blanks``.

        Examples
        --------
        >>> from termlens import fit_coder
        >>> texts, codes = ["too dear", "rude staff"] * 10, ["Price", "Staff"] * 10
        >>> coder = fit_coder(texts, codes, model="linear")
        >>> coder.predict(["Such rude staff", "Far too dear"]).round(1)
            code  confidence
        0  Staff         1.0
        1  Price         1.0
        """
        corpus = as_corpus(texts, self.language)
        return self._table(self.guess(corpus)).set_axis(corpus.index)

    def _table(self, guesses: Guesses) -> pd.DataFrame:
        if self.multiple:
            codes = pd.Series(joined_codes(guesses.given, self.names))
        else:
            codes = pd.Series(self.codes).take(guesses.given.argmax(axis=1))
        known = ~np.isnan(guesses.confidence)
        codes = codes.reset_index(drop=True).where(known)
        return pd.DataFrame({"code": codes, "confidence": guesses.confidence})

    def probabilities(self, texts: Texts) -> pd.DataFrame:
        """Give the chance of each code, for some answers.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.

        Returns
        -------
        DataFrame
            A column for each code, from 0 to 1, with the texts' index. NaN where ``predict``
            gives nothing.

        Examples
        --------
        >>> from termlens import fit_coder
        >>> texts, codes = ["too dear", "rude staff"] * 10, ["Price", "Staff"] * 10
        >>> coder = fit_coder(texts, codes, model="linear")
        >>> coder.probabilities(["Such rude staff"]).round(1)
           Price  Staff
        0    0.0    1.0
        """
        corpus = as_corpus(texts, self.language)
        return pd.DataFrame(self.guess(corpus).chances, corpus.index, list(self.codes))

    def threshold(self, accuracy: float) -> float:
        """Find the lowest confidence at which the coder's answers reach some accuracy.

        The observed accuracy, with one more mistake added, must reach it, and so must the
        average of that and the mean confidence: a lucky run of answers is then not mistaken for
        skill.

        Parameters
        ----------
        accuracy : float
            The share of accepted answers that must be right, above 0 and up to 1.

        Returns
        -------
        float
            From 0, if every answer will do, to 1; inf if no confidence is enough.

        Examples
        --------
        >>> from termlens import fit_coder
        >>> texts, codes = ["too dear", "rude staff"] * 10, ["Price", "Staff"] * 10
        >>> coder = fit_coder(texts, codes, model="linear")
        >>> coder.threshold(0.9), coder.threshold(0.99)  # 20 answers cannot show 99%
        (0.0, inf)
        """
        check_accuracy(accuracy)
        curve = self.accuracy_curve
        cautious = curve["accuracy"] * curve["answers"] / (curve["answers"] + 1)
        reached = curve["threshold"][
            np.minimum(cautious, (cautious + curve["confidence"]) / 2) >= accuracy
        ]
        if len(reached) and reached.index[-1] == curve.index[-1]:
            return 0.0
        return float(reached.min()) if len(reached) else np.inf

    def triage(self, texts: Texts, accuracy: float = 0.9) -> pd.DataFrame:
        """Code some answers, accept the confident ones, and queue the rest for a person.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.
        accuracy : float, default 0.9
            The share of the accepted answers that should be right.

        Returns
        -------
        DataFrame
            As from ``predict``, with ``accepted`` and ``queue``. That counts from 1, the most
            informative first, and is missing where nobody need look.

        Examples
        --------
        >>> from termlens import fit_coder, sample_data
        >>> df = sample_data()
        >>> coder = fit_coder(df["text"], df["reason"], model="linear")
        >>> answers = ["The courier lost my parcel, and delivery was late", "Hmm"]
        >>> coder.triage(answers, accuracy=0.7)[["accepted", "queue"]]
           accepted  queue
        0      True   <NA>
        1     False      1
        """
        threshold, corpus = self.threshold(accuracy), as_corpus(texts, self.language)
        guesses = self.guess(corpus)
        margin = pd.Series(guesses.margin).where(guesses.confidence < threshold)
        queue = margin.rank(method="first").astype("Int64")
        table = self._table(guesses).assign(accepted=guesses.confidence >= threshold, queue=queue)
        return table.set_axis(corpus.index)

    def guess(self, corpus: Corpus) -> Guesses:
        """Internal: the arrays behind ``predict``; confidence is NaN where there is nothing to
        code.
        """
        scores = self.word_scores(corpus)
        if self.meaning is not None:
            scores = self.meaning.with_words(Space(self.meaning.frame.read(corpus)), scores)
        guesses = self.calibration.guess(scores)
        if not self.codes_blanks:
            blank = np.diff(corpus.offsets) == 0
            guesses.given[blank] = False
            guesses.confidence[blank] = guesses.margin[blank] = guesses.chances[blank] = np.nan
        return guesses

    def word_scores(self, corpus: Corpus) -> Floats:
        """Internal: answers by codes, from the model of the words, before calibration."""
        answers, scores = self.variables.count(corpus), np.empty((len(corpus), len(self.codes)))

        def score(rows: slice) -> None:
            scores[rows] = self.scorer.scores(self.variables.design(answers.take(rows)))

        in_parallel(score, row_blocks(corpus.offsets, TOKENS_AT_ONCE), "Coding answers…")
        return scores

    def renamed(self, name: str, new_name: str) -> Coder:
        """Rename one of the codes, without training again.

        Parameters
        ----------
        name : str
            The code. If the coder lacks it, nothing changes.
        new_name : str
            A code that has this name already gains " (deleted)".

        Returns
        -------
        Coder
            A copy, with the new name in its tables too.

        Examples
        --------
        >>> from termlens import fit_coder
        >>> texts, codes = ["too dear", "rude staff"] * 10, ["Price", "Staff"] * 10
        >>> coder = fit_coder(texts, codes, model="linear")
        >>> coder.renamed("Price", "Value").codes
        ('Value', 'Staff')
        """
        if name not in self.codes:
            return self
        if new_name in self.codes:  # a code that has since been deleted steps aside
            return self.renamed(new_name, f"{new_name} (deleted)").renamed(name, new_name)
        return self.named(tuple(new_name if code == name else code for code in self.codes))

    def named(self, codes: tuple[CodeValue, ...]) -> Coder:
        """Internal: a copy with a new name for each code, in order."""
        change = {old: new for old, new in zip(self.codes, codes, strict=True) if old != new}
        return replace(
            self,
            codes=codes,
            confusion=self.confusion.rename(index=change, columns=change),
            by_code=self.by_code.replace({"code": change}),
            influence=self.influence.replace({"code": change}),
        )


def check_accuracy(accuracy: object) -> None:
    if isinstance(accuracy, bool) or not isinstance(accuracy, Real) or not 0 < float(accuracy) <= 1:
        raise ValueError(
            f"accuracy is {accuracy!r:.80}; give a share above 0 and up to 1, such as 0.9."
        )

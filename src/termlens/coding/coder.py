"""A trained coder: plain data that codes new answers, with the record of how well it did."""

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
    """Every figure here comes from answers that the model had not seen, by cross-validation.

    ``accuracy`` is the share of answers whose codes are all right, and ``baseline`` that of always
    giving the commonest coding. ``f1`` is pooled over codes, and ``by_code`` has each one's.
    ``accuracy_curve`` gives, for each ``threshold`` of confidence, the ``share`` of answers that
    the machine codes and its ``accuracy`` on them. ``confusion`` has people's codes as rows.
    ``influence`` sums to 100 for each code; ``direction`` is 1 towards the code and -1 away.
    ``comparison`` has a row for each model and text options tried. With ``meaning``, those two
    describe the model of the words, and the other figures describe words and meaning together.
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
        return self.calibration.multiple

    @property
    def language(self) -> str:
        return self.variables.vocabulary.rules.language

    @property
    def beats_baseline(self) -> bool:
        return beats(self.accuracy, self.baseline, self.n_answers)

    @property
    def names(self) -> list[str]:
        return [str(code) for code in self.codes]

    def predict(self, texts: Texts) -> pd.DataFrame:
        """``code`` (several have ``|`` between them) and ``confidence``, the chance it is right.

        Both are missing for an answer with no words, unless such answers were among those coded.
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
        """The chance of each code, for each answer."""
        corpus = as_corpus(texts, self.language)
        return pd.DataFrame(self.guess(corpus).chances, corpus.index, list(self.codes))

    def threshold(self, accuracy: float) -> float:
        """The lowest confidence at which machine-coded answers reach ``accuracy``; inf if none.

        The observed accuracy, with one more mistake added, must reach it, and so must the average
        of that and the mean confidence: a lucky run of answers is then not mistaken for skill.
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
        """``predict``, with ``accepted`` for the confident answers and a ``queue`` for the rest.

        ``queue`` counts from 1, most informative first, and is missing where nobody need look.
        """
        threshold, corpus = self.threshold(accuracy), as_corpus(texts, self.language)
        guesses = self.guess(corpus)
        margin = pd.Series(guesses.margin).where(guesses.confidence < threshold)
        queue = margin.rank(method="first").astype("Int64")
        table = self._table(guesses).assign(accepted=guesses.confidence >= threshold, queue=queue)
        return table.set_axis(corpus.index)

    def guess(self, corpus: Corpus) -> Guesses:
        """The arrays behind ``predict``; confidence is NaN where there is nothing to code."""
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
        answers, scores = self.variables.count(corpus), np.empty((len(corpus), len(self.codes)))

        def score(rows: slice) -> None:
            scores[rows] = self.scorer.scores(self.variables.design(answers.take(rows)))

        in_parallel(score, row_blocks(corpus.offsets, TOKENS_AT_ONCE), "Coding answers…")
        return scores

    def renamed(self, name: str, new_name: str) -> "Coder":
        if name not in self.codes:
            return self
        if new_name in self.codes:  # a code that has since been deleted steps aside
            return self.renamed(new_name, f"{new_name} (deleted)").renamed(name, new_name)
        return self.named(tuple(new_name if code == name else code for code in self.codes))

    def named(self, codes: tuple[CodeValue, ...]) -> "Coder":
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

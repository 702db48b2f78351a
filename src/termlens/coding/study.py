"""Cross-validate models and text options on coded answers, and choose among them."""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from termlens.coding.calibration import Calibration, Guesses, calibrate
from termlens.coding.evaluation import deal_folds
from termlens.coding.learners import LEARNERS, Fitted, Task
from termlens.coding.variables import (
    MOST_TERMS,
    Counted,
    TextOptions,
    Variables,
    counted,
    fit_variables,
)
from termlens.core.arrays import Bools, Floats, Ints, in_parallel
from termlens.core.progress import report
from termlens.text.corpus import Corpus
from termlens.text.counts import count_terms
from termlens.text.languages import LANGUAGES

LINEAR_MODELS = ("linear", "svm", "blend")  # the others use neither letters nor the weaker terms
FEWER_TERMS = 1_000


class Trial(NamedTuple):
    """One model with one set of text options, cross-validated. ``errors`` are Brier scores."""

    model: str
    options: TextOptions
    calibration: Calibration
    guesses: Guesses
    accuracy: float
    errors: Floats
    scores: Floats


class Fit(NamedTuple):
    """``answers`` are all of a study's, in the ``variables``."""

    variables: Variables
    answers: Counted
    fitted: Fitted


@dataclass(frozen=True, eq=False)
class Study:
    """Some coded answers in folds, counted once for each set of text options.

    Answers of one of the ``groups`` are held out together. A word must stand in ``least`` answers.
    """

    corpus: Corpus
    given: Bools
    groups: Ints
    multiple: bool
    seed: int
    n_folds: int
    least: int
    _counted: dict[TextOptions, Counted] = field(default_factory=dict, init=False)

    def part(self, rows: Ints) -> "Study":
        corpus = self.corpus.take(rows)
        return replace(self, corpus=corpus, given=self.given[rows], groups=self.groups[rows])

    @cached_property
    def folds(self) -> Ints:
        folds = deal_folds(self.given.argmax(axis=1), self.seed, self.groups, self.n_folds)
        if not folds.any():
            raise ValueError(
                "texts holds only copies of one long answer in its coded rows. "
                "Code some answers that differ."
            )
        return folds

    def trials(self, models: Sequence[str], options: TextOptions, progress: float) -> list[Trial]:
        """Of models that are all linear, or all not, and so share their variables."""
        return self._run(models, options, progress, np.unique(self.folds).tolist())[1]

    def final(self, model: str, options: TextOptions, tested: Trial | None) -> tuple[Fit, Trial]:
        """The fit on all the answers and, unless it has been ``tested``, its trial."""
        folds = [] if tested else np.unique(self.folds).tolist()
        (fit,), trials = self._run([model], options, 0.8, [None, *folds])
        return fit, tested or trials[0]

    def _run(
        self, models: Sequence[str], options: TextOptions, progress: float, folds: list[int | None]
    ) -> tuple[list[Fit], list[Trial]]:
        """Hold out each of some folds, on threads. For a fold of None the fits are kept."""
        is_linear = models[0] in LINEAR_MODELS
        options = replace(options, letters=options.letters and is_linear)
        doing = "Training on all coded answers…" if None in folds else "Comparing models…"
        report(doing, progress)
        counts, context = self._count(options), copy_context()
        kept, scores = list[Fit](), np.empty((len(models), *self.given.shape))

        def hold_out(fold: int | None) -> None:
            """Everything is fitted on the other rows alone, the vocabulary included."""
            pulse: Callable[[], None] = partial(context.copy().run, report, doing, progress)
            pulse()
            train, held = np.flatnonzero(self.folds != fold), np.flatnonzero(self.folds == fold)
            given, most = self.given[train], MOST_TERMS if is_linear else FEWER_TERMS
            variables, answers = fit_variables(counts, train, given, most, self.least)
            design = variables.design(answers)
            task, unseen = Task(design.take(train), given, self.multiple, self.seed, pulse), None
            for model, out in zip(models, scores, strict=True):
                fitted = LEARNERS[model](task)
                if fold is None:
                    kept.append(Fit(variables, answers, fitted))
                else:
                    out[held] = fitted.scorer.scores(unseen := unseen or design.take(held))

        in_parallel(hold_out, folds)
        if folds == [None]:
            return kept, []
        return kept, [self._trial(*each, options) for each in zip(models, scores, strict=True)]

    def _count(self, options: TextOptions) -> Counted:
        if options not in self._counted:
            counts = count_terms(self.corpus, options.rules(self.corpus.language))
            self._counted[options] = counted(counts, options.letters)
        return self._counted[options]

    def _trial(self, model: str, scores: Floats, options: TextOptions) -> Trial:
        calibration = calibrate(scores, self.given, self.multiple)
        guesses = calibration.guess(scores)
        accuracy = float((guesses.given == self.given).all(axis=1).mean())
        errors = ((guesses.chances - self.given) ** 2).sum(axis=1)
        return Trial(model, options, calibration, guesses, accuracy, errors, scores)


def first_options(language: str) -> TextOptions:
    return TextOptions(stemming=language in LANGUAGES)


def search(study: Study) -> list[Trial]:
    """Try the text options one at a time with the quickest model, and then every model.

    The winner comes first, and then the others from best to worst.
    """
    options = first_options(study.corpus.language)
    (leader,) = trials = study.trials(["linear"], options, 0.05)
    changes: list[dict[str, Any]] = [{"stop_words": True}, {"stemming": False}] * options.stemming
    changes += [{"ngrams": 1}, {"ngrams": 3}, {"letters": False}]
    for change in changes:
        trials += study.trials(["linear"], replace(leader.options, **change), 0.05 * len(trials))
        leader = _better(leader, trials[-1])
    svm, blend = study.trials(["svm", "blend"], leader.options, 0.4)
    others = study.trials(["boosting", "forest", "knn"], leader.options, 0.6)
    # The blend is the best on most data, so it is the one to beat.
    winner = reduce(_better, [blend, leader, svm, *others, blend])
    trials += [svm, *others, blend]
    return sorted(trials, key=lambda trial: (trial is not winner, trial.errors.mean()))


def _better(leader: Trial, rival: Trial) -> Trial:
    """A rival must lead by a standard error, or small samples would choose by luck."""
    saved = leader.errors - rival.errors
    return rival if saved.mean() > saved.std() / np.sqrt(len(saved)) else leader


def comparison(trials: list[Trial]) -> pd.DataFrame:
    """A row for each, of which the first was chosen."""
    rows = [
        {
            "model": trial.model,
            "stop_words": "dropped" if trial.options.stop_words else "kept",
            "stemming": trial.options.stemming,
            "ngrams": trial.options.ngrams,
            "letters": trial.options.letters,
            "accuracy": trial.accuracy,
            "error": trial.errors.mean(),
            "chosen": trial is trials[0],
        }
        for trial in trials
    ]
    return pd.DataFrame(rows)

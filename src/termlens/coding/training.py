"""Train a coder on coded answers, choosing the model and text options by cross-validation."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from termlens.coding import evaluation
from termlens.coding.calibration import calibrate
from termlens.coding.centres import Anchors, statement
from termlens.coding.coder import MODELS, Coder
from termlens.coding.figures import NO_BETTER, figures, influence
from termlens.coding.labels import Labels, read_labels
from termlens.coding.mixing import HandCoded, Mixed, mix
from termlens.coding.space import Space
from termlens.coding.study import Study, comparison, first_options, search
from termlens.core.aliases import Codes, Column
from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.blas import sparing_cores
from termlens.core.dependence import read_units
from termlens.core.inputs import check_choice, check_count
from termlens.text.corpus import Corpus, Texts, as_corpus, read_texts
from termlens.text.meaning.choice import Meaning, is_on
from termlens.text.meaning.reading import read_meaning
from termlens.text.repeats import repeats_of

FEWEST_ANSWERS = 4
FEW_EXAMPLES = 5
SEARCH_ANSWERS = 1_500  # the comparison runs on a sample of this size at most
MANY_ANSWERS, FEWER_FOLDS = 5_000, 3  # past so many, more folds change the figures little


class Training(NamedTuple):
    """A coder, what it learned from, and the codes that cross-validation gave those answers."""

    coder: Coder
    labels: Labels
    guessed: Bools
    scores: Floats
    folds: Ints

    def named(self, names: tuple[str, ...]) -> Training:
        return self._replace(
            coder=self.coder.named(names), labels=replace(self.labels, codes=names)
        )


def fit_coder(
    texts: Texts,
    codes: Codes,
    *,
    model: Literal["auto", "linear", "svm", "boosting", "forest", "knn", "blend"] = "auto",
    language: str = "en",
    seed: int = 0,
    meaning: Meaning = None,
    unit: Column | None = None,
) -> Coder:
    """Learn to code answers from those that are already coded.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        One text for each row.
    codes : Series, list or DataFrame
        For each answer a code, a list of codes, or codes with "|" or ";" between; or a 0/1
        column for each code. It is missing for an answer that is not coded yet. Twenty or more
        answers for each code work well.
    model : {"auto", "linear", "svm", "boosting", "forest", "knn", "blend"}, default "auto"
        The model of the words. "linear" is ridge regression, and "blend" adds up that and
        "forest". "auto" compares them all, and the text options, by cross-validation.
    language : str, default "en"
        A code such as "de". A ``Corpus`` brings its own.
    seed : int, default 0
        Fixes how rows are dealt into folds.
    meaning : bool, str, path or object with ``encode``, optional
        A sentence model, as for ``embed``. True is the default model, which is downloaded once
        and runs on this machine. The coder then also learns from the codes' names and the
        uncoded answers, so pass those too.
    unit : Series or list, optional
        Whose answer each is. Those of one unit are held out together, as copies always are.

    Returns
    -------
    Coder
        With ``predict`` and ``triage``, and its cross-validated ``accuracy``.

    Examples
    --------
    >>> from termlens import fit_coder, sample_data
    >>> df = sample_data()
    >>> coder = fit_coder(df["text"], df["reason"], model="linear")
    >>> coder.predict(["The parcel came two weeks late", "The app crashes"])["code"].tolist()
    ['Delivery', 'App']
    """
    check_choice("model", model, MODELS)
    check_count("seed", seed, 0, 2**32 - 1)
    column = read_texts(texts)
    pairing = column.index if column.labelled else len(column.index)
    labels, units = read_labels(codes, pairing), read_units(unit, pairing)
    if isinstance(texts, Corpus):
        corpus = as_corpus(texts, None if language == "en" else language)
    elif is_on(meaning):
        corpus = Corpus(column, language)
    else:  # words alone learn nothing from the answers that are not coded
        corpus = Corpus(column.strings.take(labels.rows), language)
        units = None if units is None else units[labels.rows]
        labels = replace(labels, rows=np.arange(len(labels.rows)))
    space = Space(read_meaning(corpus, meaning)) if is_on(meaning) else None
    return train_with(corpus, labels, model, space, seed, units).coder


def train_with(
    corpus: Corpus,
    labels: Labels,
    model: str,
    space: Space | None,
    seed: int = 0,
    units: Ints | None = None,
) -> Training:
    """On words and, given their ``space``, on what the answers and the codes' names mean."""
    training = train_coder(corpus, labels, model, seed, units)
    if space is None:
        return training
    labels = training.labels
    said = [statement(code) if isinstance(code, str) else "" for code in labels.codes]
    described = space.reading.encoder.encode(said) * np.array([*map(bool, said)])[:, None]
    coded = HandCoded(space, labels.rows, labels.given, training.folds)
    return with_meaning(training, coded, Anchors.of(described), np.arange(len(said)))[0]


def with_meaning(
    training: Training, coded: HandCoded, anchors: Anchors, columns: Ints
) -> tuple[Training, Mixed]:
    """A coder of words and meaning from one of words. ``columns`` are its codes' in ``anchors``."""
    labels, coder = training.labels, training.coder
    mixed = mix(coded, anchors, columns, training.scores, coder.calibration.slope)
    calibration = calibrate(mixed.scores, labels.given, labels.multiple)
    guesses = calibration.guess(mixed.scores)
    notes = [note for note in coder.notes if note != NO_BETTER and "seldom" not in note]
    coder = replace(coder, meaning=mixed.scorer, **figures(labels, calibration, guesses, notes))
    return training._replace(coder=coder, guessed=guesses.given, scores=mixed.scores), mixed


@sparing_cores()
def train_coder(
    corpus: Corpus,
    labels: Labels,
    model: str,
    seed: int = 0,
    units: Ints | None = None,
    least: int = 1,
) -> Training:
    """A word must stand in ``least`` of the answers to be learned from."""
    labels, notes = _learnable(labels)
    corpus = corpus.take(labels.rows)
    if not len(corpus.ids):
        raise ValueError("texts is empty in every coded row. Code some answers that have words.")

    folds = evaluation.FOLDS if len(corpus) <= MANY_ANSWERS else FEWER_FOLDS
    repeats = replace(repeats_of(corpus), units=None if units is None else units[labels.rows])
    groups = repeats.dependence(labels.given.argmax(axis=1)).groups
    if not groups.any():  # one unit leaves nothing to hold out
        groups = repeats_of(corpus).dependence(labels.given.argmax(axis=1)).groups
    whole = Study(corpus, labels.given, groups, labels.multiple, seed, folds, least)
    sample, trials = whole, []
    if model == "auto":
        if len(corpus) > SEARCH_ANSWERS:
            rows = np.random.default_rng(seed).permutation(len(corpus))[:SEARCH_ANSWERS]
            sample = whole.part(np.sort(rows))
            notes.append(f"Models were compared on a sample of {SEARCH_ANSWERS:,} answers.")
        trials = search(sample)
    model, options = trials[0][:2] if trials else (model, first_options(corpus.language))
    tested = trials[0] if trials and sample is whole else None
    (variables, answers, fitted), winner = whole.final(model, options, tested)
    coder = Coder(
        model=winner.model,
        options=winner.options,
        codes=labels.codes,
        variables=variables,
        scorer=fitted.scorer,
        codes_blanks=bool((answers.lengths == 0).any()),
        n_answers=len(corpus),
        influence=influence(variables, answers, labels, fitted.gains()),
        comparison=comparison(trials or [winner]),
        **figures(labels, winner.calibration, winner.guesses, notes),
    )
    return Training(coder, labels, winner.guesses.given, winner.scores, whole.folds)


def _learnable(labels: Labels) -> tuple[Labels, list[str]]:
    """The labels without codes that no answer has, and what the user should know about them."""
    examples = labels.given.sum(axis=0)
    if not examples.any():
        raise ValueError("codes has no coded rows. Code some answers for each code, then train.")
    names = np.array(labels.names, object)
    if (labels.given == labels.given[0]).all():
        raise ValueError(
            f"codes is {'|'.join(names[examples > 0])!r} in every coded row, so there is nothing "
            "to tell apart. Code some answers with another code."
        )
    if len(labels.rows) < FEWEST_ANSWERS:
        raise ValueError(
            f"codes has only {len(labels.rows)} coded rows. Code at least {FEWEST_ANSWERS}; "
            "20 or more for each code work well."
        )
    notes = [
        f"{problem}: {', '.join(names[affected])}."
        for problem, affected in (
            ("No examples, so never given", examples == 0),
            (
                f"Under {FEW_EXAMPLES} examples, so seldom given",
                (examples > 0) & (examples < FEW_EXAMPLES),
            ),
        )
        if affected.any()
    ]
    codes = tuple(code for code, count in zip(labels.codes, examples, strict=True) if count)
    return Labels(codes, labels.rows, labels.given[:, examples > 0]), notes

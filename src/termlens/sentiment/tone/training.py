"""Fit a head, which turns a sentence vector into a score, on the shipped sentences and lexicons.

``python -m termlens.sentiment.tone.training`` writes the heads of the default models.
"""

import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from termlens.core.arrays import Floats
from termlens.sentiment.built_ins import BUILT_IN, default_for, installed
from termlens.text.meaning.encoders import Encoder, model_encoder
from termlens.text.meaning.models import DEFAULTS, ENGLISH, SentenceModel

FOLDER = Path(__file__).parent
ENGLISH_TERMS, OTHER_TERMS = 4000, 800  # taken from each language's lexicon
TERM_WEIGHT = 0.06  # of a lexicon's term in the fit, where a sentence has 1
PENALTY = 4.0  # in units of the mean eigenvalue of the vectors' scatter, so it suits any model


def head_file(model: SentenceModel) -> Path:
    return FOLDER / "heads" / f"{model.name.rpartition('/')[2]}.txt"


def labelled_sentences(english_only: bool = False) -> Iterator[tuple[str, float]]:
    """Each sentence has the score in the last line above it such as ``[-60]``."""
    for path in sorted((FOLDER / "sentences").glob("en-*.txt" if english_only else "*.txt")):
        score = 0.0
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                score = float(line.strip("[]"))
            elif line and not line.startswith("#"):
                yield line, score


def labelled_terms(language: str) -> list[tuple[str, float]]:
    """A sample of a built-in's terms, by checksum, so that a few new entries change it little."""
    scores = installed(str(default_for(language))).lists.sentiment
    terms = sorted(scores, key=lambda term: (zlib.crc32(term.encode()), term))
    most = ENGLISH_TERMS if language == "en" else OTHER_TERMS
    return [(f"{term}.", scores[term]) for term in terms[:most]]


def fit_head(encoder: Encoder, english_only: bool = False) -> Floats:
    """A coefficient for each dimension and then an intercept, by ridge regression.

    Ridge shrinks its estimates, so they are stretched back to the spread of the sentences' labels.
    """
    languages = ["en"] if english_only else sorted(set(BUILT_IN.values()))
    sentences = list(labelled_sentences(english_only))
    examples = sentences + [each for language in languages for each in labelled_terms(language)]
    vectors = encoder.encode([text for text, _ in examples]).astype(float)
    labels = np.array([score for _, score in examples])
    is_sentence = np.arange(len(examples)) < len(sentences)
    centred = vectors.copy()
    for kind in (is_sentence, ~is_sentence):  # so that being a bare term says nothing of tone
        centred[kind] -= vectors[kind].mean(axis=0)
    weighted = centred.T * np.where(is_sentence, 1, TERM_WEIGHT)
    scatter = weighted @ centred
    scatter += (PENALTY * np.trace(scatter) / len(scatter) or 1) * np.eye(len(scatter))
    slopes = np.linalg.solve(scatter, weighted @ labels)
    fitted, labels = centred[is_sentence] @ slopes, labels[is_sentence]
    slopes *= fitted @ labels / (fitted @ fitted or 1)
    return np.append(slopes, -np.mean(vectors[is_sentence][labels == 0] @ slopes))


def write_heads() -> None:
    for model in DEFAULTS.values():
        head = fit_head(model_encoder(model), english_only=model == ENGLISH)
        heading = f"{model.name} {model.revision}\nWritten by termlens.sentiment.tone.training."
        np.savetxt(head_file(model), head, fmt="%.3f", header=heading)


if __name__ == "__main__":
    write_heads()

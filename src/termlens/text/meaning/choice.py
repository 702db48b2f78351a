"""What each form of ``meaning=`` stands for, and ``embed``."""

from os import PathLike, fspath
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow.compute as pc

from termlens.core.arrays import Floats
from termlens.text.corpus import Corpus, Texts, as_corpus
from termlens.text.meaning.encoders import Encoder, OwnEncoder, OwnModel, model_encoder
from termlens.text.meaning.models import DEFAULTS, ENGLISH, MULTILINGUAL, SentenceModel

Meaning: TypeAlias = bool | str | PathLike[str] | SentenceModel | OwnModel | None

FOREIGN_SHARE = 0.05  # of the documents, from which a column counts as one of mixed languages


def is_on(meaning: Meaning) -> bool:
    return bool(meaning) if isinstance(meaning, bool | np.bool_) else meaning is not None


def choose_model(meaning: Meaning, corpus: Corpus) -> SentenceModel | OwnModel:
    """The model that ``meaning`` asks for. Nothing is loaded or downloaded."""
    if isinstance(meaning, bool | np.bool_) and meaning:
        return ENGLISH if _is_english(corpus) else MULTILINGUAL
    if isinstance(meaning, PathLike):
        return SentenceModel(str(Path(fspath(meaning)).expanduser().absolute()))
    if isinstance(meaning, str) and meaning.strip():
        return DEFAULTS.get(meaning, SentenceModel(meaning))
    if isinstance(meaning, SentenceModel | OwnModel) and not isinstance(meaning, str | type):
        return meaning
    raise TypeError(
        f"meaning is {meaning!r:.80}; give True for the default sentence model, a model's name or "
        "folder, or an object with an encode method."
    )


def encoder_for(meaning: Meaning, corpus: Corpus) -> Encoder:
    """The encoder that ``meaning`` asks for, fetching its model if that is not here."""
    model = choose_model(meaning, corpus)
    return model_encoder(model) if isinstance(model, SentenceModel) else OwnEncoder(model)


def embed(texts: Texts, meaning: Meaning = True) -> Floats:
    """A vector for each text, such that texts which mean much the same point the same way.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        The texts, which stay on this machine.
    meaning : True, str, path or object with ``encode(list[str])``
        ``True`` is the default model for the texts' language, English or multilingual, which is
        downloaded once. A string or path names a model on the Hugging Face Hub or in a folder.

    Returns
    -------
    ndarray of float32, texts by dimensions
        Rows of length 1, so that their products are cosines; zeros where a text is missing or
        blank. Under one model, a text's row does not depend on the other texts.

    Examples
    --------
    >>> from termlens import embed
    >>> late, delayed, tasty = embed(["The train was late", "A delayed service", "Tasty soup"])
    >>> bool(late @ delayed > late @ tasty)
    True
    """
    corpus = as_corpus(texts)
    encoder = encoder_for(meaning, corpus)
    trimmed = pc.utf8_trim_whitespace(corpus.texts)
    distinct = pc.dictionary_encode(pc.if_else(pc.equal(trimmed, ""), None, trimmed))
    vectors = encoder.encode(distinct.dictionary.to_pylist())
    rows: Floats = np.pad(vectors, ((0, 1), (0, 0)))[distinct.indices.fill_null(-1).to_numpy()]
    return rows


def _is_english(corpus: Corpus) -> bool:
    """False also for a mixed column, where some documents are in another language."""
    foreign, filled = np.count_nonzero(corpus.language_numbers), np.diff(corpus.offsets) > 0
    return corpus.language == "en" and bool(foreign <= FOREIGN_SHARE * filled.sum())

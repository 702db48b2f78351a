"""What each form of ``meaning=`` stands for, and ``embed``."""

from __future__ import annotations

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
    """Give each text a vector, such that texts which mean much the same point the same way.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        One text for each row. They never leave this machine.
    meaning : True, str, path, SentenceModel or object with ``encode``, default True
        The sentence model.

        - True is all-MiniLM-L6-v2 (91 MB) for English, or paraphrase-multilingual-MiniLM-L12-v2
          (480 MB) if over 5% of the texts are in other languages. It is downloaded once, into
          the Hugging Face cache.
        - A string or path names a model on the Hugging Face Hub or in a folder.
        - Your own object's ``encode`` takes a list of strings and gives a row of numbers for
          each, as a ``SentenceTransformer``'s does.

    Returns
    -------
    ndarray of float32
        Texts by dimensions. Rows have length 1, so their products are cosines; a missing or
        blank text has zeros. Under one model, a row does not depend on the other texts.

    Notes
    -----
    Vectors from different models cannot be compared, so name the model when you embed in
    chunks. They are cached in the folder ``TERMLENS_CACHE``, up to ``TERMLENS_CACHE_MB`` (500;
    0 turns it off), except those of your own object.

    Examples
    --------
    >>> import re
    >>> from termlens import embed
    >>> class Model:  # stands in for a sentence model
    ...     def encode(self, texts):
    ...         themes = ["late|slow|wait|delay", "rude|staff|manners"]
    ...         return [[0.1 + len(re.findall(t, s.lower())) for t in themes] for s in texts]
    >>> vectors = embed(["A long wait", "So slow", "Rude driver", None], Model())
    >>> [round(float(cosine), 2) for cosine in vectors @ vectors[0]]
    [1.0, 1.0, 0.18, 0.0]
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

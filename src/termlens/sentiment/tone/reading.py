"""Read the tone of a corpus's sentences.

The model itself reads each one, in a table of any size, so that no row depends on another.
"""

import threading
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Floats, Ints, blocks, divide, offsets_of, ranges
from termlens.core.progress import listening, report
from termlens.sentiment.built_ins import default_for
from termlens.sentiment.finding import sentence_offsets
from termlens.sentiment.lists import MAX_SCORE
from termlens.sentiment.tone.training import fit_head, head_file
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.meaning.choice import Meaning, choose_model, encoder_for
from termlens.text.meaning.encoders import MESSAGE, Encoder
from termlens.text.meaning.models import DEFAULTS, ENGLISH, SentenceModel
from termlens.text.meaning.passages import span_texts

MOST_SENTENCES = 20  # of one document; a longer one is read at even steps
# The head is surer of a sentence's side than of its strength, so its estimate is flattened.
MOST_TONE, FLATTENING = 60, 40
LEAST_TONE = 15  # a sentence that reads weaker than this is neutral
WORDS_SHARE, MEANING_SHARE = 0.55, 0.45
TEXTS_AT_ONCE = 500
PROBES = ("It works well.", "It broke at once.")

_fitted: dict[bytes, Floats] = {}  # heads, by their model's vectors for the probes


@dataclass(frozen=True, eq=False)
class Head:
    """A model, and the linear map from its vectors to scores."""

    encoder: Encoder
    coefficients: Floats

    @staticmethod
    def of(meaning: Meaning, corpus: Corpus) -> "Head":
        model = choose_model(meaning, corpus)
        encoder = encoder_for(model, corpus)
        if isinstance(model, SentenceModel) and model in DEFAULTS.values():
            return Head(encoder, np.loadtxt(head_file(model)))
        if (key := encoder.encode(PROBES).tobytes()) not in _fitted:
            _fitted[key] = fit_head(encoder)
        return Head(encoder, _fitted[key])

    def tones(self, texts: list[str]) -> Floats:
        """Whole numbers from -60 to 60."""
        with listening(lambda *_: None):  # the caller knows how far along the whole is
            vectors = self.encoder.encode(texts)
        estimates = (vectors * self.coefficients[:-1]).sum(axis=1) + self.coefficients[-1]
        tones = np.round(MOST_TONE * np.tanh(estimates / FLATTENING))
        return np.where(np.abs(tones) < LEAST_TONE, 0, tones)


@dataclass(frozen=True, eq=False)
class Tones:
    """The sentences that were read, in order: their numbers in the corpus, ``rows`` and ``scores``.

    ``head`` is None if there was nothing to read.
    """

    corpus: Corpus
    sentences: Ints
    rows: Ints
    scores: Floats
    head: Head | None

    @cached_property
    def offsets(self) -> Ints:
        return offsets_of(np.bincount(self.rows, minlength=len(self.corpus)))

    @cached_property
    def means(self) -> Floats:
        """Each document's; NaN where nothing was read."""
        return divide(np.bincount(self.rows, self.scores, len(self.corpus)), np.diff(self.offsets))

    @cached_property
    def shares(self) -> tuple[Floats, Floats]:
        """What each document's words and its meaning are multiplied by.

        Meaning counts in full in a language that has no built-in lexicon.
        """
        is_read = np.diff(self.offsets) > 0
        usual = [MEANING_SHARE if default_for(code) else 1 for code in self.corpus.language_codes]
        meaning = np.array(usual, float)[self.corpus.language_numbers]
        return np.where(is_read, WORDS_SHARE, 1), meaning * is_read

    def blend(self, words: Floats) -> Floats:
        """The documents' scores, given the lexicon's.

        The shares do not depend on the lexicon, so an edit moves a score as it moves ``words``.
        """
        of_words, of_meaning = self.shares
        both = (of_words * np.nan_to_num(words) + of_meaning * self.means).round(10) + 0.0
        return np.where(np.isnan(both), words, both.clip(-MAX_SCORE, MAX_SCORE))

    def within(self, rows: Ints) -> Ints:
        """The places of some documents' sentences."""
        return ranges(self.offsets[rows], self.offsets[rows + 1] - self.offsets[rows])

    def tokens(self, which: Ints) -> tuple[Ints, Ints]:
        """The first and last token of some sentences."""
        bounds, sentences = self.corpus.sentences, self.sentences[which]
        return bounds[sentences], bounds[sentences + 1] - 1


class ToneReader:
    """Reads a corpus once. If it is cancelled, it later goes on from where it stopped.

    One model reads the whole corpus. The English one leaves other rows to their lexicons.
    """

    def __init__(self, corpus: Corpus, meaning: Meaning) -> None:
        self.corpus, self._model = corpus, choose_model(meaning, corpus)
        self.tones: Tones | None = None
        self._done: list[Floats] = []  # the scores of each block so far
        self._reading = threading.Lock()

    def read(self) -> Tones:
        while not self._reading.acquire(timeout=0.05):
            report(MESSAGE)
        try:
            self.tones = self.tones or self._read()
        finally:
            self._reading.release()
        return self.tones

    def _read(self) -> Tones:
        corpus = self.corpus
        sentences, rows = _chosen_sentences(corpus)
        if self._model == ENGLISH:
            english = (np.array(corpus.language_codes) == "en")[corpus.language_numbers[rows]]
            sentences, rows = sentences[english], rows[english]
        texts = pc.dictionary_encode(_texts(corpus, sentences))
        if not len(texts.dictionary):
            return Tones(corpus, sentences[:0], rows[:0], np.empty(0), None)
        head, read = Head.of(self._model, corpus), np.asarray(texts.is_valid())
        scores = _read_texts(head, texts.dictionary, self._done)
        return Tones(corpus, sentences[read], rows[read], scores[texts.indices.drop_null()], head)


def read_tones(corpus: Corpus, meaning: Meaning) -> Tones:
    """A corpus remembers its last reading, so scoring it again after an edit reads nothing."""
    model = choose_model(meaning, corpus)
    if not isinstance(model, SentenceModel):  # nothing says when it has changed
        return ToneReader(corpus, model).read()
    if (known := _readings(corpus)).get(model) is None:
        tones = ToneReader(corpus, model).read()
        known[model] = tones.sentences, tones.rows, tones.scores, tones.head
    return Tones(corpus, *known[model])


@per_corpus
def _readings(corpus: Corpus) -> dict[object, tuple[Ints, Ints, Floats, Head | None]]:
    return {}


def _chosen_sentences(corpus: Corpus) -> tuple[Ints, Ints]:
    """The sentences to read, and the document of each."""
    offsets = sentence_offsets(corpus)
    counts = np.diff(offsets)
    taken = np.minimum(counts, MOST_SENTENCES)
    rows = np.repeat(np.arange(len(corpus)), taken)
    steps = ranges(np.zeros_like(taken), taken) * (counts - 1)[rows]
    return offsets[rows] + steps // np.maximum(taken - 1, 1)[rows], rows


def _texts(corpus: Corpus, sentences: Ints) -> pa.Array:
    """Missing for a sentence that has only links, handles and the like."""
    starts = corpus.sentences[sentences].astype(np.int64)
    texts = span_texts(corpus, starts, corpus.sentences[sentences + 1] - starts)
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _read_texts(head: Head, texts: pa.Array, done: list[Floats]) -> Floats:
    """Only a block's vectors are held at a time. ``done`` gains the scores of each block."""
    lengths = np.asarray(pc.binary_length(texts))
    order = np.argsort(lengths, kind="stable")  # so that the model's batches fill
    work = offsets_of(lengths[order])
    for part in blocks(len(order), TEXTS_AT_ONCE)[len(done) :]:
        report(MESSAGE, work[part.start] / work[-1])
        done.append(head.tones(texts.take(order[part]).to_pylist()))
    tones = np.empty(len(order))
    tones[order] = np.concatenate(done)
    return tones

"""Answers as points in a sentence model's space, with what no edit to a code can change."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy import sparse

from termlens.coding.prototypes import PROBE, PROBE_LENGTH, SAME_MODEL
from termlens.core.arrays import Bools, Floats, Ints, offsets_of, row_blocks
from termlens.core.matrices import nearest_rows
from termlens.core.progress import report
from termlens.text.corpus import Corpus
from termlens.text.meaning.choice import Meaning, encoder_for, is_on
from termlens.text.meaning.encoders import Encoder, OwnEncoder, unit
from termlens.text.meaning.models import DEFAULTS, ModelUnavailable, SentenceModel
from termlens.text.meaning.reading import Reading
from termlens.text.meaning.word_map import WordMap

Values = TypeVar("Values", Floats, Bools)

SAMPLE_POINTS, SAMPLE_PASSAGES = 6_000, 24_000
NEIGHBOURS = 10
PASSAGES_AT_ONCE = 8_000
ONE_SUBJECT = 0.1  # the cosine among a document's passages, from which it has a single subject
CONTEXT = 0.8  # the share of such a document in each of its passages
WHITENING = 1.0
FEW_POINTS, FEW_FOR_WHITENING = 10, 200  # at which a mean, and a covariance, count by half
UNRELATED = (
    "the kettle is boiling",
    "volcanoes of Iceland",
    "she scored a late goal",
    "quarterly tax return",
    "why do owls hunt at night",
    "a violin concerto",
)


@dataclass(frozen=True, eq=False)
class Frame:
    """How answers are read, so that others are read alike.

    Each passage is mixed with its document, which has the share ``context``. ``mean`` is the
    average passage. Likeness to a code is measured from ``centring`` times that mean.
    """

    model: str
    fingerprint: Floats
    word_map: WordMap | None
    context: float
    mean: Floats
    centring: float

    @cached_property
    def own_encoder(self) -> list[Encoder]:
        """The user's model object, if that was used. It is not saved."""
        return []

    def read(self, corpus: Corpus, meaning: Meaning = None) -> Reading:
        """``meaning`` is needed only if the model is not on this machine under its name."""
        if is_on(meaning) and meaning is not True:
            encoder = encoder_for(meaning, corpus)
        elif self.own_encoder:
            encoder = self.own_encoder[0]
        else:
            model = DEFAULTS.get(self.model, SentenceModel(self.model))
            # A name from a file starts no download, unless it is a default that was asked for.
            if not model.is_here and not (meaning is True and self.model in DEFAULTS):
                raise ModelUnavailable(
                    f"The codes were learned with {self.model}, which is not on this machine. "
                    "Give it as meaning, or fetch it by calling embed with it."
                )
            encoder = encoder_for(model, corpus)
        probe = encoder.encode([PROBE])[0]
        if len(probe) != len(self.mean) or (
            self.fingerprint.any() and unit(probe[:PROBE_LENGTH]) @ self.fingerprint < SAME_MODEL
        ):
            raise ValueError(
                f"The codes were learned with {self.model}, but meaning is {encoder.name}. "
                "Give the same model, or learn them again."
            )
        return Reading(corpus, encoder, self.word_map, exact=True)


class Block:
    """Some documents that have text, ready to be multiplied by directions.

    Vectors that come from a word map are never multiplied out, as that is 30 times larger.
    """

    def __init__(self, reading: Reading, rows: Ints) -> None:
        self.reading, self.rows, self.at = reading, rows, reading.passages.of(rows)
        self.offsets = offsets_of(np.diff(reading.passages.offsets)[rows])
        self.owners = np.repeat(np.arange(len(rows)), np.diff(self.offsets))
        self.is_whole = len(self.at) == len(rows)
        word_map = reading.word_map
        self._features = None if word_map is None else reading.features(word_map, self.at)
        vectors = self.products(None)
        self.lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        self.is_read: Bools = self.lengths > 0
        cells = reading.passages.lengths(self.at).astype(np.float32), np.arange(len(self.at))
        pool = sparse.csr_array((*cells, self.offsets), (len(rows), len(self.at)))
        documents = pool @ vectors
        pool.data *= _inverse(np.sqrt(np.einsum("ij,ij->i", documents, documents)))[self.owners]
        self._pool = pool
        self._cosines = np.einsum("ij,ij->i", vectors, unit(documents)[self.owners])
        self._cosines *= _inverse(self.lengths)

    def products(self, weights: Floats | None) -> Floats:
        """The passages' vectors times what ``Space.weights`` gave, or the vectors themselves."""
        if self._features is None or self.reading.word_map is None:
            vectors = self.reading.model_vectors(self.at)
            return vectors if weights is None else vectors @ weights
        product: Floats = self._features @ (
            self.reading.word_map.matrix if weights is None else weights
        )
        return product

    def of_documents(self, products: Floats) -> Floats:
        """``products`` as they are for whole documents' vectors, at length 1."""
        pooled: Floats = self._pool @ products
        return pooled

    def document_vectors(self) -> Floats:
        return self.of_documents(self.products(None))

    def in_context(self, products: Floats, share: float) -> Floats:
        """``products`` as they are for passages mixed with their documents, at length 1."""
        own: Floats = _inverse(self.lengths)
        if self.is_whole or not share:
            return products * own[:, None]
        squares = (1 - share) ** 2 + share**2 + 2 * share * (1 - share) * self._cosines
        scale = (self.is_read * _inverse(np.sqrt(squares.clip(min=0)))).astype(np.float32)
        mixed: Floats = products * ((1 - share) * own * scale)[:, None]
        mixed += self.of_documents(products)[self.owners] * (share * scale)[:, None]
        return mixed

    def best(self, values: Values) -> Values:
        """For each document, the highest of its passages' values."""
        if self.is_whole:
            return values
        values = np.ascontiguousarray(values)
        best, counts = values[self.offsets[:-1]], np.diff(self.offsets)
        longer = np.arange(len(counts))
        for place in range(1, counts.max()):  # several times quicker than reduceat
            longer = longer[counts[longer] > place]
            best[longer] = np.maximum(best[longer], values[self.offsets[longer] + place])
        return best


class Space:
    """A reading, with its blocks and a sample of its passages. Keep it between edits.

    With a ``frame`` from other answers, these are placed as those were.
    """

    def __init__(self, reading: Reading, frame: Frame | None = None) -> None:
        self.reading = reading
        if frame is not None:
            self.frame, self.context = frame, frame.context
        self._smoothings: dict[int, tuple[sparse.csr_array, Floats]] = {}

    @cached_property
    def blocks(self) -> list[Block]:
        """The distinct documents."""
        reading, rows = self.reading, self.reading.distinct_rows
        if reading.word_map is None:
            reading.model_vectors(reading.passages.of(rows))  # under one progress bar
        found = []
        for part in row_blocks(
            offsets_of(np.diff(reading.passages.offsets)[rows]), PASSAGES_AT_ONCE
        ):
            report("Coding by meaning…", part.start / max(len(rows), 1))
            found += [Block(reading, rows[part])] if len(rows[part]) else []
        return found

    def weights(self, directions: Floats) -> Floats:
        """Some directions as ``Block.products`` takes them."""
        columns, word_map = directions.T.astype(np.float32), self.reading.word_map
        return np.ascontiguousarray(columns if word_map is None else word_map.matrix @ columns)

    @cached_property
    def frame(self) -> Frame:
        encoder, vectors = self.reading.encoder, self.vectors
        probe, unrelated = np.split(encoder.encode([PROBE, *UNRELATED]), [1])
        # Some models put all texts close together, and then the whole mean has to go.
        crowding = (unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)].mean()
        frame = Frame(
            encoder.name,
            unit(probe[0, :PROBE_LENGTH]),
            self.reading.word_map,
            self.context,
            vectors.sum(axis=0) / np.float32(len(vectors) + FEW_POINTS * (1 - crowding) + 1e-6),
            float(np.clip(0.4 + 1.5 * crowding, 0.45, 1)),
        )
        frame.own_encoder.extend([encoder] if isinstance(encoder, OwnEncoder) else [])
        return frame

    @cached_property
    def sample(self) -> Block:
        rows = np.random.default_rng(0).permutation(self.reading.distinct_rows)[:SAMPLE_POINTS]
        before = offsets_of(np.diff(self.reading.passages.offsets)[rows])[:-1]
        return Block(self.reading, np.sort(rows[before < SAMPLE_PASSAGES]))

    @cached_property
    def usual_document(self) -> Floats:
        mean: Floats = self.sample.document_vectors().mean(axis=0)
        return mean

    @property
    def by_passage(self) -> bool:
        """Whether most documents have several subjects, and so may well have several codes."""
        return not self.context

    @cached_property
    def context(self) -> float:
        """A review goes from one subject to the next. A complaint, however long, has one."""
        return 0.0 if has_several_subjects(self.reading, self.sample.rows) else CONTEXT

    @cached_property
    def _points(self) -> tuple[Ints, Floats]:
        sample, vectors = self.sample, self.sample.products(None)
        if self.context:
            rows, vectors = sample.rows, sample.of_documents(vectors)
        else:
            rows, vectors = sample.rows[sample.owners], unit(vectors)
        read = np.random.default_rng(0).permutation(np.flatnonzero(vectors.any(axis=1)))
        return rows[read[:SAMPLE_POINTS]], vectors[read[:SAMPLE_POINTS]]

    @property
    def rows(self) -> Ints:
        """The document of each of ``vectors``."""
        return self._points[0]

    @property
    def vectors(self) -> Floats:
        """The sample: passages, or whole documents where those have one subject."""
        return self._points[1]

    @cached_property
    def centred(self) -> Floats:
        return unit(self.vectors - self.frame.mean)

    @cached_property
    def half_centred(self) -> Floats:
        return unit(self.vectors - np.float32(self.frame.centring) * self.frame.mean)

    @cached_property
    def whitening(self) -> Floats:
        """Plays down the directions in which all answers vary, to bring out finer differences."""
        points, width = self.centred, self.centred.shape[1]
        scatter = points.T @ points * (width / (len(points) + FEW_FOR_WHITENING))
        return np.linalg.inv(np.eye(width) + scatter / WHITENING).astype(np.float32)

    def smoothing(self, count: int) -> tuple[sparse.csr_array, Floats]:
        """Averages each point of the sample with its nearest, and how long those averages are."""
        if count not in self._smoothings:
            nearest, likeness = (part[:, : count + 1] for part in self._neighbours)
            weights = likeness.clip(min=1e-3) ** 2
            weights /= weights.sum(axis=1, keepdims=True)
            cells = weights.ravel(), nearest.ravel(), np.arange(len(nearest) + 1) * weights.shape[1]
            matrix = sparse.csr_array(cells, (len(nearest),) * 2)
            lengths = np.linalg.norm(matrix @ self.centred, axis=1, keepdims=True)
            self._smoothings[count] = matrix, lengths.clip(min=1e-3)
        return self._smoothings[count]

    @cached_property
    def _neighbours(self) -> tuple[Ints, Floats]:
        return nearest_rows(self.centred, min(NEIGHBOURS + 1, len(self.centred)))


def has_several_subjects(reading: Reading, rows: Ints) -> bool:
    """Whether most of the text is in documents that go from one subject to the next."""
    rows = rows[:1000]
    each = np.diff(reading.passages.offsets)[rows]
    if not len(rows) or each[each > 1].sum() < each.sum() / 2:
        return False
    vectors = reading.vectors(reading.passages.of(rows))
    vectors = unit(vectors - vectors.mean(axis=0))
    sums = np.add.reduceat(vectors, np.cumsum(each) - each)[each > 1]
    each = each[each > 1]
    return bool(np.mean(((sums**2).sum(axis=1) - each) / (each * (each - 1))) < ONE_SUBJECT)


def _inverse(values: Floats) -> Floats:
    return np.divide(1, values, out=np.zeros_like(values), where=values > 1e-6)

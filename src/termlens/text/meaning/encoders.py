"""Strings to unit vectors, by a sentence model or by the user's own object."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import msgspec
import numpy as np

from termlens.core.arrays import Floats, Ints, blocks, in_parallel
from termlens.core.progress import report
from termlens.text.meaning import cache
from termlens.text.meaning.models import (
    WEIGHTS,
    ModelUnavailable,
    SentenceModel,
    read_settings,
    weights_file,
)
from termlens.text.meaning.network import Network, bert_network, exported_network

MESSAGE = "Reading for meaning…"
TEXTS_AT_ONCE = 2_000  # between one saving to the cache and the next
BATCH_TOKENS = 384  # few enough that a batch's values stay in the processor's cache
MOST_WINDOWS = 16  # of the model's greatest length; the rest of a longer text is not read
MOST_CHARACTERS = 50_000
ARITHMETIC = 1  # part of each cache key; raise it when a change here moves the vectors
_KNOWN_MODULES = ("Transformer", "Pooling", "Normalize")


@runtime_checkable
class OwnModel(Protocol):
    """Any object whose ``encode`` gives a row of numbers for each text."""

    def encode(self, texts: list[str], /) -> object: ...


class Encoder(Protocol):
    """``encode`` gives a float32 unit row for each string, whatever else is in the list."""

    @property
    def name(self) -> str: ...

    def encode(self, texts: Sequence[str]) -> Floats: ...


def unit(vectors: Floats) -> Floats:
    """Rows scaled to length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    scaled: Floats = vectors / np.where(lengths > 0, lengths, 1)
    return scaled


@dataclass(frozen=True, eq=False)
class OwnEncoder:
    """The user's object. Its vectors are not cached, since nothing says when it has changed."""

    model: OwnModel

    @property
    def name(self) -> str:
        return type(self.model).__name__

    def encode(self, texts: Sequence[str]) -> Floats:
        parts = []
        for part in blocks(len(texts), TEXTS_AT_ONCE):
            report(MESSAGE, part.start / max(len(texts), 1))
            parts.append(self._checked(list(texts[part]) or ["text"]))
        return unit(np.concatenate(parts))[: len(texts)]

    def _checked(self, texts: list[str]) -> Floats:
        vectors = np.asarray(self.model.encode(texts), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size:
            raise ValueError(
                f"{self.name}.encode gave an array of shape {vectors.shape} for {len(texts):,} "
                "texts; it must give one row of numbers for each text."
            )
        if not np.isfinite(vectors).all():
            raise ValueError(f"{self.name}.encode gave NaN or infinity; it must give numbers.")
        return vectors


class ModelEncoder:
    """A model's files. They are loaded only when a text is not in the cache."""

    def __init__(self, name: str, folder: Path, identity: bytes) -> None:
        self.name, self._folder, self._identity = name, folder, identity
        self._loading = threading.Lock()

    def encode(self, texts: Sequence[str]) -> Floats:
        if not len(texts):
            return self.encode(["text"])[:0]
        keys = [
            blake2b(text.encode(errors="replace"), digest_size=16, key=self._identity).digest()
            for text in texts
        ]
        known = cache.look_up(keys)
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        missing = sorted(new, key=lambda key: len(new[key]))  # so that batches fill
        for part in blocks(len(missing), TEXTS_AT_ONCE) if missing else []:
            report(MESSAGE, part.start / len(missing))
            vectors = self._run([new[key] for key in missing[part]]).astype(np.float16)
            fresh = dict(zip(missing[part], map(np.ndarray.tobytes, vectors), strict=True))
            cache.keep(fresh)
            known |= fresh
        halves = np.frombuffer(b"".join(map(known.__getitem__, keys)), np.float16)
        return unit(halves.reshape(len(keys), -1).astype(np.float32))

    def _run(self, texts: list[str]) -> Floats:
        """A text that is too long for the model is the mean of its windows, by their lengths."""
        with self._loading:
            loaded = self._loaded
        by_length: dict[int, list[tuple[int, list[int]]]] = {}
        for row, windows in enumerate(loaded.windows(texts)):
            for window in windows:
                by_length.setdefault(len(window), []).append((row, window))
        batches = [
            alike[part]
            for length, alike in sorted(by_length.items())
            for part in blocks(len(alike), max(BATCH_TOKENS // length, 1))
        ]
        pooled = in_parallel(
            lambda batch: loaded.pooled(np.array([window for _, window in batch])), batches
        )
        sums = np.zeros((len(texts), pooled[0].shape[1]), np.float32)
        for batch, vectors in zip(batches, pooled, strict=True):
            for (row, _), vector in zip(batch, vectors, strict=True):
                sums[row] += vector
        return unit(sums)

    @cached_property
    def _loaded(self) -> "_Loaded":
        report("Loading the sentence model…")
        try:
            return _Loaded.read(self._folder)
        except Exception as error:  # each library has its own kinds for a damaged file
            raise ModelUnavailable(
                f"The sentence model in {self._folder} cannot be read ({error!s:.200}). Fetch "
                "it again, or give an object with an encode method."
            ) from error


@dataclass(frozen=True)
class _Loaded:
    tokenizer: Any
    network: Network
    longest: int  # tokens, with those that open and close a text
    first_token_only: bool

    @classmethod
    def read(cls, folder: Path) -> "_Loaded":
        config, path = read_settings(folder, "config.json"), weights_file(folder)
        pooling = read_settings(folder, "1_Pooling/config.json")
        modes = {key for key, value in pooling.items() if "pooling_mode" in key and value is True}
        modules = [each["type"].split(".")[-1] for each in read_settings(folder, "modules.json")]
        unknown = {*modules, *modes} - {
            *_KNOWN_MODULES,
            "pooling_mode_mean_tokens",
            "pooling_mode_cls_token",
        }
        if path is None or unknown:
            raise ValueError(f"it needs {', '.join(sorted(unknown)) or 'weights'}")
        longest = read_settings(folder, "sentence_bert_config.json").get("max_seq_length") or 256
        return cls(
            read_tokenizer(folder),
            bert_network(path, config) if path.name == WEIGHTS else exported_network(path),
            min(longest, config.get("max_position_embeddings", longest)),
            "pooling_mode_cls_token" in modes or pooling.get("pooling_mode") == "cls",
        )

    def windows(self, texts: list[str]) -> list[list[list[int]]]:
        """Each text's token ids, in runs that the model can take."""
        cut = [text[:MOST_CHARACTERS] for text in texts]
        step = self.longest - 2
        encodings = self.tokenizer.encode_batch(cut)
        return [
            [ids]
            if len(ids) <= self.longest
            else [
                [ids[0], *ids[1:-1][part], ids[-1]]
                for part in blocks(len(ids) - 2, step)[:MOST_WINDOWS]
            ]
            for ids in (encoding.ids for encoding in encodings)
        ]

    def pooled(self, ids: Ints) -> Floats:
        states = self.network(ids)
        pooled: Floats = states[:, 0] * ids.shape[1] if self.first_token_only else states.sum(1)
        return pooled


def read_tokenizer(folder: Path) -> Any:
    """A model's tokenizer, set neither to pad nor to cut."""
    from tokenizers import Tokenizer

    settings = read_settings(folder, "tokenizer.json") | {"padding": None, "truncation": None}
    tokenizer = Tokenizer.from_str(msgspec.json.encode(settings).decode())
    # Releases before 1.0, which transformers still needs, have no step of compiling.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def model_encoder(model: SentenceModel) -> Encoder:
    """The encoder of a model, which is fetched if it is not here."""
    folder = model.fetch().resolve()
    files = [path for path in (weights_file(folder), folder / "tokenizer.json") if path]
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return _remembered(model.name, folder, blake2b(repr((ARITHMETIC, stamps)).encode()).digest())


_remembered = lru_cache(maxsize=2)(ModelEncoder)

"""The sentence model's part in the explorer's scores. The screen never waits for it."""

import math
import time

from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot, derived_many
from termlens.engine.meaning import sentence_model
from termlens.engine.state import State
from termlens.sentiment.tone.reading import ToneReader, Tones


class Reading:
    """A corpus's reader, and when it finished."""

    def __init__(self, reader: ToneReader) -> None:
        self._reader, self._finished = reader, math.inf

    def read(self) -> Tones:
        found = self._reader.read()
        self._finished = min(self._finished, time.monotonic())
        return found

    def counts_in(self, state: State) -> bool:
        return self._finished <= state.as_of


@derived_many
def reading(now: Snapshot) -> Reading | None:
    model = sentence_model(now)
    return None if model is None else Reading(ToneReader(corpus(now), model))


def tones(now: Snapshot) -> Tones | None:
    """None while meaning is off, and on screen until the text has been read."""
    found = reading(now)
    return found.read() if found and now.read(found.counts_in) else None

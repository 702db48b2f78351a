"""How long each document is."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from termlens.engine.analysis import Analysis
from termlens.engine.basics import corpus
from termlens.engine.cache import derived
from termlens.engine.sections import Section
from termlens.engine.variables import Number


@dataclass(frozen=True)
class LengthSettings:
    unit: Literal["words", "letters"] = "words"


LENGTH = Section("length", LengthSettings)


@derived
def lengths(now):
    texts = corpus(now)
    in_words = LENGTH.of(now).unit == "words"
    return np.asarray(texts.n_tokens if in_words else pc.utf8_length(texts.texts), float)


class LengthAnalysis(Analysis):
    subject = "lengths"
    sections = (LENGTH,)

    def variables(self, now):
        return [Number("length", "Length", lengths)]

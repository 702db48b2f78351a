"""Short texts that pass one message on with a few words added, as retweets do."""

import numpy as np
import pandas as pd

from termlens.coding.proposals.sample import Sample
from termlens.core.arrays import ranges
from termlens.text.corpus import Corpus
from termlens.text.repeats import LETTER_WORDS

RUN = 5  # words in a row
LEAST_COPIES = 10  # different texts
OWN_WORD = 0.6  # of the uses of a run's rarest word, which are in that run
MOST_COPIED = 0.3  # of the sample; with more, set sentences are how these people answer


def without_near_copies(corpus: Corpus, sample: Sample) -> Sample:
    """The sample with one text for each copied message.

    Many people write "on hold for an hour" unprompted, but they use its words in other ways too.
    A copied run has a word that is seldom found outside it.
    """
    lengths = sample.stops - sample.starts
    short = np.flatnonzero((lengths >= RUN) & (lengths < LETTER_WORDS))
    if len(short) < LEAST_COPIES:
        return sample
    uses = np.bincount(corpus.words_at(ranges(sample.starts, lengths)))
    each = lengths[short] - RUN + 1
    pieces, starts = np.repeat(short, each), ranges(sample.starts[short], each)
    runs, rarest = np.zeros(len(starts), np.int64), np.full(len(starts), uses.max())
    for step in range(RUN):
        words = corpus.words_at(starts + step)
        runs = pd.factorize(runs * len(uses) + words)[0]
        rarest = np.minimum(rarest, uses[words])
    copies = np.bincount(runs)[runs]
    copied = np.flatnonzero(copies >= np.maximum(LEAST_COPIES, OWN_WORD * rarest))
    # A text goes with its commonest run.
    copied = copied[np.argsort(-copies[copied], kind="stable")]
    texts, leading = np.unique(pieces[copied], return_index=True)
    if len(texts) > MOST_COPIED * len(sample):
        return sample
    later = np.delete(texts, np.unique(runs[copied[leading]], return_index=True)[1])
    return sample.take(np.delete(np.arange(len(sample)), later))

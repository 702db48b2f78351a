"""What a saved notebook shows in place of the explorer: totals and top words, and no document."""

from html import escape

import numpy as np

from termlens.engine.basics import corpus, has_text
from termlens.engine.cache import Snapshot
from termlens.text.phrases import stop_word_flags
from termlens.text.tokens import WORD

TOP_WORDS = 15
LEAST_COUNT = 5  # rarer words could give away what one person wrote


def summary_lines(now: Snapshot) -> list[str]:
    texts = corpus(now)
    counts = texts.word_counts * ((texts.kinds == WORD) & ~stop_word_flags(texts, now.state.terms))
    top = [
        word
        for word in np.argsort(-counts, kind="stable")[:TOP_WORDS]
        if counts[word] >= LEAST_COUNT
    ]
    listed = ", ".join(f"{texts.word_array[word]} ({counts[word]:,})" for word in top)
    return [
        f"termlens explorer of “{now.state.text}”: {has_text(now).sum():,} of {len(texts):,} rows "
        f"have text, with {len(texts.ids):,} words.",
        *([f"Commonest words: {listed}."] if listed else []),
        "Run this cell to explore them.",
    ]


def summary_bundle(now: Snapshot) -> dict[str, str]:
    lines = summary_lines(now)
    # The class keeps MathJax from reading dollar signs in the words as mathematics.
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in lines)
    return {
        "text/plain": "\n".join(lines),
        "text/html": f'<div class="tex2jax_ignore mathjax_ignore">{paragraphs}</div>',
    }

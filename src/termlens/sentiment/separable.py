"""Verbs whose particle stands at the end of the clause: "stürzt ständig ab" is "abstürzt"."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Ints
from termlens.sentiment.block import TextBlock
from termlens.sentiment.entries import REMOVED
from termlens.sentiment.respelling import unaccented_keys
from termlens.sentiment.wordlists import cue_lists

REACH = 9  # tokens from a verb to its particle


def join_particles(text: TextBlock, found: Ints) -> None:
    """In ``found``, the entry of each token, give a parted verb the entry of the whole."""
    types, entries = text.types, text.entries
    if not entries.context or not cue_lists(types.language, "neighbours")["verb_particle"]:
        return
    ends = np.union1d(text.clauses.ends, text.find("and") - 1)
    particles = ends[text.has("verb_particle", ends)]
    verbs = (particles[:, None] - np.arange(REACH, 0, -1)).ravel()
    particles = particles.repeat(REACH)
    near = verbs >= text.clauses.start(particles)
    verbs, particles = verbs[near], particles[near]
    parts = (types.folded(text.ids.take(at)) for at in (particles, verbs))
    whole = pc.binary_join_element_wise(*parts, pa.scalar("", types.words.type))
    entry = np.full(len(verbs), -1)
    for spelling in (whole, unaccented_keys(whole, types.language)):
        for index in entries.indexes:
            entry = np.where(entry >= 0, entry, index.forms.lookup(spelling))
    is_verb = np.append((entries.verb | entries.own) & (entries.kind != REMOVED), False)[entry]
    found[verbs[is_verb]], found[particles[is_verb]] = entry[is_verb], -1


def without_particles(terms: pa.Array, language: str) -> list[pa.Array]:
    """What some terms are if they are verbs and their particles stand apart."""
    return [
        pc.utf8_slice_codeunits(terms.filter(pc.starts_with(terms, particle)), len(particle))
        for particle in cue_lists(language, "neighbours")["verb_particle"]
    ]

"""Keys that tie a person's decision to an answer, wherever its row moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.coding.codeframe import Book, Choices, Decision
from termlens.coding.keys import hash_texts, hashes_in, join_keys, places_in, stored_keys, with_ids
from termlens.core.aliases import Column
from termlens.core.arrays import Bools, Ints
from termlens.core.inputs import align
from termlens.text.corpus import Corpus, Texts, as_corpus


class _Links(NamedTuple):
    """Which stored key each row falls under. ``ways`` and ``keys`` end in an entry for -1."""

    keys: pa.Array
    ways: Ints  # the decision that holds each key
    of_row: Ints
    renumbered: Bools  # rows found by an id of another column, or by text under another id


class AnswerKeys:
    """Each answer's key: ``id:hash``, or the hash of its text alone where it has no id.

    So answers with the same text and no id share their decisions. Hashing waits until needed.
    ``columns`` gives the table's columns, among which may be one that was the id before.
    """

    def __init__(
        self,
        corpus: Corpus,
        ids: Any = None,
        columns: Callable[[], Iterable[pd.Series[Any]]] = tuple,
    ) -> None:
        self.corpus = corpus
        self.ids = None if ids is None else align(ids, corpus.pairing, "ids")
        self._columns = columns

    @cached_property
    def hashes(self) -> pa.Array:
        return hash_texts(self.corpus.texts)

    @cached_property
    def keys(self) -> pa.Array:
        return self.hashes if self.ids is None else join_keys(self.ids, self.hashes)

    def of(self, rows: Ints | Sequence[int]) -> list[str]:
        keys: list[str] = self.keys.take(np.asarray(rows, np.intp)).to_pylist()
        return keys

    def rows(self, keys: Sequence[str]) -> Ints:
        """The first row that has each key, of those that any row has."""
        found = places_in(pa.array(keys, pa.large_string()), self.keys)
        return found[found >= 0]

    def texts(self, keys: Sequence[str | None]) -> list[str | None]:
        """The text behind each key, or None where no row has it."""
        rows = pc.index_in(hashes_in(pa.array(keys, pa.large_string())), self.hashes)
        texts: list[str | None] = self.corpus.texts.take(rows).to_pylist()
        return texts

    def find(self, decisions: Sequence[Decision]) -> Ints:
        """Which of ``decisions`` each answer falls under, or -1."""
        if not decisions:
            return np.full(len(self.corpus), -1)
        links = self._links(decisions)
        found: Ints = links.ways[links.of_row]
        return found

    def rekeyed(self, codebook: Book, rows: Ints | Sequence[int] = ()) -> Book:
        """With the decisions made under other ids stored under these rows' own.

        Those of ``rows`` that share a decision made with no id get a copy of their own as well.
        """
        if self.ids is None or not codebook.decisions:
            return codebook
        links = self._links(codebook.decisions)
        wanted = links.renumbered.copy()
        wanted[np.asarray(rows, np.intp)] = True
        moving = np.flatnonzero(wanted & (links.of_row >= 0))
        old, new = links.keys.take(links.of_row[moving]), self.keys.take(moving)
        is_free = np.asarray(pc.not_equal(old, new))
        if not is_free.any():
            return codebook
        is_free &= self._has_own_id[moving]
        # A key whose id is in another column is the same row's. Any other may be an absent row's.
        borrowed = np.isin(np.arange(len(links.keys)), links.of_row[links.renumbered])
        same_row = self._by_former_id(links.keys, borrowed)
        gone = np.setdiff1d(same_row[moving[is_free]], [-1, *links.of_row[moving[~is_free]]])
        decisions = [Decision((), (), tuple(links.keys.take(gone).to_pylist()))]
        ways = links.ways[links.of_row[moving[is_free]]]
        for way, members in rows_by(ways, moving[is_free]):
            decisions.append(
                Decision.of(codebook.decisions[way].verdicts, sorted(self.of(members)))
            )
        return codebook.overruled(decisions)

    def decide(self, codebook: Book, edits: Sequence[tuple[Ints, Choices]]) -> Book:
        """Make some choices on some rows, keeping what else was decided about them."""
        codebook = self.rekeyed(codebook, np.concatenate([rows for rows, _ in edits]))
        codebook = codebook.decide_each(self._stored(codebook.decisions, edits))
        # A row left with no decision of its own must not fall back on the one it had shared.
        if undoing := [edit for edit in edits if None in edit[1].values()]:
            codebook = codebook.decide_each(self._stored(codebook.decisions, undoing))
        return codebook

    def _stored(
        self, decisions: Sequence[Decision], edits: Sequence[tuple[Ints, Choices]]
    ) -> list[tuple[list[str], Choices]]:
        """The edits by key: a row's own, or all that give its text the decision that it shows."""
        links, stored = self._links(decisions), []
        if links.renumbered.any():
            hashes = hashes_in(links.keys)
            pairs = places_in(hashes, hashes) * len(links.ways) + links.ways
        for rows, choices in edits:
            found = links.of_row[rows]
            keys = pc.coalesce(links.keys.take(found % len(links.keys)), self.keys.take(rows))
            shared = found[links.renumbered[rows]]
            alike = []
            if len(shared):
                alike = links.keys.filter(np.isin(pairs, pairs[shared])).to_pylist()
            stored.append((keys.to_pylist() + alike, choices))
        return stored

    def _links(self, decisions: Sequence[Decision]) -> _Links:
        """A row takes the decision under its own id, or else under its id in another column, or
        else the one made on its text with no id, or else on its text under ids now gone."""
        keys, ways = stored_keys(decisions)
        has_id = with_ids(keys)
        own = places_in(self.keys, keys)
        by_text = own if self.ids is None else places_in(self.hashes, keys)
        by_id = np.where(has_id[own], own, -1)
        unclaimed = has_id.copy()
        unclaimed[by_id] = False
        renumbered = np.full(len(own), -1)
        if unclaimed.any():
            unclaimed &= np.asarray(pc.is_in(hashes_in(keys), self.hashes))
        if unclaimed.any():
            renumbered = self._by_former_id(keys, unclaimed)
            unclaimed[renumbered] = False
            guessed = self._by_text(keys, ways, unclaimed, np.maximum(by_id, renumbered) >= 0)
            renumbered = np.where((renumbered < 0) & (by_text < 0), guessed, renumbered)
        of_row = np.select([by_id >= 0, renumbered >= 0], [by_id, renumbered], by_text)
        return _Links(keys, ways, of_row, (by_id < 0) & (renumbered >= 0))

    def _by_former_id(self, keys: pa.Array, wanted: Bools) -> Ints:
        """For each row, the one of the ``wanted`` keys that another column of ids gives it."""
        found = np.full(len(self.corpus), -1)
        places = np.flatnonzero(wanted)
        keys = keys.take(places)
        rows = np.flatnonzero(pc.is_in(self.hashes, hashes_in(keys)))
        for column in self._id_columns if len(rows) else ():
            at = places_in(join_keys(column.iloc[rows], self.hashes.take(rows)), keys)
            found[rows] = np.where(found[rows] < 0, np.append(places, -1)[at], found[rows])
        return found

    def _by_text(self, keys: pa.Array, ways: Ints, unclaimed: Bools, claimed_rows: Bools) -> Ints:
        """For each row, an ``unclaimed`` key with its text, unless that was decided two ways.

        While most decided texts are found by id, the ids have not changed: an unclaimed key is
        then an absent row's, and says nothing about another row with the same text.
        """
        places = np.flatnonzero(unclaimed)
        hashes = hashes_in(keys.take(places))
        if self.ids is not None:
            claimed = pc.unique(self.hashes.filter(claimed_rows))
            if (places_in(pc.unique(hashes), claimed) < 0).sum() <= len(claimed):
                return np.full(len(self.corpus), -1)
        first = places_in(hashes, hashes)
        places[first[ways[places] != ways[places[first]]]] = -1
        found: Ints = np.append(places, -1)[places_in(self.hashes, hashes)]
        return found

    @cached_property
    def _id_columns(self) -> list[pd.Series[Any]]:
        return [column for column in self._columns() if identifies_rows(column)]

    @cached_property
    def _has_own_id(self) -> Bools:
        first = places_in(self.keys, self.keys)
        has_id = np.asarray(pc.not_equal(self.keys, self.hashes))
        alone: Bools = has_id & (np.bincount(first)[first] == 1)
        return alone


def answer_keys(texts: Texts, ids: Column | None = None) -> list[str]:
    """Give the key under which a decision about each answer is kept, for ``Codebook.decide``.

    A decision follows its key when rows are reordered or added, and lapses if the text changes.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        One text for each row.
    ids : Series or list, optional
        What identifies each row from one delivery of data to the next. Without it, answers with
        the same text share their decisions.

    Returns
    -------
    list of str
        In the texts' order: a hash of the text, after the id and a colon if there is
        one.

    Examples
    --------
    >>> from termlens import answer_keys
    >>> answer_keys(["Too dear", "Too dear"])
    ['236447c34e3b43f9', '236447c34e3b43f9']
    >>> answer_keys(["Too dear", "Too dear"], ids=[7, 8])
    ['7:236447c34e3b43f9', '8:236447c34e3b43f9']
    """
    keys: list[str] = AnswerKeys(as_corpus(texts), ids).keys.to_pylist()
    return keys


def identifies_rows(column: pd.Series[Any]) -> bool:
    """Whether a column's values mostly differ from row to row, as ids do."""
    try:
        return 2 * column.nunique() > column.count()
    except (TypeError, NotImplementedError):  # lists cannot be hashed
        return False


def rows_by(labels: Ints, rows: Ints) -> Iterator[tuple[int, Ints]]:
    """Each label, with those of ``rows`` that have it."""
    order = np.argsort(labels, kind="stable")
    distinct, starts = np.unique(labels[order], return_index=True)
    return zip(distinct.tolist(), np.split(rows[order], starts[1:]), strict=False)

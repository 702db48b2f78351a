"""Which answers have which codes, and who says so: a person, a rule or the model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.coding.answers import AnswerKeys, rows_by
from termlens.coding.codeframe import SEPARATOR, Book, Code, Codeframe
from termlens.coding.labels import Labels, joined_codes, read_labels
from termlens.coding.matching import NO_MERGES, Merges, rule_matches
from termlens.core.aliases import Column
from termlens.core.arrays import Bools, Ints, divide, offsets_of
from termlens.core.wording import counted
from termlens.text.rules import as_rules

SOURCES = ("", "model", "rule", "person")  # each beats those before it
MODEL, RULE, PERSON = 1, 2, 3


@dataclass(frozen=True, eq=False)
class Assignment:
    """Which answers have which codes, and who says so, from ``Codebook.assign``.

    Start with ``summary``, ``documents`` and ``indicators``. A code's source is "person",
    "rule" or "model", and each beats those after it.

    Attributes
    ----------
    index : Index
        The texts' index.
    has_text : ndarray of bool
        The answers that shares are of: those with words, and non-answers that a person coded.
    codebook, matrix, decided
        Internal. ``matrix`` is answers by codes, and holds each source's place in ``SOURCES``.
        ``decided`` is each answer's entry of ``codebook.decisions``, or -1.

    Examples
    --------
    >>> from termlens import Codebook
    >>> codebook = Codebook({"Price": "price or cost*", "Staff": "staff or rude"})
    >>> coded = codebook.assign(["It costs too much", "Rude staff, high price", "Too dear"])
    >>> coded
    <Assignment: 2 codes, 67% of 3 answers coded>
    """

    codebook: Codeframe
    index: pd.Index
    matrix: sparse.csc_array
    decided: Ints
    has_text: Bools

    def __repr__(self) -> str:
        return (
            f"<Assignment: {counted(len(self.codebook.codes), 'code')}, {self.coverage:.0%} of "
            f"{counted(int(self.has_text.sum()), 'answer')} coded>"
        )

    def rows(self, name: str) -> Ints:
        """Find the answers that have a code.

        Parameters
        ----------
        name : str
            The code.

        Returns
        -------
        ndarray of int
            Their row positions.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Price": "price or cost*", "Staff": "staff or rude"})
        >>> coded = codebook.assign(["It costs too much", "Rude staff, high price", "Too dear"])
        >>> coded.rows("Price").tolist()
        [0, 1]
        """
        column = self.codebook.codes.index(self.codebook.code(name))
        rows: Ints = self.matrix.indices[slice(*self.matrix.indptr[column : column + 2])]
        return rows

    def verdicts(self, rows: Ints) -> Ints:
        """Internal: some answers by codes: 1 where a person gave the code, and -1 where one
        refused it.
        """
        return _verdicts(self.codebook)[self.decided[rows]]

    @cached_property
    def source(self) -> Ints:
        """Internal: the highest source among each answer's codes; a person's "no code applies"
        counts.
        """
        source = np.zeros(len(self.index), np.int8)
        np.maximum.at(source, self.matrix.indices, self.matrix.data)
        dismissed = [len(way.no) == len(self.codebook.codes) for way in self.codebook.decisions]
        source[np.array([*dismissed, False])[self.decided]] = PERSON
        return source

    @cached_property
    def uncoded(self) -> Bools:
        """Whether each answer is still waiting for a code.

        Returns
        -------
        ndarray of bool
            True where it has text and no code, unless a person said that none applies.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Price": "price or cost*", "Staff": "staff or rude"})
        >>> coded = codebook.assign(["It costs too much", "Rude staff, high price", "Too dear"])
        >>> coded.uncoded.tolist()
        [False, False, True]
        """
        uncoded: Bools = self.has_text & (self.source == 0)
        return uncoded

    @property
    def coverage(self) -> float:
        """The share of the answers with text that are coded.

        Returns
        -------
        float
            From 0 to 1, unweighted.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Price": "price or cost*", "Staff": "staff or rude"})
        >>> coded = codebook.assign(["It costs too much", "Rude staff, high price", "Too dear"])
        >>> round(coded.coverage, 2)
        0.67
        """
        return float(np.mean(~self.uncoded[self.has_text])) if self.has_text.any() else 0.0

    @property
    def indicators(self) -> pd.DataFrame:
        """The codes as columns, as ``Codebook.apply`` gives them.

        Returns
        -------
        DataFrame
            A 0/1 column for each code, with the texts' index.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Price": "price or cost*", "Staff": "staff or rude"})
        >>> coded = codebook.assign(["It costs too much", "Rude staff, high price", "Too dear"])
        >>> coded.indicators
           Price  Staff
        0      1      0
        1      1      1
        2      0      0
        """
        values = self.matrix.astype(bool).astype(np.int8).toarray()
        return pd.DataFrame(values, self.index, self.codebook.names)

    @property
    def documents(self) -> pd.DataFrame:
        """Each answer's codes as text.

        Returns
        -------
        DataFrame
            With the texts' index: its ``code`` (several have ``|`` between them) and its
            highest ``source``. Both are missing for an uncoded answer.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Price": "price or cost*", "Staff": "staff or rude"})
        >>> coded = codebook.assign(["It costs too much", "Rude staff, high price", "Too dear"])
        >>> coded.documents
                  code source
        0        Price   rule
        1  Price|Staff   rule
        2         <NA>   <NA>
        """
        codes = joined_codes(self.matrix.astype(bool).toarray(), self.codebook.names)
        table = pd.DataFrame({"code": codes, "source": np.array(SOURCES)[self.source]}, self.index)
        return table.where(table != "").astype("string")

    @property
    def sources(self) -> pd.DataFrame:
        """Every code on every answer, with who gave it.

        Returns
        -------
        DataFrame
            In order of the answers: the ``document`` (row position), the ``code`` and its
            ``source``.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Price": "price or cost*", "Staff": "staff or rude"})
        >>> coded = codebook.assign(["It costs too much", "Rude staff, high price", "Too dear"])
        >>> coded.sources
           document   code source
        0         0  Price   rule
        1         1  Price   rule
        2         1  Staff   rule
        """
        cells = self.matrix.tocsr().tocoo()
        names, sources = np.array(self.codebook.names, object), np.array(SOURCES, object)
        return pd.DataFrame(
            {"document": cells.row, "code": names[cells.col], "source": sources[cells.data]}
        )

    def summary(
        self,
        scores: Column | None = None,
        weights: Column | None = None,
        within: Column | None = None,
    ) -> pd.DataFrame:
        """Count each code's answers.

        Parameters
        ----------
        scores : Series or list of float, optional
            A sentiment score for each answer, in the texts' order.
        weights : Series or list of float, optional
            Survey weights in the texts' order, for ``share`` and ``sentiment``.
        within : Series or list of bool, optional
            True for the answers to count, in the texts' order. By default all.

        Returns
        -------
        DataFrame
            A row for each ``code``, and a last one, with no code, for the answers still
            uncoded: its ``group``, its ``answers``, their ``share`` of those with text, and how
            many came from a ``person``, a ``rule`` and the ``model``. With ``scores``, also
            their mean, as ``sentiment``.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Price": "price or cost*", "Staff": "staff or rude"})
        >>> coded = codebook.assign(["It costs too much", "Rude staff, high price", "Too dear"])
        >>> coded.summary().fillna("(uncoded)")[["code", "answers", "share", "rule"]].round(2)
                code  answers  share  rule
        0      Price        2   0.67     2
        1      Staff        1   0.33     1
        2  (uncoded)        1   0.33     0
        """
        chosen = self.has_text if within is None else self.has_text & np.asarray(within, bool)
        weight = chosen * (1.0 if weights is None else np.asarray(weights, float))
        score = np.full(len(chosen), np.nan) if scores is None else np.asarray(scores, float)
        rows = []
        for column, code in enumerate([*self.codebook.codes, None]):
            if code is None:
                members = np.flatnonzero(self.uncoded)
                sources = np.zeros(len(members), np.int8)
            else:
                cells = slice(*self.matrix.indptr[column : column + 2])
                members, sources = self.matrix.indices[cells], self.matrix.data[cells]
            by_source = np.bincount(sources[chosen[members]], minlength=len(SOURCES))
            scored = members[~np.isnan(score[members])]
            share = divide(weight[members].sum(), weight.sum())
            sentiment = divide((weight[scored] * score[scored]).sum(), weight[scored].sum())
            named = (None, None) if code is None else (code.name, code.group)
            rows.append((*named, by_source.sum(), share, *by_source[:0:-1], sentiment))
        columns = ["code", "group", "answers", "share", *SOURCES[:0:-1], "sentiment"]
        table = pd.DataFrame(rows, columns=columns)
        return table.drop(columns="sentiment") if scores is None else table

    def by_group(self) -> Assignment:
        """Put groups in place of codes: an answer is in a group if it has any of its codes.

        Returns
        -------
        Assignment
            With a code for each group. Codes in no group are left out.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Service": {"Staff": "rude", "Speed": "slow"}})
        >>> codebook.assign(["Rude and slow", "Slow", "Fine"]).by_group().indicators
           Service
        0        1
        1        1
        2        0
        """
        of_code = np.array([code.group for code in self.codebook.codes], object)
        groups = list(dict.fromkeys(filter(None, of_code)))
        highest = np.zeros((len(groups), len(self.index)), np.int8)
        for column, group in enumerate(of_code):
            if group:
                cells = slice(*self.matrix.indptr[column : column + 2])
                rows, own = self.matrix.indices[cells], highest[groups.index(group)]
                own[rows] = np.maximum(own[rows], self.matrix.data[cells])
        members = [np.flatnonzero(each > 0) for each in highest]
        matrix = _columns(members, PERSON, len(self.index))
        matrix.data[:] = highest[highest > 0]
        undecided = np.full(len(self.index), -1)
        return replace(self, codebook=type(self.codebook)(groups), matrix=matrix, decided=undecided)

    def labels(self, within: Bools | bool = True) -> Labels:
        """Internal: the coded answers, with those on which a person said that no code applies."""
        rows = np.flatnonzero((self.source > 0) & self.has_text & within)
        return Labels(
            tuple(self.codebook.names), rows, self.matrix.astype(bool).tocsr()[rows].toarray()
        )

    def with_model(self, guesses: Labels) -> Assignment:
        """Internal: with the model's codes on the answers still uncoded, unless a person
        refused them.
        """
        answers, columns = np.nonzero(guesses.given)
        places = {name: place for place, name in enumerate(self.codebook.names)}
        columns = np.array([places.get(name, -1) for name in guesses.names], np.intp)[columns]
        rows = guesses.rows[answers]
        keep = self.uncoded[rows] & (columns >= 0)
        keep[keep] = _verdicts(self.codebook)[self.decided[rows[keep]], columns[keep]] == 0
        if not self.codebook.multiple:
            keep &= np.bincount(rows[keep], minlength=len(self.index))[rows] == 1
        cells = np.full(keep.sum(), MODEL, np.int8), (rows[keep], columns[keep])
        return replace(self, matrix=self.matrix + sparse.csc_array(cells, self.matrix.shape))


def assign(codebook: Codeframe, keys: AnswerKeys, matches: Sequence[Ints]) -> Assignment:
    """Combine people's decisions with the rows that each code's rule ``matches``.

    Where an answer may have only one code and several rules claim it, it is left uncoded.
    """
    corpus, verdicts = keys.corpus, _verdicts(codebook)
    decided = keys.find(codebook.decisions)
    touched = np.flatnonzero(decided >= 0)
    by_person = [touched[verdict[decided[touched]] > 0] for verdict in verdicts.T]
    by_rule = [
        rows[each[decided[rows]] == 0] for rows, each in zip(matches, verdicts.T, strict=True)
    ]
    if not codebook.multiple and codebook.codes:
        claims = np.bincount(np.concatenate([*by_rule, *by_person]), minlength=len(corpus))
        by_rule = [rows[claims[rows] == 1] for rows in by_rule]
    matrix = _columns(by_person, PERSON, len(corpus)) + _columns(by_rule, RULE, len(corpus))
    has_text = np.diff(corpus.offsets) > 0
    for rows in by_person:  # a non-answer that a person has coded is an answer after all
        has_text[rows] |= corpus.is_non_answer[rows]
    return Assignment(codebook, corpus.index, matrix, decided, has_text)


def assign_texts(codebook: Codeframe, keys: AnswerKeys, vectorizer: Any) -> Assignment:
    merges = Merges(as_rules(vectorizer))
    matches = (rule_matches(keys.corpus, code.rule, merges) for code in codebook.codes)
    return assign(codebook, keys, [*map(np.flatnonzero, matches)])


def import_column(codebook: Book, keys: AnswerKeys, codes: Any) -> tuple[Book, str]:
    """Give each coded row the codes in its cell, and refuse it the column's other codes.

    Decisions about codes that the column lacks stand. Rows that share a key and disagree take
    their commonest coding; the second result says so, or is empty.
    """
    labels = read_labels(codes, keys.corpus.pairing, known=codebook.names)
    labels = labels.spelled_as(codebook.names)
    if not len(labels.rows):
        raise ValueError("codes is missing in every row. Choose a column that holds codes.")
    cells = pd.DataFrame({"key": keys.of(labels.rows), "row": labels.rows})
    cells["coding"], codings = pd.factorize(joined_codes(labels.given, labels.names))
    votes = cells.groupby(["key", "coding"], sort=False)["row"].agg(["first", "size"])
    winners = votes.sort_values("size", ascending=False, kind="stable").reset_index()
    winners = winners.drop_duplicates("key")
    edits = []
    for coding, rows in rows_by(winners["coding"].to_numpy(), winners["first"].to_numpy()):
        given = set(codings[coding].split(SEPARATOR))
        edits.append((rows, {name: name in given for name in labels.names}))

    # An answer that a person gave a code of another codeframe now has two.
    others = [bool(set(way.yes) - set(labels.names)) for way in codebook.decisions]
    adds_second = np.array([*others, False])[keys.find(codebook.decisions)[labels.rows]].any()
    multiple = bool(labels.multiple or adds_second or (codebook.multiple and codebook.codes))
    new = [Code(name) for name in labels.names if name not in codebook.names]
    grown = replace(codebook, codes=(*codebook.codes, *new), multiple=multiple)
    outvoted = len(labels.rows) - winners["size"].sum()
    warning = (
        f"{outvoted:,} rows repeat the text of another row but not its codes, and took that text's "
        "commonest coding. To keep them apart, choose an id column and import again."
    )
    return keys.decide(grown, edits), warning if outvoted else ""


def combine_codes(
    codebook: Book,
    names: Sequence[str],
    name: str,
    keys: AnswerKeys | None,
    merges: Merges = NO_MERGES,
) -> Book:
    """One code in place of several. With ``keys``, no answer loses a code that a rule gave it."""
    name = Code(name).name
    parts = [codebook.code(each) for each in dict.fromkeys([*names, *{name} & {*codebook.names}])]
    combined = codebook.recoded({part.name: name for part in parts})
    if keys is None:
        return combined
    decided, lost = keys.find(codebook.decisions), np.zeros(len(keys.corpus), bool)
    for part in parts:
        undecided = [part.name not in way.verdicts for way in codebook.decisions]
        lost |= (
            rule_matches(keys.corpus, part.rule, merges) & np.array([*undecided, False])[decided]
        )
    refused = np.array([*(name in way.no for way in combined.decisions), False])
    rows = np.flatnonzero(lost & refused[keys.find(combined.decisions)])
    return keys.decide(combined, [(rows, {name: None})]) if len(rows) else combined


def _verdicts(codebook: Codeframe) -> Ints:
    """Decisions by codes: 1 for given, -1 for refused. A last row of 0 stands for no decision."""
    places = {name: place for place, name in enumerate(codebook.names)}
    verdicts = np.zeros((len(codebook.decisions) + 1, len(places)), np.int8)
    for verdict, decision in zip(verdicts, codebook.decisions, strict=False):
        verdict[[places[name] for name in decision.no]] = -1
        verdict[[places[name] for name in decision.yes]] = 1
    return verdicts


def _columns(rows: Sequence[Ints], source: int, n_rows: int) -> sparse.csc_array:
    indices = np.concatenate([np.empty(0, np.int64), *rows])
    indptr = offsets_of(np.array([len(each) for each in rows], np.int64))
    values = np.full(len(indices), source, np.int8)
    return sparse.csc_array((values, indices, indptr), (n_rows, len(rows)))

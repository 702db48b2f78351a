"""The templates among some texts: how large each is, when it began, and what varies in it."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from termlens.compare.changes import sides_of, two_spans
from termlens.compare.contrasts import contrast, tally
from termlens.core.aliases import Column
from termlens.core.arrays import Bools, Ints
from termlens.core.inputs import align
from termlens.core.matrices import one_hot
from termlens.core.progress import report
from termlens.tables.date_parts import Times
from termlens.tables.dates import read_dates
from termlens.text.corpus import Corpus, Texts, as_corpus
from termlens.text.repeats import matches_of
from termlens.text.template_wording import LONGEST_WORDING, Wording, wordings_of

DESCRIBED = 100  # the largest templates, whose copies are compared word by word
COMPARED_COPIES = 7


class Templates:
    """The form letters among some texts, from ``find_templates``.

    They are numbered from 1, the largest first, and ``len`` counts them. ``summary`` has a row
    for each template, and ``documents`` one for each text.

    Attributes
    ----------
    corpus : Corpus
        The texts.

    Examples
    --------
    >>> from termlens import find_templates
    >>> letter = "Please remove the account at {} from my report, as the law says you must."
    >>> texts = [letter.format("Acme"), "Too slow", letter.format("Zenith")]
    >>> find_templates(texts)
    <Templates: 1 in 2 of 3 documents>
    """

    def __init__(self, corpus: Corpus, times: Times | None = None) -> None:
        self.corpus, self._times, self._matches = corpus, times, matches_of(corpus)
        self._wordings: dict[int, Wording] = {}
        sizes = np.bincount(self._matches.originals + 1, minlength=1)[1:]
        # The row of each template's most typical copy, and each row's place among the templates.
        self.originals: Ints = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        places = np.full(len(corpus) + 1, -1)
        places[self.originals] = np.arange(len(self.originals))
        self.members: Ints = places[self._matches.originals]

    def __len__(self) -> int:
        return len(self.originals)

    def __repr__(self) -> str:
        inside = np.count_nonzero(self.members >= 0)
        return f"<Templates: {len(self):,} in {inside:,} of {len(self.corpus):,} documents>"

    @cached_property
    def documents(self) -> pd.DataFrame:
        """Each text's template.

        Returns
        -------
        DataFrame
            With the texts' index: its ``template`` number, and about how much of it is
            ``shared`` with that template, from 0 to 1. Both are missing where there is none.

        Examples
        --------
        >>> from termlens import find_templates
        >>> letter = "Please remove the account at {} from my report, as the law says you must."
        >>> texts = [letter.format("Acme"), "Too slow", letter.format("Zenith")]
        >>> find_templates(texts).documents["template"].tolist()
        [1, <NA>, 1]
        """
        none = self.members < 0
        columns = {
            "template": pd.arrays.IntegerArray(self.members + 1, none),
            "shared": np.where(none, np.nan, self._matches.shared),
        }
        return pd.DataFrame(columns, self.corpus.index)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Each template's size and wording.

        Returns
        -------
        DataFrame
            A row for each ``template``, the largest first.

            - ``documents``, ``share``: its copies, and their share of the documents with text.
            - ``text``, ``varies``: its wording, with "[…]" where copies differ, and some of
              what they put there. Only the 100 largest are compared in that way.
            - ``example``: the index label of its most typical copy.
            - With dates: ``first_date``, ``last_date``, its share of the earlier and later half
              of the documents (``share_before``, ``share_after``), and a ``trend``: "rising",
              "falling" or "steady".

        Examples
        --------
        >>> from termlens import find_templates
        >>> letter = "Please remove the account at {} from my report, as the law says you must."
        >>> texts = [letter.format("Acme"), "Too slow", letter.format("Zenith")]
        >>> summary = find_templates(texts).summary
        >>> summary["text"][0]
        'Please remove the account at […] from my report, as the law says you must'
        >>> summary[["template", "documents", "varies"]]
           template  documents  varies
        0         1          2  Zenith
        """
        return self.summary_of(np.diff(self.corpus.offsets) > 0, self._times)

    def summary_of(self, rows: Bools, times: Times | None = None) -> pd.DataFrame:
        """Internal: ``summary`` among some rows that have text, without the templates that none
        has.
        """
        members = np.where(rows, self.members, -1)
        sizes = np.bincount(members + 1, minlength=len(self) + 1)[1:]
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        examples = self.originals[order]
        texts = pc.utf8_slice_codeunits(self.corpus.texts.take(examples), 0, LONGEST_WORDING)
        described = self._wordings_at(order[:DESCRIBED].tolist())
        columns = {
            "template": order + 1,
            "documents": sizes[order],
            "share": sizes[order] / max(int(rows.sum()), 1),
            "text": [each.fixed for each in described] + texts[DESCRIBED:].to_pylist(),
            "varies": [each.varies for each in described] + [None] * len(order[DESCRIBED:]),
            "example": self.corpus.index[examples].to_flat_index(),
        }
        table = pd.DataFrame(columns)
        if times is None:
            return table
        return table.join(_over_time(members, len(self), times, rows), on="template")

    def wording(self, place: int) -> Wording:
        """Internal: of the template at a place in ``originals``."""
        return self._wordings_at([place])[0]

    def _wordings_at(self, places: list[int]) -> list[Wording]:
        if new := [place for place in places if place not in self._wordings]:
            report("Comparing copies…")
            found = wordings_of(self.corpus, [*map(self._compared, new)])
            self._wordings.update(zip(new, found, strict=True))
        return [self._wordings[place] for place in places]

    def _compared(self, place: int) -> tuple[int, Ints]:
        """A template's original, and a spread of the copies that differ from it."""
        original, rows = int(self.originals[place]), np.flatnonzero(self.members == place)
        spread = rows[:: max(len(rows) // (4 * COMPARED_COPIES), 1)].tolist()
        versions = {self.corpus.text(row): row for row in spread}
        versions.pop(self.corpus.text(original), None)
        step = max(len(versions) // COMPARED_COPIES, 1)
        return original, np.array([*versions.values()], int)[::step]


def find_templates(
    texts: Texts, dates: Column | None = None, *, day_first: bool | None = None
) -> Templates:
    """Find form letters, near-duplicates and shared boilerplate.

    Case, punctuation, numbers and masks such as XXXX are ignored. A text of under 12 words is
    in no template, since separate people give the same short answer.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        One text for each row.
    dates : Series or list, optional
        A date for each row, in any form that ``parse_dates`` reads. They add each template's
        first date and trend to the summary.
    day_first : bool, optional
        Whether 01/02/2021 is 1 February. Needed only if no date in the column settles it.

    Returns
    -------
    Templates
        With ``documents``, a row for each text, and ``summary``, a row for each template.

    Examples
    --------
    >>> from termlens import find_templates
    >>> letter = "Please remove the account at {} from my report, as the law says you must."
    >>> texts = [letter.format("Acme"), "Too slow", letter.format("Zenith")]
    >>> find_templates(texts).documents["template"].tolist()
    [1, <NA>, 1]
    """
    corpus = as_corpus(texts)
    if dates is None:
        return Templates(corpus)
    return Templates(corpus, read_dates(align(dates, corpus.pairing, "dates"), day_first).values)


def _over_time(members: Ints, size: int, times: Times, rows: Bools) -> pd.DataFrame:
    """By template number."""
    ends = pd.Series(times).groupby(members + 1).agg(["min", "max"])
    table = ends.set_axis(["first_date", "last_date"], axis=1).reindex(range(1, size + 1))
    dated = times[rows & ~np.isnat(times)]
    if not size or len(np.unique(dated.astype("M8[D]"))) < 2:
        return table.assign(share_before=np.nan, share_after=np.nan, trend=None)
    sides = sides_of(times, two_spans(dated, None, None), rows)
    found = contrast(*tally(one_hot(members, size), sides, 2, None))
    trend = found.directions(1)
    return table.assign(share_before=found.share[0], share_after=found.share[1], trend=trend)

"""Labels as people type them: "North", "north" and "North. " are one."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Ints


def label_key(label: Any) -> Any:
    """What the spellings of a label share.

    Case counts in a single letter and in a word with a digit, which may be codes or ids.
    """
    if not isinstance(label, str):
        return label
    if len(plain := unicodedata.normalize("NFKC", label).strip()) < 2:
        return plain
    words = plain.removesuffix(".").split()
    if not any(map(str.isdigit, set(plain))):  # as below, but quick for a column of prose
        return " ".join(words).casefold()
    return " ".join(
        [w.casefold() if w.isalpha() or not any(map(str.isdigit, w)) else w for w in words]
    )


def commonest_spellings(labels: Sequence[Any], sizes: Ints) -> Ints:
    """For each label, the position of the spelling of it that most rows have."""
    keys = list(map(label_key, labels))
    leads = {keys[at]: at for at in np.argsort(-sizes, kind="stable")[::-1].tolist()}
    return np.array([leads[key] for key in keys], np.intp)


def factorize_labels(column: "pd.Series[Any]") -> tuple[Ints, "pd.Index[Any]"]:
    """Each row's place among the labels, which are sorted or in a categorical's own order.

    A missing or blank cell has -1.
    """
    try:
        codes, labels = pd.factorize(column, sort=True)
    except TypeError:  # cells such as lists, or of kinds that have no common order
        codes, labels = pd.factorize(column.map(str, na_action="ignore"), sort=True)
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels = pd.Index(np.asarray(labels))
    if labels.dtype.kind not in "OU":
        return codes, labels
    listed = labels.tolist()
    leads = commonest_spellings(listed, np.bincount(codes + 1, minlength=len(listed) + 1)[1:])
    blank = [isinstance(label, str) and not label.strip() for label in listed]
    kept = (leads == np.arange(len(listed))) & ~np.array(blank, bool)
    places = np.where(kept, np.cumsum(kept) - 1, -1)
    return np.append(places[leads], -1)[codes], labels[kept]

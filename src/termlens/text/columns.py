"""What a caller gives as texts, checked and turned into Arrow strings."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from termlens.core.arrays import byte_offsets
from termlens.core.inputs import check_shape
from termlens.text.strings import as_strings

MAX_DOCUMENT_BYTES = 200_000_000
MAX_TOTAL_BYTES = 4_000_000_000  # keeps every token's position within an int32


@dataclass(frozen=True)
class TextColumn:
    """Texts that have been checked and converted, but not tokenised."""

    strings: pa.Array
    index: "pd.Index[Any]"
    labelled: bool  # the index came with the texts


def check_texts(texts: Any) -> TextColumn:
    labelled = isinstance(texts, pd.Series | pd.DataFrame)
    if isinstance(texts, pd.DataFrame) and texts.shape[1] == 1:
        texts = texts.iloc[:, 0]
    if isinstance(texts, pa.Array | pa.ChunkedArray):
        texts = texts.to_pandas()
    if (
        isinstance(texts, str | bytes | dict | set)
        or not isinstance(texts, Iterable)
        or getattr(texts, "ndim", 1) != 1
    ):
        raise TypeError(
            f"texts is a {type(texts).__name__}; give one column of texts, as a Series or a list. "
            "Put a single text in a list."
        )
    series = texts if isinstance(texts, pd.Series) else pd.Series(list(texts), dtype=object)
    check_shape("texts", len(series), 1)
    strings = as_strings(series)
    sizes = np.diff(byte_offsets(strings))
    if sizes.max(initial=0) > MAX_DOCUMENT_BYTES or sizes.sum() > MAX_TOTAL_BYTES:
        raise ValueError(
            f"texts holds {sizes.sum() / 1e6:,.0f} MB, {sizes.max() / 1e6:,.0f} MB of it in one "
            f"document; the limits are {MAX_TOTAL_BYTES / 1e6:,.0f} MB and "
            f"{MAX_DOCUMENT_BYTES / 1e6:,.0f} MB. Explore a sample, or split long documents."
        )
    return TextColumn(strings, series.index, labelled)

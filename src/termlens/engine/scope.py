"""The rows that a model is fitted on, when they are not all rows."""

import base64
import zlib
from dataclasses import dataclass

import numpy as np

from termlens.core.arrays import Bools
from termlens.engine.cache import Snapshot
from termlens.engine.digest import column_digest
from termlens.engine.selection import active_filters, selected, selected_rows


def packed(mask: Bools) -> str:
    """A mask as a short string, which can be compared, hashed and saved."""
    return base64.b64encode(zlib.compress(np.packbits(mask).tobytes())).decode()


def unpacked(text: str, size: int) -> Bools:
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(text), size // 8 + 1)
    except zlib.error as error:
        raise ValueError("The saved selection of rows is damaged. Refit the model.") from error
    return np.unpackbits(np.frombuffer(data, np.uint8), count=size).astype(bool)


@dataclass(frozen=True)
class Scope:
    """A selection as it stood. Its rules would follow later clicks and fits; its ``rows`` do not.

    It applies only to the column of texts with the digest ``texts``.
    """

    words: str
    texts: str
    rows: str

    @staticmethod
    def of_selection(now: Snapshot, without: tuple[str, ...] = ()) -> "Scope":
        chosen = active_filters(now, without)
        if not chosen or not selected(now, without).any():
            raise ValueError("Select some documents first, by a search or a filter.")
        words = " and ".join(each.saved_label(now) for each in chosen)
        return Scope(words, _texts(now), packed(selected_rows(now, without)))

    def applies(self, now: Snapshot) -> bool:
        return self.texts == _texts(now)

    def mask(self, now: Snapshot) -> Bools:
        return unpacked(self.rows, len(now.state.table))


def _texts(now: Snapshot) -> str:
    return column_digest(now.state.table, now.state.text)

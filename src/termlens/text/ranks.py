"""Which sentence or document a token is in, from an index of under two bits a token."""

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import BLOCK, Ints, blocks, in_parallel, offsets_of


class Ranks:
    """Counts the tokens before any token that have a ``flag`` among their ``marks``."""

    def __init__(self, marks: NDArray[np.uint8], flag: int) -> None:
        def pack(part: slice) -> NDArray[np.uint8]:
            return np.packbits(marks[part] & flag, bitorder="little")

        packed = in_parallel(pack, blocks(len(marks), 8 * BLOCK))
        padding = np.zeros(8 - sum(map(len, packed)) % 8, np.uint8)
        self._bits = np.concatenate([*packed, padding]).view("<u8")
        self._earlier = offsets_of(np.bitwise_count(self._bits))

    def before(self, positions: Ints) -> Ints:
        counts = np.empty(len(positions), np.intp)
        for part in blocks(len(positions), BLOCK // 4):
            places = positions[part].astype(np.intp)
            groups = places >> 6
            bits = self._bits.take(groups) << (63 - (places & 63)).view(np.uint64) << 1
            np.add(self._earlier.take(groups), np.bitwise_count(bits), out=counts[part])
        return counts

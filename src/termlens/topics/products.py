"""The compiled inner loop of the SVD. Importing this module loads Numba."""

from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped, unused-ignore]
from numba import types
from numba.extending import intrinsic

from termlens.core.arrays import Floats, Ints
from termlens.core.compiling import compiled
from termlens.topics.lanczos import WIDTH

CHAINS = 4


@intrinsic  # type: ignore[untyped-decorator]
def _add_row(_: Any, target: Any, to: Any, factor: Any, source: Any, row: Any) -> Any:
    """``target[to] += factor * source[row]`` for C-ordered arrays of ``WIDTH`` columns.

    Numba unrolls so short a loop into scalar steps; as one vector step it is three times as fast.
    """
    vector = ir.VectorType(ir.DoubleType(), WIDTH)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def address(at: int) -> Any:
            array = context.make_array(signature.args[at])(context, builder, arguments[at])
            return builder.gep(
                builder.bitcast(array.data, vector.as_pointer()), [arguments[at + 1]]
            )

        factors = ir.Constant(vector, None)
        for lane in range(WIDTH):
            factors = builder.insert_element(factors, arguments[2], ir.IntType(32)(lane))
        added = builder.fmul(factors, builder.load(address(3), align=8), flags=["contract"])
        total = builder.fadd(builder.load(address(0), align=8), added, flags=["contract"])
        builder.store(total, address(0), align=8)

    return types.void(target, types.int64, types.float64, source, types.int64), generate


@compiled()
def add_gram_product(
    indptr: Ints, indices: Ints, data: Floats, block: Floats, out: Floats, sums: Floats
) -> None:
    """``out += A.T @ (A @ block)`` in one pass over the CSR rows of A.

    ``sums`` is scratch space of ``CHAINS`` rows, so that no addition waits for the one before.
    """
    for row in range(len(indptr) - 1):
        start, stop = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
        for chain in range(CHAINS):
            for lane in range(WIDTH):
                sums[chain, lane] = 0.0
        for entry in range(start, stop):
            _add_row(sums, np.int64(entry) & (CHAINS - 1), data[entry], block, indices[entry])
        for chain in range(1, CHAINS):
            _add_row(sums, 0, 1.0, sums, chain)
        for entry in range(start, stop):
            _add_row(out, indices[entry], data[entry], sums, 0)

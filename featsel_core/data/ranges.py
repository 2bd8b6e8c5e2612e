"""Each column's least value, greatest value and gaps, found in the pass that copies the table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.blocks import column_blocks, in_one_pass


class Ranges(NamedTuple):
    low: Floats  # NaN for an empty column
    high: Floats
    gaps: Ints


def ranges_of(x: Floats, source: Floats | Sequence[Floats] | None = None) -> Ranges:
    """Of the columns of `x`, which are first filled from `source` if there is one.

    Each block is measured while its copy is still in the cache. No kernel does this, so that
    opening a table never waits for Numba.
    """
    ranges = Ranges(np.empty(x.shape[1]), np.empty(x.shape[1]), np.zeros(x.shape[1], np.int64))

    def measure(share: slice) -> None:
        for block in column_blocks(x[:, share]):
            some = slice(share.start + block.start, min(share.start + block.stop, share.stop))
            columns = x.T[some]
            if source is not None:
                columns[:] = source[some]
            ranges.low[some] = np.fmin.reduce(columns, axis=1)
            ranges.high[some] = columns.max(axis=1)  # which is NaN if there is a gap
            if np.isnan(ranges.high[some]).any():
                ranges.high[some] = np.fmax.reduce(columns, axis=1)
                ranges.gaps[some] = np.isnan(columns).sum(axis=1, dtype=np.int32)

    in_one_pass(measure, x)
    return ranges

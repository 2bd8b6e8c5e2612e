"""Growing one classification or regression tree on codes."""

from dataclasses import dataclass, replace

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.dataset import Dataset
from featsel_core.kernel import kernel
from featsel_core.models import nodes
from featsel_core.models.bins import GAP, Bins, Codes, fit_bins
from featsel_core.models.nodes import CUT, FEATURE, KIND, LEAF, LEFT, Bits, Nodes, Tests, child

TIE = 1e-9  # gains closer than this share of a node's impurity differ only by rounding


@dataclass(frozen=True, eq=False)
class Coded:
    """A Dataset as trees see it: codes, and class positions or a standardised target."""

    bins: Bins
    codes: Codes
    y: Floats
    classes: int  # 0 for regression
    centre: float
    scale: float

    @classmethod
    def of(cls, data: Dataset, most_bins: int = 255) -> "Coded":
        bins = fit_bins(data, most_bins)
        centre, scale = (0.0, 1.0) if data.classes else (data.y.mean(), data.y.std() or 1.0)
        y = (data.y - centre) / scale
        return cls(bins, bins.codes(data.x), y, len(data.classes), centre, scale)

    def only(self, columns: Ints) -> "Coded":
        return replace(self, bins=self.bins.only(columns), codes=self.codes[columns])

    def in_own_units(self, outputs: Floats) -> Floats:
        """Rows by outputs as a Predictor gives them."""
        return outputs if self.classes else self.centre + self.scale * outputs[:, 0]


def steady_leaf(rows: int) -> int:
    """A leaf size that keeps a tree from fitting single rows, unless there are very few."""
    return max(1, round(rows**0.5 / 4))


def grow(
    coded: Coded,
    rows: Ints,
    *,
    criterion: str = "gini",
    max_depth: int | None = None,
    min_leaf: int = 1,
    tried: int | None = None,
    seed: int = 1,
) -> Nodes:
    """A tree on `rows`, which may repeat, choosing each split among `tried` random features.

    Classes split by the `criterion` "gini" or "entropy", and a numeric target by variance.
    """
    weight = np.bincount(rows, minlength=len(coded.y)).astype(float)
    columns = (coded.codes, coded.bins.sizes, coded.bins.categorical)
    target = (coded.y, weight, coded.classes, criterion == "entropy" and coded.classes > 0)
    limits = (max_depth or len(rows), min_leaf, tried or len(coded.codes), seed)
    arrays = _grow(*columns, np.flatnonzero(weight), *target, *limits)
    return Nodes(np.zeros(1, dtype=np.int64), *(array.copy() for array in arrays))


@kernel
def _grow(
    codes: Codes,
    sizes: Ints,
    categorical: Mask,
    rows: Ints,
    y: Floats,
    weight: Floats,
    classes: int,
    entropy: bool,
    max_depth: int,
    min_leaf: int,
    tried: int,
    seed: int,
) -> tuple[Tests, Bits, Floats, Floats, Floats]:
    """Sums are kept as (weight, then a slot an output), for a node and for each code in it."""
    features, outputs, most = len(codes), max(classes, 1), 2 * len(rows)
    widest, set_bytes = 1, 0
    candidates = np.empty(features, dtype=np.int64)
    for j in range(features):
        candidates[j], widest = j, max(widest, sizes[j])
        set_bytes = max(set_bytes, categorical[j] * (sizes[j] + 7) // 8)
    tests, bits = np.empty((most, 4), dtype=np.int32), np.empty(len(rows) * set_bytes, np.uint8)
    value, cover, gain = np.empty((most, outputs)), np.empty(most), np.empty(most)
    spans = np.empty((most, 3), dtype=np.int64)  # each node's start and end in `rows`, and depth
    sums, total, left = (
        np.empty((widest, 1 + outputs)),
        np.empty(1 + outputs),
        np.empty(1 + outputs),
    )
    present = np.empty(widest // 64 + 1, dtype=np.int64)  # a bit a code
    order, best_order = np.empty(widest, dtype=np.int64), np.empty(widest, dtype=np.int64)
    slots, spare = np.empty(len(rows), dtype=np.int64), np.empty(len(rows), dtype=np.int64)
    weights, amounts = np.empty(len(rows)), np.empty(len(rows))
    sums[:], present[:] = 0.0, 0
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, len(rows), 0
    node, count, used_bytes = -1, 1, 0

    while node + 1 < count:
        node += 1
        start, end, depth = spans[node, 0], spans[node, 1], spans[node, 2]
        first, squares, mixed = y[rows[start]], 0.0, False
        total[:] = 0.0
        for i in range(start, end):
            w, target = weight[rows[i]], y[rows[i]]
            slots[i] = 1 + int(target) if classes else 1
            weights[i], amounts[i] = w, w if classes else w * (target - first)
            total[0] += w
            total[slots[i]] += amounts[i]
            squares += amounts[i] ** 2 / w
            mixed |= target != first
        for k in range(outputs):
            value[node, k] = total[1 + k] / total[0] + (0.0 if classes else first)
        tests[node], cover[node], gain[node] = LEAF, total[0], 0.0
        if not mixed or depth == max_depth or total[0] < 2 * min_leaf:
            continue

        purity = _purity(total, entropy)
        impurity = -purity if entropy else squares - purity
        # About what one more level gains by chance; a category is charged that for each.
        chance = (0.7 * total[0] if entropy else impurity) / (end - start)
        best, best_merit, best_count, best_size, best_weight = LEAF, -np.inf, 0, 0, 0.0
        drawn = usable = 0
        while drawn < features and usable < tried:
            if tried < features:
                seed = seed * 48271 % 2147483647
                other = drawn + seed % (features - drawn)
                candidates[drawn], candidates[other] = candidates[other], candidates[drawn]
            j = candidates[drawn]
            drawn += 1
            for i in range(np.uint64(start), np.uint64(end)):
                code = codes[j, np.uint64(rows[i])]
                sums[code, 0] += weights[i]
                sums[code, np.uint64(slots[i])] += amounts[i]
                present[code >> 6] |= 1 << (code & 63)
            size = 0
            for word in range(sizes[j] // 64 + 1):
                while present[word]:
                    order[size] = 64 * word + trailing_zeros(present[word])
                    present[word] &= present[word] - 1
                    size += 1
            usable += size > 1
            # Levels are put in order of each class's share. Gaps are tried first, then last.
            orders = (classes if classes > 2 else 1) if categorical[j] else 1 + (order[0] == GAP)
            for attempt in range(orders if size > 1 else 0):
                if categorical[j]:
                    _sort_by_share(order, size, sums, 1 + attempt)
                elif attempt:
                    for i in range(size):
                        order[i] = order[i + 1] if i + 1 < size else GAP
                after, going, went = _best_cut(sums, order, size, total, left, min_leaf, entropy)
                merit = after - purity - categorical[j] * (size - 2) * chance
                if merit > best_merit + TIE * impurity:
                    best, best_merit, gain[node] = j, merit, max(after - purity, 0.0)
                    best_count, best_size, best_weight = going, size, went
                    for i in range(size):
                        best_order[i] = order[i]
            for i in range(size):
                for k in range(1 + outputs):
                    sums[order[i], k] = 0.0
        if best == LEAF:
            continue

        tests[node, FEATURE], tests[node, LEFT] = best, count
        left_is_larger = 2 * best_weight >= total[0]  # where codes that are absent here will go
        if categorical[best]:
            tests[node, KIND], tests[node, CUT] = nodes.LEVELS, used_bytes
            bits[used_bytes : used_bytes + set_bytes] = 255 * left_is_larger
            for i in range(best_size):
                if (i < best_count) != left_is_larger:
                    bits[used_bytes + (best_order[i] >> 3)] ^= 1 << (best_order[i] & 7)
            used_bytes += set_bytes
        else:
            low, high = best_order[best_count - 1], best_order[best_count]
            gaps_left = best_order[0] == GAP or (
                left_is_larger and best_order[best_size - 1] != GAP
            )
            tests[node, KIND] = nodes.GAPS_LEFT if gaps_left else nodes.GAPS_RIGHT
            tests[node, CUT] = GAP if low == GAP else (low + high - 1) // 2
        middle, waiting = start, 0
        for i in range(start, end):  # a stable partition, so that rows are read in memory order
            row = rows[i]
            right = child(tests, bits, node, codes[best, row]) - count
            rows[middle], spare[waiting] = row, row
            middle, waiting = middle + 1 - right, waiting + right
        for i in range(waiting):
            rows[middle + i] = spare[i]
        spans[count, 0], spans[count, 1], spans[count, 2] = start, middle, depth + 1
        spans[count + 1, 0], spans[count + 1, 1], spans[count + 1, 2] = middle, end, depth + 1
        count += 2
    return tests[:count], bits[:used_bytes], value[:count], cover[:count], gain[:count]


@kernel
def _purity(sums: Floats, entropy: bool) -> float:
    """Less a constant, minus the weighted entropy, Gini impurity or variance of some rows."""
    purity = 0.0
    for k in range(1, len(sums)):
        share = sums[k] / sums[0]
        purity += sums[k] * (np.log2(max(share, 1e-300)) if entropy else share)
    return purity


@kernel
def _best_cut(
    sums: Floats, order: Ints, size: int, total: Floats, left: Floats, min_leaf: int, entropy: bool
) -> tuple[float, int, float]:
    """The highest purity from sending the first codes left, with their count and weight."""
    best, best_count, best_weight, weight = -np.inf, 0, 0.0, 0.0
    for k in range(len(total)):
        left[k] = 0.0
    for i in range(size - 1):
        code = np.uint64(order[i])
        weight += sums[code, 0]
        rest, on_left, on_right = total[0] - weight, 0.0, 0.0
        for k in range(1, len(total)):
            left[k] += sums[code, k]
            a, b = left[k], total[k] - left[k]
            on_left += a * (np.log2(max(a / weight, 1e-300)) if entropy else a)
            on_right += b * (np.log2(max(b / rest, 1e-300)) if entropy else b)
        purity = on_left + on_right
        if not entropy:
            purity = (on_left * rest + on_right * weight) / (weight * rest)
        if purity - TIE * abs(purity) > best and min(weight, rest) >= min_leaf:
            best, best_count, best_weight = purity, i + 1, weight
    return best, best_count, best_weight


@kernel
def _sort_by_share(order: Ints, size: int, sums: Floats, slot: int) -> None:
    """Shell's sort: it needs no memory, and compiles in a fraction of `argsort`'s time."""
    stride = size
    while stride > 1:
        stride = (stride + 1) // 3
        for i in range(stride, size):
            code, at = order[i], i
            share = sums[code, slot] / sums[code, 0] + TIE
            while (
                at >= stride
                and sums[order[at - stride], slot] > share * sums[order[at - stride], 0]
            ):
                order[at] = order[at - stride]
                at -= stride
            order[at] = code

"""XGBoost's trees as Nodes, read from the JSON that it saves."""

import json
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from featsel_core.arrays import Floats
from featsel_core.models.trees.bins import GAP, Bins
from featsel_core.models.trees.nodes import GAPS_LEFT, GAPS_RIGHT, LEAF, LEVELS, Nodes

if TYPE_CHECKING:
    import xgboost

TREES_AT_ONCE = 50  # as Python's lists they take many times the memory of arrays
FIELDS = {
    "left_children": np.int32,
    "split_indices": np.int32,
    "split_type": bool,  # whether it is of a category
    "split_conditions": float,  # a code below this goes left; at a leaf, the value
    "default_left": bool,
    "loss_changes": float,
    "sum_hessian": float,
    "categories": np.int32,  # those that go right, split after split
    "categories_sizes": np.int32,
    "nodes": np.int64,
}


def as_nodes(booster: "xgboost.Booster", bins: Bins, base: Floats, trees_a_round: int) -> Nodes:
    """For a booster fitted on codes. The margins `base` are added to the first tree's values."""
    rounds, step = booster.num_boosted_rounds(), max(TREES_AT_ONCE // trees_a_round, 1)
    parts = [_fields(booster[at : min(at + step, rounds)]) for at in range(0, rounds, step)]
    field = {key: np.concatenate([part.pop(key) for part in parts]) for key in FIELDS}
    counts, condition = field["nodes"], field["split_conditions"]
    roots, leaf = np.cumsum(counts) - counts, field["left_children"] < 0

    by_level = field["split_type"]
    goes_left = np.ones((by_level.sum(), bins.most_levels), dtype=bool)
    owner = np.repeat(np.arange(len(goes_left)), field["categories_sizes"])
    goes_left[owner, field["categories"]] = False
    goes_left[:, GAP : GAP + 1] = field["default_left"][by_level, None]
    bits = np.packbits(goes_left, axis=1, bitorder="little")

    columns = (
        np.where(leaf, LEAF, field["split_indices"]),
        field["left_children"] + np.repeat(roots, counts),
        np.select([by_level, field["default_left"]], [LEVELS, GAPS_LEFT], GAPS_RIGHT),
        np.where(
            by_level,
            (np.cumsum(by_level) - 1) * bits.shape[1],
            np.ceil(condition.clip(1, 2**16)) - 1,
        ),
    )
    tests = np.stack(columns, axis=1, dtype=np.int32, casting="unsafe")
    value = np.zeros((len(leaf), len(base)))
    output = np.repeat(np.arange(len(counts)) % trees_a_round - trees_a_round, counts)
    value[leaf, output[leaf]] = condition[leaf]
    value[: counts[0]] += base
    gain = np.where(leaf, 0.0, field["loss_changes"])
    return Nodes(roots, tests, bits.ravel(), value, field["sum_hessian"], gain)


def _fields(booster: "xgboost.Booster") -> dict[str, NDArray[Any]]:
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    for tree in trees:
        tree["nodes"] = [len(tree["left_children"])]
    return {
        key: np.fromiter(chain.from_iterable(tree[key] for tree in trees), kind)
        for key, kind in FIELDS.items()
    }

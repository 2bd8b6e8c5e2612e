"""A race: the same work done by us and by a peer, and a check that the answers agree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Race:
    """Modules in `benchmarks/races/` each list theirs in `RACES`.

    `ours` goes from the DataFrame to the result through the public call. `peer` gets the same
    table, both cores and the same folds. It raises PeerMissing if it is not installed, and
    returns a Timed if it runs in another process and times itself there.
    """

    work: str
    peer_name: str
    target: float  # how many times faster we mean to be
    table: Callable[[], Any]
    ours: Callable[[pd.DataFrame], Any]
    peer: Callable[[pd.DataFrame], Any]
    agree: Callable[[Any, Any], bool]


@dataclass(frozen=True)
class Timed:
    answer: Any
    seconds: float


class PeerMissing(Exception):
    """The peer is not installed here; the message says how to get it."""

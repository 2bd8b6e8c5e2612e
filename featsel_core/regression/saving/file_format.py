"""Version 1 of a saved model, which every later release must open. Never change it; add another.

Positions count from 0. A term's value is (raw − mean) / scale, and 0 for a gap or an unseen level.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

FORMAT = "feature-selection-lab/model"
VERSION = 1

Position: TypeAlias = Annotated[int, Meta(ge=0, le=2**31)]
Positive: TypeAlias = Annotated[float, Meta(gt=0)]


class Part(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Column(Part):
    name: str
    levels: tuple[str, ...] = ()  # none for a number
    missing_codes: tuple[float, ...] = ()
    date: str = ""  # the table's column of which this is a part
    part: Literal["", "year", "month", "day", "weekday", "hour"] = ""


class Target(Part):
    name: str
    missing_codes: tuple[float, ...] = ()
    log_shift: float | None = None  # if set, the prediction is exp(the rule's value) − log_shift


class Term(Part):
    column: Position
    # Its raw value: the number; or 1 for a gap, for a level (by its position), or for any level
    # that is neither the reference nor has a term of its own.
    holds: Literal["value", "gap", "other levels"] | Position
    mean: float
    scale: Positive
    reference: Position = 0


class Product(Part, tag="product", tag_field="kind"):
    factors: Annotated[tuple[Position, ...], Meta(min_length=2, max_length=30)]  # terms


class Bump(Part, tag="bump", tag_field="kind"):
    term: Position
    centre: float
    width: Positive


class Bend(Part, tag="bend", tag_field="kind"):
    term: Position
    knots: tuple[float, float, float]  # its own, the next to last and the last


class Linear(Part, tag="linear", tag_field="kind"):
    terms: list[Term]
    weights: list[float]  # of the intercept, the terms and then the bases
    bases: list[Product | Bump | Bend] = []
    aliased: dict[Position, list[Position]] = {}  # weights left out, with those that determine them


class Local(Part, tag="local", tag_field="kind"):
    terms: Annotated[list[Term], Meta(min_length=1, max_length=100)]
    k: Annotated[float, Meta(ge=1e-100, le=1e100)]
    rows: Annotated[list[list[float]], Meta(min_length=1)]  # the terms, and then the target


class Split(Part):
    column: Position
    left: Position  # a node; the right one comes just after it
    gaps_left: bool
    at_most: float = 0.0  # for a number to go left
    levels: list[Position] | None = None  # that go left, for a category


class Node(Part):
    value: float
    rows: float
    split: Split | None = None


class Tree(Part, tag="tree", tag_field="kind"):
    nodes: Annotated[list[Node], Meta(min_length=1)]  # the root first


Rule: TypeAlias = Linear | Local | Tree


class Note(Part):
    kind: str
    columns: tuple[str, ...]
    message: str


class File(Part):
    format: str
    version: int
    model: str
    settings: dict[str, bool | int | float | str | None]
    target: Target
    columns: list[Column]
    rule: Rule
    notes: list[Note]
    sha256: str  # of the rest as compact ASCII JSON, with sorted keys and every number a float

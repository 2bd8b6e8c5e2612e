"""A tree drawn as SVG, from its root on the left to its leaves on the right."""

import math
import re
import unicodedata
from dataclasses import dataclass
from html import escape

import numpy as np

from featsel_core.charts import style
from featsel_core.data.dataset import Dataset
from featsel_core.messages import counted
from featsel_core.models.trees.nodes import LEAF
from featsel_core.models.trees.tree import NO_NUMBER, Tree

# The two named last are those that a PDF can count on.
FONTS = "Helvetica, Arial, 'Liberation Sans', 'Libertinus Serif', 'Noto Sans CJK JP', sans-serif"
INK, FAINT_INK = "#1c2530", "#4a5563"
# Inside a page, this follows the page's theme. A PDF ignores it.
DARK = f"""@media (prefers-color-scheme: dark) {{ [fill="white"] {{ fill: #181715 }}
[fill="{INK}"] {{ fill: #fafafa }} [fill="{FAINT_INK}"] {{ fill: #c3c9d2 }} }}"""
LETTER, LINE, PADDING = 6.7, 17, 8  # in pixels; a letter's is a generous mean at 13 px
BOX_HEIGHT, ROW_HEIGHT, LINK, MARGIN, HEADER = 44, 52, 26, 12, 30
LONGEST_NAME, LONGEST_LEVEL, LONGEST_LIST = 26, 16, 22  # in letters


@dataclass(frozen=True)
class _Box:
    node: int
    depth: int
    row: float
    parent: int
    lines: tuple[str, str]  # the answer that leads here, and what is predicted
    cut_short: bool


def tree_svg(tree: Tree, data: Dataset, depth: int = 3, *, boosted: bool = False) -> str:
    """The first `depth` questions of a tree fitted to `data`. The user's text shows as typed.

    A `boosted` tree's values are what it adds to the prediction.
    """
    boxes = _boxes(tree, data, depth, boosted)
    widths = np.zeros(1 + max(box.depth for box in boxes.values()))
    for box in boxes.values():
        widths[box.depth] = max(widths[box.depth], *map(_pixels, box.lines))
    widths += 2 * PADDING
    lefts = MARGIN + np.cumsum(widths + LINK) - widths - LINK
    title = f"{'One boosted tree' if boosted else 'Tree'} for “{_short(data.target, LONGEST_NAME)}”"
    if any(box.cut_short for box in boxes.values()):
        title += ". Dots mark branches that go on."
    parts = [_text(title, MARGIN, MARGIN + 12, FAINT_INK)]

    def middle(box: _Box) -> float:
        return MARGIN + HEADER + box.row * ROW_HEIGHT + BOX_HEIGHT / 2

    for box in boxes.values():
        x, y, width = lefts[box.depth], middle(box), widths[box.depth]
        if box.node:
            parts.append(
                f'<path d="M{x - LINK:g} {middle(boxes[box.parent]):g}h{LINK / 2:g}V{y:g}H{x:g}" '
                f'fill="none" stroke="{style.GUIDE}"/>'
            )
        colour, strength = _tint(tree, box.node, boosted)
        opacity = 0.06 + 0.36 * strength
        parts += [
            f'<rect x="{x:g}" y="{y - BOX_HEIGHT / 2:g}" width="{width:g}" height="{BOX_HEIGHT}" '
            f'rx="6" fill="{colour}" fill-opacity="{opacity:.2f}" stroke="{colour}"/>',
            _text(box.lines[0], x + PADDING, y - 4, INK),
            _text(box.lines[1], x + PADDING, y - 4 + LINE, FAINT_INK),
        ]
        if box.cut_short:
            parts.append(_text("···", x + width + 3, y + 4, FAINT_INK))
    width = math.ceil(max(lefts[-1] + widths[-1] + LINK, _pixels(title) + 2 * MARGIN))
    height = math.ceil(max(map(middle, boxes.values())) + BOX_HEIGHT / 2 + MARGIN)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="13">\n'
        f'<style>{DARK}</style><rect width="{width}" height="{height}" fill="white"/>\n'
        + "\n".join(parts)
        + "\n</svg>"
    )


def _boxes(tree: Tree, data: Dataset, depth: int, boosted: bool) -> dict[int, _Box]:
    """By node. Each end takes the next row, and a parent sits between its children."""
    boxes: dict[int, _Box] = {}
    ends = 0

    def place(node: int, parent: int, level: int) -> float:
        nonlocal ends
        splits = bool(tree.feature[node] != LEAF)
        if splits and level < depth:
            row = sum(place(int(tree.left[node]) + side, node, level + 1) for side in (0, 1)) / 2
        else:
            row, ends = ends, ends + 1
        answer = _answer(tree, data, parent, node == tree.left[parent]) if node else "All rows"
        lines = answer, _prediction(tree, data, node, boosted)
        boxes[node] = _Box(node, level, row, parent, lines, splits and level == depth)
        return row

    place(0, 0, 0)
    return boxes


def _answer(tree: Tree, data: Dataset, node: int, left: bool) -> str:
    """What is true of the rows that go to one side of `node`."""
    j, threshold = tree.feature[node], tree.threshold[node]
    name, levels = _short(data.names[j], LONGEST_NAME), data.schema[j].levels
    if levels:
        here = np.isin(np.arange(len(levels)), tree.left_levels[node]) == left
        named = here if 2 * here.sum() <= len(here) else ~here
        listing = _either([levels[level] for level in np.flatnonzero(named)])
        return f"{name} {'is' if named is here else 'is not'} {listing}"
    if abs(threshold) == abs(NO_NUMBER):
        return f"{name} is {'missing' if left == tree.gaps_left[node] else 'present'}"
    gaps = " or missing" if data.gaps[j] and left == tree.gaps_left[node] else ""
    spread = np.nanmax(data.x[:, j]) - np.nanmin(data.x[:, j])
    return f"{name} {'≤' if left else '>'} {_number(threshold, spread)}{gaps}"


def _prediction(tree: Tree, data: Dataset, node: int, boosted: bool) -> str:
    value, cover = tree.value[node], tree.cover[node]
    if boosted:
        return f"cover {_number(cover, cover)}, adds {value:+.3g}"
    rows = counted(round(cover), "row")
    if not data.classes:
        return f"{rows}, mean {_number(value, np.ptp(tree.value))}"
    return f"{rows}, {value.max():.0%} “{_short(data.classes[value.argmax()], LONGEST_LEVEL)}”"


def _tint(tree: Tree, node: int, boosted: bool) -> tuple[str, float]:
    """A colour, and how strongly to use it from 0 to 1."""
    value = tree.value[node]
    if tree.value.ndim == 2:
        strength = (value.max() - 1 / len(value)) / max(1 - 1 / len(value), 0.5)
        return style.SERIES[value.argmax() % len(style.SERIES)], strength
    usual = 0.0 if boosted else tree.value[0]
    reach = np.abs(tree.value - usual).max() or 1.0
    return style.ACCENT if value > usual else style.KEPT, abs(value - usual) / reach


def _either(levels: list[str]) -> str:
    """As many levels as fit, and a count of the rest."""
    words = [_short(level, LONGEST_LEVEL) for level in levels] or ["unseen"]
    fit = max(1, int(np.sum(np.cumsum([_letters(word) + 2 for word in words]) <= LONGEST_LIST + 2)))
    if fit + 1 < len(words):
        words[fit:] = [f"{len(words) - fit:,} more"]
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _number(value: float, spread: float) -> str:
    """To four digits of itself or of `spread`, whichever is finer, and so exact at an offset."""
    size = min(abs(value) or spread, spread) or abs(value) or 1.0
    decimals = 3 - math.floor(math.log10(max(size, spread * 1e-7)))
    if decimals > 9 or abs(value) >= 1e15:
        return f"{value:.4g}"
    return f"{value:,.{max(decimals, 1)}f}".rstrip("0").rstrip(".")


def _short(name: object, most: int) -> str:
    """A long name loses its middle. One that reads right to left is kept from turning the line."""
    text = str(name)
    if _letters(text) > most:
        half = max(1, len(text) * most // _letters(text) // 2)
        text = f"{text[:half]}…{text[-half:]}"
    turns = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
    return text + "\N{LEFT-TO-RIGHT MARK}" * turns


def _letters(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _pixels(text: str) -> float:
    return LETTER * (_letters(text) + 0.45 * sum(letter.isupper() for letter in text))


def _text(text: str, x: float, y: float, colour: str) -> str:
    legal = re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)  # XML cannot hold these
    return f'<text x="{x:g}" y="{y:g}" fill="{colour}">{escape(legal)}</text>'

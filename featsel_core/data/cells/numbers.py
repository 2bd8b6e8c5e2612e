"""Numbers as people write them: 1.234,5 or (1,200) or $5 or 12% or 70 kg."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from featsel_core.arrays import Floats, Mask
from featsel_core.data.cells.column import (
    LONGEST_VALUE,
    Distinct,
    Habits,
    Reading,
    floats,
    is_ascii,
    mask,
    matches,
    quoted,
)
from featsel_core.messages import Notice

CURRENCY = (
    r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₫₱฿₴₦¢]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SGD|HKD|SEK|NOK|DKK"
    r"|PLN|CZK|HUF|BRL|MXN|ZAR|KRW|RUB|Rs\.?|kr\.?|zł|Kč|Ft|руб\.?|[元円원]"
)
UNIT = (
    r"[kmµμ]?g|[kcmµμn]?m[23²³]?|[mM]?[lL]|lbs?|oz|ft|in|mi|mph|km/h|m/s|m?s|min|h|hrs?|yrs?"
    r"|[kM]?Wh?|[kMG]?Hz|[kKMGT]B|[hkM]?Pa|°[CF]?|cc|CC|sq\.? ?(?:ft|m)|hp|bpm|ppm|‰|岁|年"
)
EXACT_BELOW = 2.0**53  # from here on a float cannot hold every whole number

_PARTS = (
    r"^(?P<before>\D*Rs\.|\D*[^\d.,]|)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)"
    r"(?P<exponent>[eE][-+]?\d+|)(?P<after>\D*|\D+[23])$"
)
_WITH_POINT = r"(\d*|[1-9]\d{0,2}(([' ]\d{3})+|(,\d\d)*(,\d{3})+))(\.\d*)?"
_WITH_COMMA = r"(\d+|[1-9]\d{0,2}(([' ]\d{3})+|(\.\d{3})+))(,\d+)?"
_SCALES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "B": 1e9, "bn": 1e9}  # of money only
# What may stand around the digits, for which # stands. A word that scales them is not a unit.
_AROUND = re.compile(
    rf"(?P<lead>[-+(]?) ?(?P<currency>{CURRENCY})? ?(?P<sign>[-+(]?) ?#"
    rf"(?(currency)(?P<scale>{'|'.join(_SCALES)})?)\)?"
    rf"(?P<unit> ?(?:{CURRENCY}|%|{UNIT})| (?!thousand|[mb]illion|lakh|crore)[a-z/]{{3,}})?"
    r"(?P<trail>[-)]?)"
)
_ACCOUNTANTS_ZERO = rf"^(?:({CURRENCY}) ?-|- ?({CURRENCY}))$", r"\1\2 0"  # Excel's "$ -"
_FEW_LEVELS = 10


@dataclass(frozen=True)
class _Parsed:
    """Each distinct text as a number; NaN where it is not one."""

    values: Floats
    unit: str
    shown_decimal: str | None  # the mark that the unambiguous texts use
    ambiguous: Mask
    decimal: str  # the mark that the ambiguous ones were read by


def read_numbers(column: Distinct, habits: Habits) -> Reading | None:
    """The column as numbers, unless too much of it is something else or its digits are codes."""
    if not column.might_be(_is_number):
        return None
    parsed = _parse(column, habits)
    read = ~np.isnan(parsed.values)
    words = ~read & ~column.gaps()
    if not read.any() or not _words_are_strays(column, read, words):
        return None
    is_label = read.sum() < 3 and parsed.unit.isalpha() and not re.fullmatch(CURRENCY, parsed.unit)
    if is_label or _are_codes(column.texts.filter(read)):  # "1 yes" is no measurement
        return None
    values = _narrowed(column, parsed.values)
    if values is None:
        return None
    notices = column.words_notices(words, "numbers")
    if parsed.unit:
        example = quoted(column.first(read))
        message = (
            f"read as numbers in {parsed.unit}, so {example} is {parsed.values[read][0]:.12g}."
        )
        notices.append(column.notice("unit", message))
    guessed = bool(parsed.ambiguous.any()) and not (parsed.shown_decimal or habits.decimal)
    if guessed:
        notices.append(_ambiguity(column, parsed))
    used = Habits(decimal=parsed.decimal if guessed else parsed.shown_decimal)
    return Reading(values[column.codes], notices, bool(words.any() or parsed.unit), used, guessed)


def number_values(column: Distinct, habits: Habits) -> Floats:
    """Each distinct text as a number, or NaN."""
    return _parse(column, habits).values


def shown_decimal(cells: list[str]) -> str | None:
    """The decimal mark that these cells use, where any of them leaves no doubt."""
    marked = [cell.strip(" -") for cell in cells if "." in cell or "," in cell]
    point, comma = re.compile(_WITH_POINT).fullmatch, re.compile(_WITH_COMMA).fullmatch
    lead = sum(bool(point(cell)) - bool(comma(cell)) for cell in marked if cell != ".")
    return _leading_mark(lead)


def _leading_mark(points_less_commas: int) -> str | None:
    return "." if points_less_commas > 0 else "," if points_less_commas < 0 else None


def _is_number(text: str) -> bool:
    parts = len(text) <= LONGEST_VALUE and re.match(_PARTS, unicodedata.normalize("NFKC", text))
    return bool(parts and _meaning(re.sub("[−–]", "-", f"{parts['before']}#{parts['after']}"))[0])


def _parse(column: Distinct, habits: Habits) -> _Parsed:
    texts = column.texts
    if not is_ascii(texts):
        texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), "[−–]", "-")
        texts = pc.replace_substring(texts, "’", "'")
    texts = pc.replace_substring_regex(texts, *_ACCOUNTANTS_ZERO)
    before, digits, exponent, after = pc.extract_regex(texts, _PARTS).flatten()
    signs, unit = _signs(column, _joined(before, after, between="#"))
    point, comma = (matches(digits, form) & (signs != 0) for form in (_WITH_POINT, _WITH_COMMA))
    ambiguous = point & comma & matches(digits, ".*[.,].*")

    shown = _leading_mark(column.counts[point & ~comma].sum() - column.counts[comma & ~point].sum())
    decimal = shown or habits.decimal or _likelier_decimal(digits, ambiguous, habits)

    by_comma = comma & (~point | (decimal == ","))
    plain = pc.if_else(by_comma, _without(digits, "."), _without(digits, ","))
    plain = _joined(pc.replace_substring(_without(plain, "' "), ",", "."), exponent)
    values = floats(pc.if_else(point | comma, plain, None)) * signs
    return _Parsed(np.where(np.isinf(values), np.nan, values), unit, shown, ambiguous, decimal)


def _likelier_decimal(digits: pa.Array, ambiguous: Mask, habits: Habits) -> str:
    """Whatever writes 950 without decimals would not write 1.2 as 1.200."""
    if not habits.continental:
        return "."
    padded = matches(digits, r"\d+\.\d\d0").any() and matches(digits, r"\d+").any()
    return "," if padded or not matches(digits.filter(ambiguous), r".*\..*").any() else "."


def _signs(column: Distinct, surroundings: pa.Array) -> tuple[Floats, str]:
    """Each text's signed scale, or 0 amid words or another unit; and the column's unit."""
    kinds = surroundings.fill_null("").dictionary_encode()
    codes = kinds.indices.to_numpy()
    meanings = [_meaning(around) for around in kinds.dictionary.to_pylist()]
    rows = Counter[str]()
    for (_, unit), count in zip(meanings, np.bincount(codes, column.counts), strict=True):
        rows[unit.removesuffix("s") if len(unit) > 3 else unit] += count
    del rows[""]
    usual, count = rows.most_common(1)[0] if rows else ("", 0)
    if count * 2 < column.counts[~column.gaps()].sum() and not re.fullmatch(CURRENCY, usual):
        usual = ""
    accepted = {"", usual, f"{usual}s"} if len(usual) > 2 else {"", usual}
    signs = np.array([sign * (unit in accepted) for sign, unit in meanings], dtype=float)
    return signs[codes], max(accepted & {unit for _, unit in meanings}, default="")


def _meaning(around: str) -> tuple[float, str]:
    """The sign and the unit of a number that has `around` around it; sign 0 if it is no number."""
    found = _AROUND.fullmatch(around)
    if not found or around.count("(") != around.count(")"):
        return 0, ""
    negative = {found["lead"], found["sign"], found["trail"]} & {"-", "("}
    scale = _SCALES.get(found["scale"], 1)
    return -scale if negative else scale, found["currency"] or (found["unit"] or "").strip()


def _words_are_strays(column: Distinct, read: Mask, words: Mask) -> bool:
    """Whether the words are slips and remarks among numbers, and not levels or codes."""
    if not words.any():
        return True
    share, levels = column.share(words), read.sum()
    few_levels = levels <= _FEW_LEVELS and column.counts[read].sum() > 2 * levels
    if few_levels:  # 0, 1, 2 and "3+" are the steps of a scale
        steps = matches(column.texts, r".*\d.*") & words & (column.counts > 1)
        return share <= 0.05 and not steps.any()
    kinds = len(pc.utf8_lower(column.texts.filter(words)).unique())
    return share <= 0.05 or (share <= 0.5 and kinds < levels and kinds <= max(5, levels / 8))


def _are_codes(texts: pa.Array) -> bool:
    """Whether zeros pad whole numbers, as in postal codes. A lone 05 among 4 and 12 is a slip."""
    if not mask(pc.starts_with(texts, "0")).any() or not matches(texts, r"\d+").all():
        return False
    same_width = len(pc.binary_length(texts).unique()) == 1
    return bool(matches(texts, r"0\d+" if same_width else r"0\d\d+").any())


def _narrowed(column: Distinct, values: Floats) -> Any:
    """Whole numbers without gaps as integers. None for ones so long that they would be rounded."""
    if (np.abs(values) >= EXACT_BELOW).any():
        whole = matches(column.texts, r"-?\d+")
        if not (whole | np.isnan(values)).all():
            return values
        fits = whole.all() and (np.abs(values) < 2.0**63).all()
        return column.texts.cast(pa.int64()).to_numpy() if fits else None
    return values.astype(np.int64) if (values == np.trunc(values)).all() else values


def _ambiguity(column: Distinct, parsed: _Parsed) -> Notice:
    written, value = column.first(parsed.ambiguous), parsed.values[parsed.ambiguous][0]
    other = value * 1000 if parsed.decimal in written else value / 1000
    mark = "comma" if parsed.decimal == "." else "point"
    return column.notice(
        "ambiguous_number",
        f"{quoted(written)} is read as {value:.12g}. If it means {other:.12g}, "
        f"set the decimal mark to a {mark}.",
    )


def _without(texts: pa.Array, characters: str) -> pa.Array:
    for character in characters:
        texts = pc.replace_substring(texts, character, "")
    return texts


def _joined(left: pa.Array, right: pa.Array, between: str = "") -> pa.Array:
    return pc.binary_join_element_wise(left, right, pa.scalar(between, left.type))

"""Dates as people write them: 2024-01-31, 31.01.24, 1/31/2024 2:05 PM, 31 Jan 2024, Jan-24."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Mask
from featsel_core.data.cells.column import (
    LONGEST_VALUE,
    Distinct,
    Habits,
    Reading,
    floats,
    mask,
    matches,
    quoted,
)

Moments = NDArray[np.datetime64]

# English, German, French, Spanish, Italian, Portuguese and Dutch. Three letters or more of one do.
_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_PART = r"\d{1,4}|[a-zäçéû]{3,10}"
_BREAK = r"(?:st|nd|rd|th)?(?: de | of |[-/.,年月년월] ?| )"
_DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<first>{_PART})(?P<mark>{_BREAK})(?P<second>{_PART})(?:{_BREAK}(?P<third>\d{{1,4}}))?"
    r"[日月일월.]?"
    r"(?:(?:t|,? | at )(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<seconds>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|[a-z]{2,3}t)? ?"
    r"(?:(?P<zone>[-+]\d\d?):?(?P<zone_minutes>\d\d)?)?)?"
)
# Rarer spellings, each rewritten as one that _DATE reads.
_RESPELLINGS = {
    r"^((?:19|20)\d\d)(\d\d)(\d\d)($|[t ])": r"\1-\2-\3\4",  # 20240131
    r"t(\d\d)(\d\d)(\d\d)": r"t\1:\2:\3",  # 2024-01-31T140500
    r"^(\d\d?)([a-z]{3})(\d\d)": r"\1 \2 \3",  # 31JAN2024
    r"(\d{4}):(\d\d:)": r"\1 \2",  # 31/Jan/2024:14:05:00
    r"^([a-z]{3} [a-z]{3} \d+) ([\d:]+)(.*) (\d{4})$": r"\1 \4 \2\3",  # Wed Jan 31 14:05:00 2024
    r" (\d\d?) ?([ap]m)$": r" \1:00 \2",
    r"^(\d{4})m(\d\d)$": r"\1-\2",
    r"^q([1-4])[- /]?(\d{4})$": r"\2q\1",
    **{rf"^(\d{{4}})[- /]?q{quarter}$": rf"\1-{3 * quarter - 2:02}" for quarter in (1, 2, 3, 4)},
}
_ISO = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?"
_LAST_SHORT_YEAR = 40  # 40 is 2040, and 41 is 1941
_NEVER = np.datetime64("NaT", "us")


@dataclass(frozen=True)
class _Parsed:
    values: Moments
    day_first: bool | None = None  # None if no date depends on it, or if the habits decided
    swapped: Moments | None = None  # the other reading, if the order was a guess
    moved_to_utc: bool = False


def read_dates(column: Distinct, habits: Habits) -> Reading | None:
    """The column as dates, if nine in ten of its filled cells are."""
    if not column.might_be(is_date):
        return None
    parsed = _parse(column, habits)
    read = ~np.isnat(parsed.values)
    if column.share(read) < 0.9:
        return None
    words = ~read & ~column.gaps()
    notices = column.words_notices(words, "dates")
    if parsed.swapped is not None:
        differs = read & (parsed.values != parsed.swapped)
        ours, other = (dates[differs][0].item() for dates in (parsed.values, parsed.swapped))
        order = "month" if parsed.day_first else "day"
        message = (
            f"{quoted(column.first(differs))} is read as {ours.day} {ours:%B %Y}. If it means "
            f"{other.day} {other:%B %Y}, set dates to {order} first."
        )
        notices.append(column.notice("ambiguous_date", message))
    if parsed.moved_to_utc:
        notices.append(column.notice("time_zones", "its times are in several zones, read as UTC."))
    lossy, used = bool(words.any() or parsed.moved_to_utc), Habits(day_first=parsed.day_first)
    return Reading(parsed.values[column.codes], notices, lossy, used, parsed.swapped is not None)


def is_date(text: str) -> bool:
    """Whether a text is spelt like a date, though the day may not exist."""
    if not 4 < len(text) <= LONGEST_VALUE or not re.search(r"\d", text):
        return False
    text = text.lower()
    for pattern, replacement in _RESPELLINGS.items():
        text = re.sub(pattern, replacement, text)
    found = re.fullmatch(_DATE, text)
    return bool(found and all(p.isdigit() or p in _MONTHS for p in found.group("first", "second")))


def compact_dates(numbers: Floats) -> Moments | None:
    """Numbers such as 20240131 as dates, if all of them are."""
    if not 1900_00_00 < numbers[0] < 2100_00_00 or np.nanmax(np.abs(numbers)) > 2100_00_00:
        return None
    dates = _days(numbers // 10_000, numbers // 100 % 100, numbers % 100)
    return dates if (np.isnat(dates) == np.isnan(numbers)).all() else None


def date_values(column: Distinct, habits: Habits) -> Moments:
    """Each distinct text as a date, or NaT."""
    return _parse(column, habits).values


def _parse(column: Distinct, habits: Habits) -> _Parsed:
    gaps = column.gaps()
    if (matches(column.texts, _ISO) | gaps).all():
        try:
            moments = pc.if_else(gaps, None, column.texts).cast(pa.timestamp("us"))
            return _Parsed(moments.to_numpy(zero_copy_only=False))
        except pa.ArrowInvalid:
            pass  # a day that does not exist, which the general reading below makes a gap
    texts = pc.utf8_lower(column.texts)
    if not (matches(texts, _DATE) | gaps).all():
        for pattern, replacement in _RESPELLINGS.items():
            texts = pc.replace_substring_regex(texts, pattern, replacement)
    found = pc.extract_regex(texts, f"^{_DATE}$")
    parts = dict(zip((field.name for field in found.type), found.flatten(), strict=True))
    clock, moved = _clock(parts)
    by_day, by_month = (dates + clock for dates in _calendar(parts))
    if np.array_equal(by_day, by_month, equal_nan=True):
        return _Parsed(by_day, moved_to_utc=moved)

    lead = column.counts[np.isnat(by_month)].sum() - column.counts[np.isnat(by_day)].sum()
    if lead:
        return _Parsed(by_day if lead > 0 else by_month, bool(lead > 0), None, moved)
    if habits.day_first is not None:
        return _Parsed(by_day if habits.day_first else by_month, None, None, moved)
    if matches(parts["mark"], r"\. ?").any():  # nobody writes month.day.year
        return _Parsed(by_day, True, None, moved)
    uneven_by_day, uneven_by_month = _unevenness(by_day), _unevenness(by_month)
    day_first = habits.continental
    if max(uneven_by_day, uneven_by_month) > 2 * min(uneven_by_day, uneven_by_month):
        day_first = uneven_by_day < uneven_by_month
    ours, other = (by_day, by_month) if day_first else (by_month, by_day)
    return _Parsed(ours, day_first, np.where(np.isnat(other), ours, other), moved)


def _calendar(parts: dict[str, pa.Array]) -> tuple[Moments, Moments]:
    """The days, read day first and month first. The two differ only for the likes of 1/2/2024."""
    texts = [parts["first"], parts["second"], parts["third"]]
    first, second, third = (_number(text) for text in texts)
    long_first, long_second, long_third = (matches(text, r"\d{4}") for text in texts)
    named_first, named_second = _month(texts[0]), _month(texts[1])
    dotted, two_parts = matches(parts["mark"], r"\."), np.isnan(third)

    def year(text: pa.Array, number: Floats, long: Mask) -> Floats:
        short = np.where(number <= _LAST_SHORT_YEAR, 2000, 1900) + number
        return np.where(long, number, np.where(matches(text, r"\d\d"), short, np.nan))

    year_first = long_first | _short_years_lead(first[~long_first], third[~long_first])
    year_last = year(texts[2], third, long_third)
    month_second = np.fmax(second, named_second)
    spellings = [
        _days(
            np.where(year_first, year(texts[0], first, long_first), np.nan),
            month_second,
            np.where(two_parts & long_first & ~dotted & ~matches(texts[1], r"\d"), 1, third),
        ),
        _days(year_last, named_second, first),
        _days(year_last, named_first, second),
        _days(
            np.where(two_parts & ~dotted, year(texts[1], second, long_second), np.nan),
            np.where(long_second, np.fmax(first, named_first), _dashed(parts, named_first)),
            np.ones(len(first)),
        ),
    ]
    certain = np.fmax.reduce(spellings)
    version = dotted & ~long_third & ~(matches(texts[0], r"\d\d") & matches(texts[1], r"\d\d"))
    year_last = np.where(version | ~np.isnat(certain), np.nan, year_last)
    return (
        np.fmax(certain, _days(year_last, second, first)),
        np.fmax(certain, _days(year_last, first, second)),
    )


def _dashed(parts: dict[str, pa.Array], month: Floats) -> Floats:
    """Jan-24 is a spreadsheet's month, whereas Jan 24 is a day of no year."""
    return np.where(matches(parts["mark"], "-"), month, np.nan)


def _short_years_lead(first: Floats, third: Floats) -> bool:
    """Whether the likes of 24-01-31 start with the year: their ends run through a month."""
    first, third = (np.unique(part[~np.isnan(part)]) for part in (first, third))
    if not len(first) or not len(third) or third[0] < 1 or third[-1] > 31:
        return False
    return bool(first[-1] > 31 or (first[0] > 12 and third[-1] >= 28 and len(third) > len(first)))


def _days(year: Floats, month: Floats, day: Floats) -> Moments:
    real = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(real, (year - 1970) * 12 + month - 1, 0).astype(np.int64).astype("M8[M]")
    days = months.astype("M8[D]") + np.where(real, day - 1, 0).astype(np.int64).astype("m8[D]")
    return np.where(real & (days.astype("M8[M]") == months), days.astype("M8[us]"), _NEVER)


def _clock(parts: dict[str, pa.Array]) -> tuple[NDArray[np.timedelta64], bool]:
    """The time of day; in UTC if the zones differ, which the second result says."""
    hour, minute, seconds, zone, zone_minutes = (
        np.nan_to_num(_number(parts[name]))
        for name in ("hour", "minute", "seconds", "zone", "zone_minutes")
    )
    real = (hour <= 24) & (minute < 60) & (seconds < 61)
    hour = np.where(matches(parts["half"], "[ap]m"), hour % 12, hour)
    hour += 12 * matches(parts["half"], "pm")
    offset = zone * 60 + np.copysign(zone_minutes, zone)
    moved = len(np.unique(offset[mask(parts["first"].is_valid())])) > 1
    micros = np.rint(((hour * 60 + minute - moved * offset) * 60 + seconds) * 1e6)
    return np.where(real, micros.astype(np.int64).astype("m8[us]"), np.timedelta64("NaT")), moved


def _unevenness(dates: Moments) -> float:
    """The longest step between days over the usual one. Swapping day and month tears a series."""
    steps = np.diff(np.unique(dates[~np.isnat(dates)].astype("M8[D]"))).astype(float)
    return float(steps.max() / np.median(steps)) if len(steps) else 1.0


def _number(texts: pa.Array) -> Floats:
    numeric = pc.ascii_is_decimal(pc.utf8_slice_codeunits(texts, -1))
    return floats(pc.if_else(numeric, texts, None))


def _month(texts: pa.Array) -> Floats:
    position = pc.index_in(texts, pa.array(list(_MONTHS)))
    return pa.array(list(_MONTHS.values()), pa.float64()).take(position).to_numpy(False)

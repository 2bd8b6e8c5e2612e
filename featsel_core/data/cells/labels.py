"""Labels: which spellings mean "missing", and which differ by accident."""

import re
from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from featsel_core.arrays import Mask
from featsel_core.data.cells.column import (
    GAPS,
    Distinct,
    Reading,
    is_ascii,
    mask,
    quoted,
    text_array,
)
from featsel_core.messages import listed

_GAPS = pa.array(sorted(GAPS))
_SHORT_WORDS = frozenset({"y", "n", "m", "f", "t", "no", "ok", "ja", "si", "sí", "on", "up"})


def read_labels(column: Distinct) -> Reading:
    """The column as text with gaps, each label in its commonest spelling."""
    texts, gaps = column.texts, _gaps(column)
    respelt, notices = {}, []
    if clashes := _clashes(column, gaps):
        if _case_is_meaning(clashes):
            one, other = (quoted(text) for text, _ in clashes[0].most_common(2))
            message = f"{one} and {other} look like different codes, so they are kept apart."
            notices.append(column.notice("case_kept", message))
        else:
            usual = [clash.most_common(1)[0][0] for clash in clashes]
            respelt = {old: new for clash, new in zip(clashes, usual, strict=True) for old in clash}
            changes = [
                f"{quoted(old)} as {quoted(new)}" for old, new in respelt.items() if old != new
            ]
            message = f"labels typed in more than one way are joined: {listed(changes, 3)}."
            notices.append(column.notice("case_joined", message))
            texts = pa.array([respelt.get(text, text) for text in texts.to_pylist()], texts.type)
    spelt_gaps = column.written.filter(gaps).drop_null() if gaps.any() else []
    if respelt or column.tidied:
        cells = pc.if_else(gaps, None, texts).take(column.codes)
    elif len(spelt_gaps):
        cells = pc.if_else(pc.is_in(column.cells, spelt_gaps), None, column.cells)
    else:
        cells = column.cells
    return Reading(text_array(cells), notices, lossy=cells is not column.cells)


def _gaps(column: Distinct) -> Mask:
    """The spellings of missing, but for "NA" among codes like it and "-" beside "+"."""
    gaps = mask(pc.is_in(column.texts, _GAPS))
    if not gaps.any():
        return gaps
    others = column.texts.filter(~gaps)[:300].to_pylist()
    codes = (
        not {"NO", "OK"}.issuperset(others)
        and any(len(text) == 2 for text in others)
        and all(re.fullmatch("[A-Z]{2,5}", text) for text in others)
        and "YES" not in others
    )
    meant = ["NA"] * codes + ["-", "--"] * ("+" in others)
    return gaps & ~mask(pc.is_in(column.texts, pa.array(meant, pa.string())))


def _clashes(column: Distinct, gaps: Mask) -> list[Counter[str]]:
    """For each label that is spelt in more than one way, the rows of each spelling."""
    folded = _folded(column.texts)
    if folded.equals(column.texts):
        return []
    keys = folded.dictionary_encode().indices.to_numpy()
    shared = (np.bincount(keys)[keys] > 1) & ~gaps
    if not shared.any():
        return []
    spellings = defaultdict[int, Counter[str]](Counter)
    texts = column.texts.filter(shared).to_pylist()
    for key, text, count in zip(keys[shared], texts, column.counts[shared], strict=True):
        spellings[key][text] += count
    # Sorted, so that the order of the rows does not choose between spellings that tie.
    ordered = (
        sorted(rows.items(), key=lambda row: (not row[0].istitle(), row))
        for rows in spellings.values()
    )
    return [Counter(dict(rows)) for rows in ordered if len(rows) > 1]


def _folded(texts: pa.Array) -> pa.Array:
    """Without what typists vary: letter case, full-width letters and a closing full stop."""
    if not is_ascii(texts):
        full_width = pc.match_substring_regex(texts, r"[\x{ff01}-\x{ff5e}]")
        texts = pc.if_else(full_width, pc.utf8_normalize(texts, "NFKC"), texts)
    return pc.utf8_lower(pc.ascii_rtrim(texts, "."))


def _case_is_meaning(clashes: list[Counter[str]]) -> bool:
    """Whether codes such as AA and Aa, or x7Q and X7q, are both in earnest use."""
    for clash in clashes:
        (label, most), (_, next_most) = clash.most_common(2)
        irregular = sum(text not in (text.lower(), text.upper(), text.title()) for text in clash)
        short = len(label) <= 2 and label.lower() not in _SHORT_WORDS
        one_token = " " not in label
        code = short or (one_token and (irregular > 1 or bool(re.search(r"\d", label))))
        if code and next_most * 10 > most:
            return True
    return False

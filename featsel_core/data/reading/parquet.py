"""Parquet files, which bring their own names and types."""

from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from featsel_core.data import limits
from featsel_core.data.cells.column import Habits
from featsel_core.data.reading.assemble import typed_table
from featsel_core.data.reading.table import Assumed, Table
from featsel_core.data.series import unique_names
from featsel_core.messages import DataError, Notice, listed


def recognises(content: bytes) -> bool:
    return content.startswith(b"PAR1") and b"\0" in content[-8:]


def read(content: bytes, given: Assumed) -> Table:
    try:
        stored, notices = _stored(content)
        columns = dict(zip(unique_names(stored.column_names), stored.columns, strict=True))
        texts = {name: _text(cells) for name, cells in columns.items() if _is_text(cells.type)}
        values = {name: None if name in texts else _values(columns[name]) for name in columns}
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError("This Parquet file is damaged or cut short. Save it again.") from error
    if not stored.num_rows or not columns:
        raise DataError("This Parquet file has no rows of plain values. Save it with its rows.")
    table = typed_table(values, texts, Habits(given.decimal, given.day_first), Assumed())
    assumed = replace(table.assumed, decimal=table.assumed.decimal if texts else None)
    return replace(table, notices=notices + table.notices, assumed=assumed)


def _stored(content: bytes) -> tuple[pa.Table, list[Notice]]:
    """The columns that hold one value a cell, read only once their size is known to be allowed."""
    import pyarrow.parquet as pq

    about = pq.read_metadata(pa.BufferReader(content))
    limits.check_shape(about.num_rows, about.num_columns)
    groups = map(about.row_group, range(about.num_row_groups))
    limits.UNPACKED_MB.check(sum(group.total_byte_size for group in groups) / limits.MEGABYTE)

    schema = about.schema.to_arrow_schema()
    fields = [field for field in schema if not field.name.startswith("__index_level_")]
    flat = [field.name for field in fields if _is_flat(field.type)]
    notices = []
    if others := tuple(field.name for field in fields if not _is_flat(field.type)):
        message = f"Left out for holding lists, records or raw bytes: {listed(others)}."
        notices.append(Notice("nested", others, message))
    # As dictionaries, since one long text used by every row is stored only once.
    texts = [field.name for field in fields if _is_text(field.type)]
    file = pq.ParquetFile(pa.BufferReader(content), metadata=about, read_dictionary=texts)
    stored = file.read(columns=list(dict.fromkeys(flat)), use_threads=False)
    stored.validate(full=True)
    chunks = (chunk for cells in stored.columns if _is_text(cells.type) for chunk in cells.chunks)
    limits.UNPACKED_MB.check(sum(map(_text_bytes, chunks)) / limits.MEGABYTE)
    return stored, notices


def _is_flat(kind: pa.DataType) -> bool:
    kinds = pa.types
    simple = kinds.is_primitive(kind) or kinds.is_decimal(kind) or kinds.is_null(kind)
    return simple or _is_text(kind) or (kinds.is_dictionary(kind) and _is_flat(kind.value_type))


def _is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _text_bytes(chunk: pa.DictionaryArray) -> int:
    lengths = pc.binary_length(chunk.dictionary.cast(pa.large_string()))
    return pc.sum(lengths.take(chunk.indices)).as_py() or 0


def _text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return cells.cast(pa.large_string())


def _values(cells: pa.ChunkedArray) -> Any:
    """In the types that the other formats give."""
    kind, kinds = cells.type, pa.types
    if kinds.is_date(kind):
        cells = cells.cast(pa.timestamp("us"))
    elif kinds.is_timestamp(kind) and kind.tz:
        cells = pc.local_timestamp(cells)
    elif kinds.is_time(kind) or (kinds.is_boolean(kind) and cells.null_count):
        cells = cells.cast(pa.string())
    elif kinds.is_decimal(kind) or kinds.is_null(kind) or kinds.is_floating(kind):
        cells = cells.cast(pa.float64())
    return cells.to_pandas()

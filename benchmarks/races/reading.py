"""Reading an uploaded CSV, typing included, against pandas on the same bytes."""

import io
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import featsel_core as fs
from benchmarks.race import Race
from benchmarks.tables import table

KINDS = {
    "full-precision numbers": lambda rows: table(rows, 20),
    "short numbers and labels": lambda rows: table(rows, 20, categories=0.3).round(2),
}


def csv_bytes(kind: str, megabytes: int) -> bytes:
    """A clean file of about this size."""

    def written(rows: int) -> bytes:
        file, options = io.BytesIO(), pa.csv.WriteOptions(quoting_style="none")
        pa.csv.write_csv(pa.Table.from_pandas(KINDS[kind](rows)), file, options)
        return file.getvalue()

    return written(1000 * megabytes * 10**6 // len(written(1000)))


def agree(ours: pd.DataFrame, peer: pd.DataFrame) -> bool:
    numbers = peer.select_dtypes("number").columns
    same_text = ours.drop(columns=numbers).equals(peer.drop(columns=numbers))
    return same_text and np.allclose(ours[numbers], peer[numbers], rtol=1e-12)


RACES = [
    Race(
        f"Read {megabytes} MB of CSV, {kind}",
        "pandas.read_csv",
        1,
        partial(csv_bytes, kind, megabytes),
        lambda content: fs.read_table(content).frame,
        lambda content: pd.read_csv(io.BytesIO(content)),
        agree,
    )
    for kind in KINDS
    for megabytes in (10, 100)
]

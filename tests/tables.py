"""Where the tests' tables come from."""

from pathlib import Path

import pandas as pd
import pytest

REAL_FILES = Path(__file__).parents[2] / "shared" / "data"


def real_file(name):
    """The path of a real public file; they are kept outside the project, so a test may skip."""
    if not REAL_FILES.is_dir():
        pytest.skip("needs the real files in ../shared/data")
    return REAL_FILES / name


def reference(name):
    return pd.read_csv(Path(__file__).with_name("reference") / name)

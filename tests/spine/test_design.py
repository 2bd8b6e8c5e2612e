import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from featsel_core.data.design import MOST_LEVELS, design_matrix


def test_terms_are_standardised_and_constants_are_exact_zeros():
    rng, rows = np.random.default_rng(0), 3000
    frame = pd.DataFrame(rng.normal(size=(rows, 5)), columns=["far", "gappy", "flat", "void", "y"])
    frame["far"] += 1e8
    frame["gappy"] = frame["gappy"].mask(rng.random(rows) < 0.3)
    frame["levels"] = [f"level {k}" for k in rng.integers(MOST_LEVELS + 20, size=rows)]
    data = fs.Dataset(frame, "y")
    x = data.x.copy(order="F")
    x[:, data.positions(["flat", "void"])] = [0.1, np.nan]
    design, terms = design_matrix(data.changed(x=x))
    constant = np.isin(design.owner, data.positions(["flat", "void"]))
    assert not terms[:, constant].any()
    assert terms.mean(axis=0) == pytest.approx(0, abs=1e-7)
    assert terms[:, ~constant].std(axis=0) == pytest.approx(1, rel=1e-9)
    assert "levels = (rare levels)" in design.terms

"""Small tables for the Dataset's tests."""

import numpy as np
import pandas as pd

import featsel_core as fs


def plain(rows=200, classes=False, seed=0, **more):
    """Three normal columns, of which `a` and `b` explain about half of `y`."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.standard_normal((rows, 3)), columns=list("abc"))
    y = frame["a"] + 0.5 * frame["b"] + rng.standard_normal(rows)
    return frame.assign(y=np.where(y > 0, "yes", "no") if classes else y).assign(**more)


def quiet(frame, target="y", **options):
    return fs.Dataset(frame, target, warn=False, **options)


def notice(data, kind):
    (found,) = [one for one in data.notices if one.kind == kind]
    return found


def kinds(data):
    return {one.kind for one in data.notices}


def remedied(data, kind, which=0):
    """The Dataset after one of a notice's remedies."""
    options = notice(data, kind).remedies[which].applied_to(data.options)
    return quiet(data.frame, data.target, **options)


def column(data, name):
    return data.x[:, data.names.index(name)]

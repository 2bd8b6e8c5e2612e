"""P-values are exact in the far tail, true on pure noise, and honest about dependent rows."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

import featsel_core as fs
from featsel_core.filters import mic
from featsel_core.filters.measures.p_values import log_chi_square, log_f_test, simulated_log_p

TESTS = [fs.Correlation(), fs.Correlation(kind="spearman"), fs.ChiSquare(), fs.MIC(p_values=True)]


@pytest.fixture(autouse=True)
def few_shuffles(monkeypatch):
    monkeypatch.setattr(mic, "SHUFFLES", (100, 300))


def log_tail(distribution, start):
    """By integrating the density relative to its value at `start`."""
    top = distribution.logpdf(start)
    area = integrate.quad(lambda x: np.exp(distribution.logpdf(start + x) - top), 0, np.inf)[0]
    return top + np.log(area)


@pytest.mark.parametrize(("statistic", "df"), [(3, 2), (1400, 1), (1e5, 7), (5000, 900)])
def test_the_chi_square_tail(statistic, df):
    assert log_chi_square(statistic, df) == pytest.approx(log_tail(stats.chi2(df), statistic))


@pytest.mark.parametrize(("f", "df", "rest"), [(2, 3, 40), (2000, 1, 9000), (9, 400, 10**6)])
def test_the_f_tail(f, df, rest):
    explained = f * df / (f * df + rest)
    assert log_f_test(explained, df, rest) == pytest.approx(log_tail(stats.f(df, rest), f))


@pytest.mark.parametrize("null", [stats.norm(9), stats.gumbel_r(9), stats.chi2(1)])
def test_a_simulated_tail_is_safe_and_still_small(null):
    rng, true = np.random.default_rng(0), np.array([0.05, 1e-3, 2.5e-5])
    draws = [null.rvs(500, random_state=rng) for _ in range(100)]
    log_p = np.array([simulated_log_p(null.isf(true), draw) for draw in draws])
    median = np.exp(np.median(log_p, axis=0))
    assert np.all(median > 0.9 * true)
    assert np.all(median < [0.06, 5e-3, 3e-3])
    assert np.exp(special.logsumexp(log_p[:, 0])) / 100 == pytest.approx(0.05, abs=0.01)


def noise(rows, each, rng):
    """Plain, skewed and gappy numbers, numbers with one gap, rare flags and categories."""
    x = rng.normal(size=(6, each, rows))
    x[1] = np.exp(x[1] / 2)
    x[2][rng.random((each, rows)) < 0.3] = np.nan
    x[3, np.arange(each), rng.integers(rows, size=each)] = np.nan
    x[4], x[5] = x[4] > 1.3, rng.integers(25, size=(each, rows))
    frame = pd.DataFrame(x.reshape(-1, rows).T).add_prefix("x")
    return frame, list(frame.columns[-each:])


@pytest.mark.parametrize("method", TESTS, ids=repr)
@pytest.mark.parametrize("target", ["skewed", "two classes", "a rare class"])
def test_on_pure_noise_p_values_are_uniform_or_safer(method, target):
    rng = np.random.default_rng(1)
    frame, categories = noise(150, 200, rng)
    y = {
        "skewed": rng.lognormal(0, 0.5, 150),
        "two classes": rng.integers(2, size=150),
        "a rare class": rng.choice(3, 150, p=[0.6, 0.35, 0.05]),
    }[target]
    result = method.run(fs.Dataset(frame.assign(y=y), "y", categorical=categories))
    p = result.table["p"]
    assert 0.02 < (p <= 0.05).mean() < 0.07
    assert (p <= 0.005).mean() < 0.012
    assert len(result.selected) <= 1


@pytest.mark.parametrize("method", TESTS, ids=repr)
def test_real_columns_survive_the_false_discovery_rate_among_two_thousand(method):
    rng = np.random.default_rng(0)
    frame, y = pd.DataFrame(rng.normal(size=(62, 2000))).add_prefix("x"), np.arange(62) % 2
    frame[["x1", "x2"]] += 3.5 * y[:, None]
    selected = method.run(fs.Dataset(frame.assign(y=y), "y")).selected
    assert set(selected[:2]) == {"x1", "x2"}
    assert len(selected) <= 3


@pytest.mark.parametrize("method", TESTS, ids=repr)
@pytest.mark.parametrize("plan", ["groups", "time"])
def test_they_are_withheld_under_a_group_or_time_plan(method, plan, iris):
    frame = iris.frame.assign(key=np.arange(150) % 30)
    result = method.run(fs.Dataset(frame, "species", **{plan: "key"}))
    assert not {"p", "noise_floor"} & set(result.table)
    assert [notice.kind for notice in result.notices] == ["p_values_withheld"]


@pytest.mark.parametrize("method", TESTS, ids=repr)
def test_copied_rows_are_no_new_evidence(method):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 6)), columns=list("abcdey"))
    once = method.run(fs.Dataset(frame, "y"))
    copied = method.run(fs.Dataset(pd.concat([frame] * 5, ignore_index=True), "y"))
    assert copied.table["p"].tolist() == pytest.approx(once.table["p"].tolist())
    assert [notice.kind for notice in copied.notices] == ["copies_counted_once"]

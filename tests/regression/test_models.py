"""Each model against an independent reference."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline
from sklearn import decomposition, linear_model, pipeline, tree

import featsel_core as fs
from featsel_core import regression as lab
from featsel_core.regression.kinds.local import MOST_ROWS
from featsel_core.regression.profile import local_line, profile
from tests.regression.tables import dataset, planted, standardised
from tests.tables import reference


def weights(model):
    return model.table["standardised"].iloc[1:]


@pytest.mark.parametrize(("rows", "columns"), [(80, 6), (25, 90)])
def test_ridge_agrees_with_scikit_learn(rows, columns):
    data = dataset(planted(rows, columns, lambda x: 9 + x[:, 0]) * 3 + 5)
    peer = linear_model.Ridge(7.0).fit(standardised(data), data.y)
    model = lab.Ridge(penalty=7.0).fit(data)
    assert_allclose(weights(model), peer.coef_, atol=1e-9)
    assert_allclose(model.predict(data.frame), peer.predict(standardised(data)))


def test_ridge_on_polynomial_terms_runs_from_least_squares_to_the_mean():
    data = lab.KnownCurve().dataset()
    free, stiff = (lab.Ridge(degree=4, penalty=penalty).fit(data) for penalty in (0.0, 1e12))
    assert_allclose(free.coefficients, lab.LeastSquares(degree=4).fit(data).coefficients)
    assert_allclose(stiff.predict(data.frame), data.y.mean())


def test_lasso_on_boston(boston):
    expected = {"crim": -0.11517, "chas": 0.39708, "rm": 2.97444, "dis": -0.17042}
    expected |= {"ptratio": -1.59852, "black": 0.54327, "lstat": -3.66593}
    found = weights(lab.Lasso(penalty=0.5).fit(boston))
    assert found[found != 0].to_dict() == pytest.approx(expected, abs=1e-5)


def test_least_angle_enters_in_the_published_order(diabetes):
    trace = lab.LeastAngle().fit(diabetes).details
    assert trace.entered == ["bmi", "s5", "bp", "s3", "sex", "s6", "s1", "s4", "s2", "age"]
    assert_allclose(trace.weights[-1], weights(lab.LeastSquares().fit(diabetes)))


@pytest.mark.parametrize(("rows", "columns"), [(200, 12), (30, 100)])
def test_least_angle_keeps_its_active_terms_level(rows, columns):
    frame = planted(rows, columns, lambda x: x[:, :4].sum(axis=1))
    data = dataset(frame.assign(copy=frame.x000 * 2, sum=frame.x001 + frame.x002))
    z, path = standardised(data), lab.LeastAngle().fit(data).details.weights
    assert len(path) == min(columns, rows - 1) + 1
    for step, coefficients in enumerate(path[1:-1], 1):
        pull = np.abs((data.y - z @ coefficients) @ z)
        assert np.count_nonzero(coefficients) == step
        assert_allclose(pull[coefficients != 0], pull.max(), rtol=1e-6)


def test_stagewise_nears_the_lasso_as_its_step_shrinks(diabetes):
    lasso = linear_model.Lasso(5.0, tol=1e-10).fit(standardised(diabetes), diabetes.y).coef_

    def distance(step):
        steps = round(np.abs(lasso).sum() / (step * diabetes.y.std()))
        return np.abs(weights(lab.Stagewise(step=step, steps=steps).fit(diabetes)) - lasso).max()

    assert distance(0.001) < 0.2 < distance(0.05)


@pytest.mark.parametrize(("rows", "columns"), [(80, 6), (25, 90)])
def test_principal_components_agree_with_scikit_learn(rows, columns):
    data = dataset(planted(rows, columns, lambda x: x[:, 0]))
    steps = decomposition.PCA(3, svd_solver="full"), linear_model.LinearRegression()
    peer = pipeline.make_pipeline(*steps).fit(standardised(data), data.y)
    ours = lab.PrincipalComponents(components=3).fit(data).predict(data.frame)
    assert_allclose(ours, peer.predict(standardised(data)), atol=1e-9)


def test_subset_finds_the_textbook_columns():
    data = dataset(reference("hitters.csv"), "Salary")
    model = lab.Subset(search="best", criterion="bic").fit(data)
    assert set(model.columns) == {"AtBat", "Hits", "Walks", "CRBI", "Division", "PutOuts"}


def test_tree_and_its_curve_agree_with_scikit_learn():
    data = dataset(planted(300, 1, lambda x: np.sin(3 * x[:, 0]), noise=0.3))
    model = lab.RegressionTree().fit(data)

    def peer(depth, rows):
        grown = tree.DecisionTreeRegressor(max_depth=depth, min_samples_leaf=3)
        return grown.fit(data.x[rows], data.y[rows])

    train, test = data.plan.splits[0]
    errors = [
        np.mean((peer(d, train).predict(data.x[test]) - data.y[test]) ** 2) for d in range(1, 11)
    ]
    assert_allclose(model.curve.by_fold[:, 0], errors)
    assert_allclose(
        model.predict(data.frame), peer(model.settings["depth"], slice(None)).predict(data.x)
    )


def test_splines_span_the_natural_cubic_splines():
    data = lab.KnownCurve(rows=100).dataset()
    x, model = data.x[:, 0], lab.Splines(knots=5).fit(data)
    knots = np.quantile(x, np.linspace(0.05, 0.95, 5), method="inverted_cdf")
    natural, inside = CubicSpline(knots, np.eye(5), bc_type="natural"), x.clip(*knots[[0, -1]])
    basis = natural(inside) + natural(inside, 1) * (x - inside)[:, None]
    assert_allclose(model.predict(data.frame), basis @ np.linalg.lstsq(basis, data.y)[0])


@pytest.mark.parametrize(
    "kind", [lab.Polynomial, lab.Splines, lab.GaussianBumps, lab.LocallyWeighted]
)
def test_curved_models_recover_a_known_curve(kind):
    curve = lab.KnownCurve(rows=400, noise=0.4)
    data = curve.dataset()
    misses = kind().fit(data).predict(data.frame) - curve.truth(data.x[:, 0])
    assert np.sqrt(np.mean(misses**2)) < 0.2  # a line misses by 1.3


def test_training_error_falls_with_degree_and_held_out_error_turns():
    model = lab.Polynomial().fit(lab.KnownCurve(shape="bend", rows=30).dataset())
    assert model.settings["degree"] == 2
    assert np.all(np.diff(model.details.mean) < 0)
    assert model.curve.mean[1] < min(model.curve.mean[0], model.curve.mean[-1]) / 2


@pytest.mark.parametrize("plan", [{}, {"time": "t"}, {"groups": "t"}])
@pytest.mark.parametrize("kind", [lab.Polynomial, lab.Splines, lab.GaussianBumps])
def test_a_curved_models_errors_are_those_of_refitting_in_the_fold(kind, plan):
    frame = planted(240, 2, lambda x: np.sin(2 * x[:, 0]))
    data = dataset(frame.assign(t=np.arange(240) // 8) if plan else frame, **plan)
    curve, (train, test) = kind().fit(data).curve, data.plan.splits[3]
    fixed = kind().turned(int(curve.settings[3]))
    terms = fixed.fit(data.take(train) if plan else data).rule.terms(data.x)
    peer = linear_model.LinearRegression().fit(terms[train], data.y[train])
    error = np.mean((peer.predict(terms[test]) - data.y[test]) ** 2)
    assert curve.by_fold[3, 3] == pytest.approx(error)


@pytest.mark.parametrize(("rows", "columns"), [(80, 6), (25, 90)])
def test_a_walks_errors_are_those_of_scikit_learn_in_the_fold(rows, columns):
    data = dataset(planted(rows, columns, lambda x: x[:, :3].sum(axis=1)))
    z, (train, test) = standardised(data), data.plan.splits[1]
    peer = linear_model.Lars(n_nonzero_coefs=4).fit(z[train], data.y[train])
    error = np.mean((peer.predict(z[test]) - data.y[test]) ** 2)
    assert lab.LeastAngle().fit(data).curve.by_fold[4, 1] == pytest.approx(error)


@pytest.mark.parametrize("scaling", [True, False])
def test_gradient_descent_takes_the_textbook_steps(scaling):
    data = dataset(planted(50, 2, lambda x: x[:, 0]) + 2)
    terms = np.column_stack([np.ones(50), standardised(data) if scaling else data.x])
    b = np.array([data.y.mean() if scaling else 0.0, 0, 0])
    for _ in range(7):
        b -= 0.05 * terms.T @ (terms @ b - data.y) / 50
    model = lab.GradientDescent(step=0.05, iterations=7, scaling=scaling).fit(data)
    assert_allclose(model.predict(data.frame), terms @ b)
    assert model.details.costs[-1] == pytest.approx(np.mean((terms @ b - data.y) ** 2) / 2)
    assert_allclose(model.details.best, np.linalg.lstsq(terms, data.y)[0])


def test_gradient_descent_arrives_crawls_or_diverges(boston):
    walked = lab.GradientDescent(iterations=5000).fit(boston)
    assert_allclose(walked.coefficients, lab.LeastSquares().fit(boston).coefficients, rtol=1e-6)
    assert "narrow valley" in lab.GradientDescent(scaling=False).fit(boston).notices[0].message
    edge = walked.details.largest_step
    under, over = (lab.GradientDescent(step=edge * share).fit(boston) for share in (0.97, 1.03))
    assert not under.notices
    assert over.notices[0].kind == "diverged"
    assert over.details.costs[-1] > 1000 * over.details.costs[0]
    assert np.isfinite(over.predict(boston.frame)).all()


def weighted_line(z, y, point, k):
    root = np.exp(-np.sum((z - point) ** 2, axis=1) / (4 * k**2))
    terms = np.column_stack([np.ones(len(z)), z - point])
    return np.linalg.lstsq(terms * root[:, None], y * root)[0]


@pytest.mark.parametrize("scaling", [True, False])
def test_local_regression_equals_a_loop_over_points(scaling):
    data = dataset(planted(200, 2, lambda x: np.sin(2 * x[:, 0]) + x[:, 1], 0.2) * [2, 0.5, 1] + 10)
    z = standardised(data) if scaling else data.x
    model = lab.LocallyWeighted(k=0.8, scaling=scaling).fit(data)
    loop = [weighted_line(z, data.y, point, 0.8)[0] for point in z]
    assert_allclose(model.predict(data.frame), loop, atol=1e-6)

    curve, (train, test) = lab.LocallyWeighted(scaling=scaling).fit(data).curve, data.plan.splits[2]
    held_out = [
        weighted_line(z[train], data.y[train], point, curve.settings[4])[0] for point in z[test]
    ]
    assert curve.by_fold[4, 2] == pytest.approx(np.mean((held_out - data.y[test]) ** 2))


def test_local_regression_runs_from_the_nearest_row_to_the_straight_line():
    data, new = lab.KnownCurve().dataset(), lab.KnownCurve(seed=2).frame()
    predicted = {
        k: lab.LocallyWeighted(k=k).fit(data).predict(new) for k in 10.0 ** np.arange(-9, 6)
    }
    nearest = np.abs(new[["x"]].to_numpy() - data.x.T).argmin(axis=1)
    assert_allclose(predicted[1e-9], data.y[nearest], atol=1e-5)
    assert_allclose(predicted[1e5], lab.LeastSquares().fit(data).predict(new), rtol=1e-6)
    assert max(np.abs(values - new.y).max() for values in predicted.values()) < np.ptp(data.y)


def test_the_weights_around_a_point_are_the_kernels():
    data, rows = lab.KnownCurve().dataset(), np.arange(60)
    model = lab.LocallyWeighted(k=0.5, scaling=False).fit(data)
    local = local_line(model, data, "x", rows, 4.0)
    kernel = np.exp(-((data.x[:, 0] - 4) ** 2) / 0.5)
    assert_allclose(local.weights, kernel / kernel.max())
    assert_allclose([local.height, local.slope], weighted_line(data.x, data.y, 4.0, 0.5), rtol=1e-6)
    assert_allclose(profile(model, data, "x", rows).y, data.y)


def test_local_regression_states_its_limits():
    long = lab.KnownCurve(rows=MOST_ROWS + 500).dataset()
    sampled = lab.LocallyWeighted(k=0.2).fit(long)
    assert (len(sampled.rule.y), sampled.notices[0].kind) == (MOST_ROWS, "sampled")
    assert len(lab.LocallyWeighted(k=0.2, all_rows=True).fit(long).rule.y) == MOST_ROWS + 500
    with pytest.raises(fs.DataError, match="at most 40 terms"):
        lab.LocallyWeighted().fit(dataset(planted(50, 41, lambda x: x[:, 0])))


def test_a_long_table_is_tuned_on_a_sample_and_fitted_whole():
    data = lab.KnownCurve(shape="bend", rows=21_000).dataset()
    model = lab.Polynomial().fit(data)
    assert "sampled" in [notice.kind for notice in model.notices]
    assert_allclose(model.coefficients, lab.LeastSquares(degree=2).fit(data).coefficients)
    assert "sampled" not in [n.kind for n in lab.Polynomial(all_rows=True).fit(data).notices]


def test_a_local_line_that_is_well_determined_is_followed_however_far():
    data = dataset(planted(200, 1, lambda x: 3 * x[:, 0], 0.1))
    points = np.array([[4.0], [9.0], [40.0]])
    model = lab.LocallyWeighted(k=10.0, scaling=False).fit(data)
    loop = [weighted_line(data.x, data.y, point, 10.0)[0] for point in points]
    assert_allclose(model.rule.predict(points), loop)

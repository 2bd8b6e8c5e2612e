import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import featsel_core as fs
from featsel_core.data.samples import SAMPLES

pytestmark = pytest.mark.filterwarnings("ignore:No features were selected")


@pytest.fixture(scope="module")
def subscribers():
    frame = SAMPLES["subscribers"].frame()
    return frame.drop(columns="Left"), frame["Left"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "top"), [("Lasso", None), ("Correlation", 2), ("Variance", None), ("RFE", 1)]
)
def test_it_passes_scikit_learns_checks(name, top):
    selector = fs.Selector(fs.METHODS[name](), top=top)
    estimator_checks.check_estimator(selector)
    for check in (
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_global_output_transform_pandas,
    ):
        check("Selector", selector)


@pytest.mark.parametrize("name", fs.METHODS)
def test_any_method_selects_as_it_does_on_a_dataset(name):
    frame, method = SAMPLES["iris"].frame(), fs.METHODS[name]()
    step = fs.Selector(method, top=2).fit(frame.drop(columns="species"), frame["species"])
    expected = method.run(fs.Dataset(frame, "species")).keep(top=2)
    assert set(step.get_feature_names_out()) == set(expected.selected)
    copy = pickle.loads(pickle.dumps(step))
    assert copy.selection_.table.equals(expected.table)
    assert clone(step).get_params() == step.get_params()


def test_text_and_gaps_come_through_untouched(subscribers):
    X, y = subscribers
    X = X.assign(when=pd.Timestamp("2020-01-01")).set_axis(X.index[::-1])
    step = fs.Selector(fs.Lasso()).set_output(transform="pandas")
    kept = ["Contract", "Months with us", "Monthly fee", "Support calls", "Survey score"]
    pd.testing.assert_frame_equal(step.fit_transform(X, y), X[kept])
    assert list(X.columns[step.get_support()]) == kept
    numbers = fs.Selector(fs.Lasso(), top=2, exclude=["Contract"]).fit_transform(X, y)
    assert numbers.dtype.kind in "if"


def test_arrays_sparse_matrices_and_odd_names_agree():
    X, y = load_diabetes(return_X_y=True)
    odd = pd.DataFrame(X, columns=["y", *"abcdefgh", "y_"])
    for table in (X, X.astype(object), X.tolist(), sparse.csr_array(X), pd.DataFrame(X), odd):
        assert list(fs.Selector(fs.Lasso(), top=2).fit(table, y).get_support(True)) == [2, 8]


def test_a_grid_search_reaches_the_methods_parameters():
    X, y = load_diabetes(return_X_y=True)
    method = fs.Lasso()
    pipeline = make_pipeline(fs.Selector(method), LinearRegression())
    grid = {"selector__method__penalty": np.array([35.0, 2.0])}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, y)
    assert search.best_estimator_[0].selection_.method == fs.Lasso(penalty=2.0)
    assert pipeline[0].method is method
    pipeline.set_params(selector__method__l1_ratio=0.2, selector__method=fs.ElasticNet())
    assert pipeline.get_params()["selector__method__l1_ratio"] == 0.2
    with pytest.raises(ValueError, match="no parameter alpha"):
        pipeline.set_params(selector__method__alpha=1)


def test_groups_keep_a_subjects_rows_from_vouching_for_each_other():
    rng = np.random.default_rng(0)
    subject = np.repeat(np.arange(30), 15)
    traits = rng.normal(size=(30, 13))[subject] + 0.05 * rng.normal(size=(450, 13))
    X, y = pd.DataFrame(traits[:, 1:]).add_prefix("x"), traits[:, 0]
    step = fs.Selector(fs.Lasso())
    assert step.fit(X, y).get_support().sum() > 5
    assert not step.fit(X, y, groups=subject).get_support().any()
    by_name = fs.Selector(fs.Lasso(), groups="who").fit(X.assign(who=subject), y)
    assert by_name.selection_.table.equals(step.selection_.table)
    with sklearn.config_context(enable_metadata_routing=True):
        step = fs.Selector(fs.Lasso(), at_least=1).set_fit_request(groups=True)
        pipeline, params = make_pipeline(step, LinearRegression()), {"groups": subject}
        run = cross_validate(pipeline, X, y, cv=GroupKFold(2), params=params, return_estimator=True)
    assert [fitted[0].get_support().sum() for fitted in run["estimator"]] == [1, 1]


def test_the_task_can_be_given():
    X, y = load_iris(return_X_y=True)
    for task, measure in (("regression", "Mean squared error"), ("classification", "Log loss")):
        pipeline = make_pipeline(
            fs.Selector(fs.Lasso(), task=task), LogisticRegression(max_iter=1000)
        )
        assert pipeline.fit(X, y).score(X, y) > 0.9
        assert pipeline[0].selection_.details.curve.measure == measure


def test_variance_needs_no_target():
    X, _ = load_iris(return_X_y=True)
    assert list(fs.Selector(fs.Variance(), threshold=3).fit(X).get_support(True)) == [2]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (fs.Selector(fs.Lasso), "such as fs.Lasso"),
        (fs.Selector(fs.Lasso(), top=2, share=0.5), "exactly one"),
        (fs.Selector(fs.Lasso(), fdr=0.05), "no p-values"),
    ],
)
def test_refusals(step, message, subscribers):
    with pytest.raises(fs.DataError, match=message):
        step.fit(*subscribers)

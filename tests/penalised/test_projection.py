import numpy as np
import pandas as pd
import pytest
from sklearn import decomposition
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import scale

import featsel_core as fs
from featsel_core.data.samples import SAMPLES
from featsel_core.models.projections.lda import LDA
from featsel_core.models.projections.pca import PCA

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def wide(seed=0, shift=0.0):
    rng = np.random.default_rng(seed)
    x, y = rng.standard_normal((60, 1500)), np.arange(60) % 2
    x[:, :100] += shift * y[:, None]
    return fs.Dataset(pd.DataFrame(x).add_prefix("x").assign(y=y), "y")


def test_iris_shares():
    data = SAMPLES["iris"].dataset()
    expected = [0.729624, 0.228508, 0.036689, 0.005179]
    assert list(PCA().fit(data).shares) == pytest.approx(expected, abs=5e-7)
    assert list(LDA().fit(data).shares) == pytest.approx([0.991213, 0.008787], abs=5e-7)


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("make", [SAMPLES["diabetes"].dataset, wide])
def test_pca_matches_scikit_learn(make, standardise):
    data = make()
    found, x = PCA(standardise=standardise).fit(data), scale(data.x, with_std=standardise)
    peer = decomposition.PCA(5, svd_solver="full").fit(x)
    assert list(found.shares[:5]) == pytest.approx(peer.explained_variance_ratio_)
    assert np.abs(found.scores.to_numpy()[:, :5]) == pytest.approx(np.abs(peer.transform(x)))
    correlation = np.corrcoef(data.x[:, 3], found.scores["PC2"])[0, 1]
    assert found.loadings.loc[data.names[3], "PC2"] == pytest.approx(correlation)


def test_each_column_counts_equally_whatever_its_levels_and_gaps():
    data = SAMPLES["subscribers"].dataset()
    blocks = []
    for feature, column in zip(data.schema, data.x.T, strict=True):
        gaps = np.isnan(column)
        if feature.levels:
            marks = pd.get_dummies(column).to_numpy(float)
            blocks.append(marks / np.sqrt(marks.var(axis=0).sum()))
        else:
            blocks += [np.nan_to_num(scale(column)), scale(1.0 * gaps) * np.sqrt(gaps.mean())]
    x = np.column_stack(blocks)
    assert x.var(axis=0).sum() == pytest.approx(len(data.names))
    found, peer = PCA().fit(data), decomposition.PCA(5).fit(x)
    assert list(found.shares[:5]) == pytest.approx(peer.explained_variance_ratio_)
    assert np.abs(found.scores["PC1"]).to_numpy() == pytest.approx(np.abs(peer.transform(x)[:, 0]))


@pytest.mark.parametrize("sample", ["iris", "breast_cancer"])
def test_lda_matches_scikit_learn_on_training_and_held_out_rows(sample):
    data = SAMPLES[sample].dataset()
    found, peer = LDA().fit(data), LinearDiscriminantAnalysis().fit(data.x, data.y)
    for ours, theirs in zip(found.scores.to_numpy().T, peer.transform(data.x).T, strict=True):
        assert abs(np.corrcoef(ours, theirs)[0, 1]) == pytest.approx(1)
    assert found.training_accuracy == peer.score(data.x, data.y)
    held_out = cross_val_predict(peer, data.x, data.y, cv=data.plan.splits)
    assert found.held_out_accuracy == np.mean(held_out == data.y)
    assert found.baseline == pytest.approx(np.bincount(data.y).max() / len(data.y))


def test_on_a_wide_table_only_unseen_rows_tell_noise_from_signal():
    noise, signal = LDA().fit(wide()), LDA().fit(wide(shift=1.0))
    assert noise.training_accuracy == signal.training_accuracy == 1
    assert noise.held_out_accuracy < 0.7 < 0.9 < signal.held_out_accuracy


def test_lda_copes_with_perfect_separation_copies_and_a_class_of_one():
    frame = SAMPLES["iris"].frame()
    frame = frame.assign(copy=frame.iloc[:, 0], tell=frame["species"] == frame["species"][0])
    frame.loc[149, "species"] = "lonely"
    found = LDA().fit(fs.Dataset(frame, "species", warn=False))
    assert found.held_out_accuracy > 0.95
    assert found.by_class.loc["lonely"].tolist() == [1, 0]


def test_lda_refuses_a_numeric_target_and_names_pca():
    with pytest.raises(fs.DataError, match=r"progression is a number.*PCA"):
        LDA().fit(SAMPLES["diabetes"].dataset())


@pytest.mark.parametrize("method", [PCA(), LDA()], ids=repr)
def test_the_projected_table_and_new_rows(method):
    data = SAMPLES["subscribers"].dataset()
    found = method.fit(data)
    table, axis = found.table(data, 1), found.shares.index[0]
    assert list(table) == ["Customer ID", "Left", axis]
    assert table[axis].to_numpy() == pytest.approx(found.scores[axis])
    new = data.frame.iloc[[5, 2], ::-1]
    assert found.transform(new)[axis].to_dict() == pytest.approx(table[axis][[5, 2]].to_dict())
    assert np.isfinite(found.transform(new.assign(Region="Mars", Age=np.nan))).all(axis=None)
    with pytest.raises(fs.DataError, match="axes must be"):
        found.table(data, 99)
    with pytest.raises(fs.DataError):
        method.fit(data.changed(x=np.zeros_like(data.x)))

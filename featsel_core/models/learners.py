"""The models that a wrapper can search with, by name."""

from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import Design, design_matrix
from featsel_core.messages import DataError, listed
from featsel_core.models.linear.importance import covariance_within, linear_importance
from featsel_core.models.linear.logistic import Logistic
from featsel_core.models.linear.newton import Newton
from featsel_core.models.linear.ridge import RidgeSolver
from featsel_core.models.linear.rows import LinearFit, Rows
from featsel_core.models.linear.squares import Squares
from featsel_core.models.linear.svm import SupportVectorClassifier, SupportVectorRegressor
from featsel_core.models.scoring import Predictor
from featsel_core.models.trees.boosting import fit_boosting
from featsel_core.models.trees.forest import fit_forest

MODELS = {
    "ols": "Least squares",
    "ridge": "Ridge",
    "logistic": "Logistic regression",
    "svm": "Linear SVM",
    "forest": "Random forest",
    "xgboost": "XGBoost",
}
SQUARES, TREES = ("ols", "ridge"), ("forest", "xgboost")


Solver: TypeAlias = Squares | Newton


class Model(Predictor, Protocol):
    @property
    def importance(self) -> Floats:
        """One value a feature; higher matters more."""
        ...


@dataclass(frozen=True, eq=False)
class LinearModel:
    design: Design
    terms: Floats
    solver: Solver
    fit: LinearFit

    def predict(self, x: Floats) -> Floats:
        return self.solver.predict(self.fit, self.design.matrix(x))

    @property
    def importance(self) -> Floats:
        owner, noise = self.design.owner, self.solver.noise(self.fit)
        covariance = covariance_within(self.terms, owner)
        return linear_importance(self.fit.weights[1:], owner, covariance, noise)


def model_for(name: str | None, data: Dataset) -> str:
    """`name` if that model suits the task, and for None the plain linear model that does."""
    usual = "logistic" if data.classes else "ols"
    if name is None:
        return usual
    if name not in MODELS:
        raise DataError(f"There is no model {name!r}. The choices are {listed(list(MODELS))}.")
    if name in (SQUARES if data.classes else ("logistic",)):
        predicts, holds = ("a number", "classes") if data.classes else ("classes", "a number")
        raise DataError(
            f"{MODELS[name]} predicts {predicts}, but {data.target} holds {holds}. "
            f'Use {MODELS[usual].lower()} (model="{usual}").'
        )
    return name


def fit_model(name: str | None, data: Dataset) -> Model:
    """Fit one of MODELS. The penalty of ridge, and 1 / C of the others that have one, is 1."""
    name = model_for(name, data)
    if name == "forest":
        return fit_forest(data)
    if name == "xgboost":
        # Small trees, since deep ones overfit the few columns of a small subset.
        return fit_boosting(data, max_depth=3, rounds=40, learning_rate=0.2)
    return _fitted(name, data, *design_matrix(data), penalty=1.0)


def fit_linear(data: Dataset) -> LinearModel:
    """Ridge or logistic regression under the penalty that the rows make likeliest.

    It is sound on separable, singular and wide tables, and on noise it nears a plain guess.
    """
    design, terms = design_matrix(data)
    if not data.classes:
        return _fitted("ridge", data, design, terms, _likeliest_penalty(terms, data.y[:, None]))
    members = np.eye(len(data.classes))[data.y]
    # A logistic fit is near a ridge fit to the classes' indicators, with rows weighted by this.
    weight = members.var(axis=0).sum() / max(len(data.classes) - 1, 2)
    least = (terms.shape[1] + 1) / len(terms)  # or a wide, separable table is fitted too surely
    penalty = max(weight * _likeliest_penalty(terms, members), least)
    return _fitted("logistic", data, design, terms, penalty)


def linear_solver(
    name: str, terms: Floats, y: Floats, classes: int, penalty: float, left_out: range = range(0)
) -> Solver:
    """What fits the linear model `name` to these rows, on any subset of the terms."""
    rows = Rows(terms, np.asarray(y, dtype=float), left_out=left_out)
    if name in SQUARES:
        return Squares(terms, rows.y, penalty if name == "ridge" else 0.0, left_out=left_out)
    if classes:
        classifier = Logistic if name == "logistic" else SupportVectorClassifier
        return classifier(terms, rows.y, classes, penalty, left_out=left_out)
    mean, scale = rows.training(y).mean(), rows.training(y).std() or 1.0
    return SupportVectorRegressor(
        terms, (y - mean) / scale, 0, penalty, left_out=left_out, mean=mean, scale=scale
    )


def _fitted(name: str, data: Dataset, design: Design, terms: Floats, penalty: float) -> LinearModel:
    solver = linear_solver(name, terms, data.y, len(data.classes), penalty)
    return LinearModel(design, terms, solver, solver.fit(np.arange(terms.shape[1])))


def _likeliest_penalty(terms: Floats, responses: Floats) -> float:
    """The ridge penalty of highest marginal likelihood, which needs no folds."""
    responses = responses - responses.mean(axis=0)
    total = np.sum(responses**2)
    if not total or not terms.any():
        return 1.0
    ridge = RidgeSolver.of_rows(terms, responses)
    penalties = np.geomspace(1e-6, 1e3, 46)[:, None] * terms.shape[1]
    explained = np.sum(np.sum(ridge.pull**2, axis=1) / (ridge.squares + penalties), axis=1)
    misfit = (len(terms) - 1) * np.log(np.maximum(1 - explained / total, 1e-15))
    return float(penalties[np.argmin(misfit + np.log1p(ridge.squares / penalties).sum(axis=1)), 0])

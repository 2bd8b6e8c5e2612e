"""The regression lab: models to fit, ways to judge them, and a file to keep them in."""

from featsel_core.regression.diagnostics import inflation, influence
from featsel_core.regression.judging import judge
from featsel_core.regression.kinds.components import PrincipalComponents
from featsel_core.regression.kinds.curved import GaussianBumps, Polynomial, Splines
from featsel_core.regression.kinds.gradient_descent import GradientDescent
from featsel_core.regression.kinds.lasso import Lasso
from featsel_core.regression.kinds.least_angle import LeastAngle
from featsel_core.regression.kinds.least_squares import LeastSquares
from featsel_core.regression.kinds.local import LocallyWeighted
from featsel_core.regression.kinds.ridge import Ridge
from featsel_core.regression.kinds.stagewise import Stagewise
from featsel_core.regression.kinds.subset import Subset
from featsel_core.regression.kinds.tree import RegressionTree
from featsel_core.regression.known_curve import KnownCurve
from featsel_core.regression.learning import learning_curve
from featsel_core.regression.model import Model, load
from featsel_core.regression.registry import MODELS
from featsel_core.regression.regressor import Regressor
from featsel_core.regression.remedy import remedies, try_remedies
from featsel_core.regression.standings import leaderboard

__all__ = [
    "MODELS",
    "GaussianBumps",
    "GradientDescent",
    "KnownCurve",
    "Lasso",
    "LeastAngle",
    "LeastSquares",
    "LocallyWeighted",
    "Model",
    "Polynomial",
    "PrincipalComponents",
    "RegressionTree",
    "Regressor",
    "Ridge",
    "Splines",
    "Stagewise",
    "Subset",
    "inflation",
    "influence",
    "judge",
    "leaderboard",
    "learning_curve",
    "load",
    "remedies",
    "try_remedies",
]

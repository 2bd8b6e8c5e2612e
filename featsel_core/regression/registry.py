"""Every kind of model, in the order in which a lesson would take them."""

from featsel_core.regression.components import PrincipalComponents
from featsel_core.regression.curved import GaussianBumps, Polynomial, Splines
from featsel_core.regression.gradient_descent import GradientDescent
from featsel_core.regression.lasso import Lasso
from featsel_core.regression.least_angle import LeastAngle
from featsel_core.regression.least_squares import LeastSquares
from featsel_core.regression.local import LocallyWeighted
from featsel_core.regression.regressor import Regressor
from featsel_core.regression.ridge import Ridge
from featsel_core.regression.stagewise import Stagewise
from featsel_core.regression.subset import Subset
from featsel_core.regression.tree import RegressionTree

_KINDS: list[type[Regressor]] = [
    LeastSquares,
    Ridge,
    Lasso,
    Polynomial,
    Splines,
    GaussianBumps,
    LocallyWeighted,
    GradientDescent,
    LeastAngle,
    Stagewise,
    PrincipalComponents,
    Subset,
    RegressionTree,
]
MODELS = {kind.__name__: kind for kind in _KINDS}

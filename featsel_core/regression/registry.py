"""Every kind of model, in the order in which a lesson would take them."""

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
from featsel_core.regression.regressor import Regressor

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

"""Every selection method, a line each, in the order that the pages offer them."""

# ruff: noqa: I001, F401
from featsel_core import selection

# Filters
from featsel_core.filters.variance import Variance
from featsel_core.filters.correlation import Correlation
from featsel_core.filters.chi_square import ChiSquare
from featsel_core.filters.mutual_information import MutualInformation
from featsel_core.filters.mic import MIC
from featsel_core.filters.mrmr import MRMR
from featsel_core.filters.relieff import ReliefF

# Wrappers
from featsel_core.wrappers.rfe import RFE
from featsel_core.wrappers.stepwise import Stepwise
from featsel_core.wrappers.best_subset import BestSubset
from featsel_core.wrappers.forest_elimination import ForestElimination
from featsel_core.wrappers.boruta import Boruta

# Embedded
from featsel_core.embedded.lasso import Lasso
from featsel_core.embedded.ridge import Ridge
from featsel_core.embedded.elastic_net import ElasticNet
from featsel_core.embedded.decision_tree import DecisionTree
from featsel_core.embedded.random_forest import RandomForest
from featsel_core.embedded.xgboost import XGBoost

METHODS: dict[str, type[selection.Method]] = {
    name: member
    for name, member in globals().copy().items()
    if isinstance(member, type) and issubclass(member, selection.Method)
}

"""What the tree methods and Boruta show."""

from featsel_core.charts.boruta import shadows_chart
from featsel_core.charts.importance import measures_chart, places_chart
from featsel_core.data.dataset import Dataset
from featsel_core.embedded.decision_tree import DecisionTree
from featsel_core.embedded.random_forest import RandomForest
from featsel_core.embedded.trees import TreeMethod, ranked_by
from featsel_core.embedded.xgboost import XGBoost, with_shap
from featsel_core.selection import Selection
from featsel_core.wrappers.boruta import Boruta
from featsel_ui import controls, show
from featsel_ui.tree_drawing import show_tree
from featsel_ui.views import control, refinement, view

RANK_BY_HELP = (
    "**Permutation** is how much worse the predictions for unseen rows get when the column is "
    "shuffled. The others describe how the trees were built, and flatter columns with many values."
)
IMPURITY_LEGEND = (
    "Impurity is the column's share of what the splits do to separate the target, and Splits is "
    "how many use it."
)
BOOSTING_LEGEND = (
    "Weight counts the splits on the column, Gain is how much one helps on average and Total gain "
    "all together, Cover is how many rows one sorts, and SHAP is how far the column moves a "
    "prediction."
)

refinement("SHAP values", of=XGBoost)(with_shap)


@control(of=TreeMethod)
def rank_by(result: Selection, data: Dataset) -> Selection:
    assert isinstance(result.method, TreeMethod)
    key = f"{type(result.method).__name__}.rank_by"
    measure = controls.choice("Rank by", key, result.method.measures, help=RANK_BY_HELP)
    if measure not in result.table:
        show.aside("Ranked by permutation until the SHAP values are ready.")
        return result
    return result if measure == result.method.rank_by else ranked_by(result, data, measure)


@view("Side by side", of=(RandomForest, XGBoost), place=-1)
@view("Side by side", of=DecisionTree)
def side_by_side(result: Selection, data: Dataset) -> None:
    show.chart(measures_chart(result), alt="Each column's importance by each measure")
    legend = BOOSTING_LEGEND if isinstance(result.method, XGBoost) else IMPURITY_LEGEND
    show.aside(
        f"Permutation is the {result.details.loss.lower()}, on rows that the trees never saw. "
        + legend
    )


@view("Disagreements", of=(RandomForest, XGBoost))
def disagreements(result: Selection, data: Dataset) -> None:
    show.chart(places_chart(result), alt="Each column's place by each measure")
    show.aside(
        "Permutation is the referee, since it alone is measured on unseen rows. A measure flatters "
        "a column if it places it higher than permutation does."
    )


@view("The tree", of=DecisionTree)
def the_tree(result: Selection, data: Dataset) -> None:
    show_tree(result.details.tree, data, "tree", show.control_bar())


@view("The trees", of=XGBoost)
def boosted_trees(result: Selection, data: Dataset) -> None:
    model = result.details.boosting
    bar = show.control_bar()
    with bar:
        number = controls.slider("Tree", "boosted_tree.number", 1, len(model.nodes.roots), 1)
    show_tree(model.tree(number - 1), model.data, "boosted_tree", bar, boosted=True)
    if data.classes:
        favoured = data.classes[(number - 1) % model.trees_a_round - model.trees_a_round]
        show.aside(f"A leaf that adds more than zero makes “{favoured}” more likely.")


@view("Against shadows", of=Boruta, place=-1)
def against_shadows(result: Selection, data: Dataset) -> None:
    show.chart(shadows_chart(result), alt="Each column's importance beside the best shadow's")
    show.aside(
        "A shadow is a shuffled copy of a column, so its importance is pure luck. Each box holds "
        "the middle half of the rounds, and the dashed line is the best shadow's usual score."
    )

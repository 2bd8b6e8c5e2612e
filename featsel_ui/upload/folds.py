"""How rows are held out for testing."""

import streamlit as st

from featsel_core.data.dataset import Dataset
from featsel_ui import session
from featsel_ui.controls import bound

MOST_FOLDS = 10

_KINDS = {
    "shuffled": ("Shuffled", "Right when the rows have nothing to do with each other."),
    "groups": ("By group", "Rows of one patient, customer or site stay together."),
    "time": ("By time", "Learn from the past, and test on what came after."),
    "column": ("From a column", "The table already gives each row its fold."),
}
_OPTION = {"groups": "groups", "time": "time", "column": "folds"}


def controls(data: Dataset) -> None:
    st.caption(
        "The rows are split into parts, called folds. Each in turn is hidden from the model and "
        "used to test it, so that scores come from rows it has not seen.",
        width=380,
    )
    plan, options = data.plan, data.options
    picked = f"fold_kind.{plan.kind}"  # may differ from the plan's until a column is named

    def follow(kind: str, column: str | None) -> None:
        count = None if plan.kind == "column" else plan.wanted
        cleared = {"groups": None, "time": None, "folds": count}
        session.change(**cleared | ({_OPTION[kind]: column} if column else {}))

    def pick() -> None:
        if st.session_state[picked] == "shuffled":
            follow("shuffled", None)

    kinds: list[str] = list(_KINDS)
    kind: str = st.radio(
        "Rows go into folds",
        kinds,
        kinds.index(plan.kind),
        format_func=lambda one: _KINDS[one][0],
        captions=[caption for _, caption in _KINDS.values()],
        key=picked,
        on_change=pick,
    )
    if kind != "shuffled":
        shown = options[_OPTION[kind]] if kind == plan.kind else None
        binding = bound("fold_column", shown, lambda column: follow(kind, column))
        st.selectbox("The column that they follow", list(data.roles), None, **binding)
    if plan.kind != "column":
        with st.container(horizontal=True):
            count = bound("fold_count", plan.wanted, lambda count: session.change(folds=count))
            st.number_input(
                "Number of folds", 2, max(MOST_FOLDS, plan.wanted), plan.wanted, **count
            )
            seed = bound("seed", data.seed, lambda seed: session.change(seed=seed))
            st.number_input(
                "Seed", 0, value=data.seed, help="Another seed gives another shuffle.", **seed
            )

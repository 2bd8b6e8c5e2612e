"""What the audit found, and what the visitor has changed, each with its remedy or undo."""

from collections.abc import Iterator

import streamlit as st

from featsel_core.data.dataset import Dataset
from featsel_core.data.findings import Finding, Question, Remedy
from featsel_core.messages import Notice, listed
from featsel_ui import session, show
from featsel_ui.widgets import remedy_buttons

MOST_SHOWN, MOST_FOLDED = 5, 30

_CHOICES = {
    "exclude": "You left out {}.",
    "include": "You chose to use {}.",
    "categorical": "You chose to read {} as labels.",
    "numeric": "You chose to read {} as numbers.",
    "date_parts": "You chose to use the parts of {}.",
    "known": "You said that {} will be known when you predict.",
    "missing_codes": "You said which values mean missing in {}.",
    "independent": "You said that the rows may be shuffled.",
    "groups": "Rows with the same {} are held out together.",
    "time": "Models learn from the past only, going by {}.",
    "folds": "The folds come from the column {}.",
}


def findings(data: Dataset) -> None:
    st.subheader("Checks", anchor=False)
    notices = dict.fromkeys([*session.table().notices, *data.notices])
    found = [notice for notice in notices if not isinstance(notice, Question)]
    if not found and not data.questions:
        st.markdown(":green[:material/check_circle:] Nothing to fix.")
        st.caption(
            "No leaks, identifiers, repeated rows or columns, or codes for missing were found."
        )
    cards = [*_choices(data), *found[:MOST_SHOWN]]
    for place, notice in enumerate(cards):
        _card(place, notice)
    if rest := found[MOST_SHOWN:]:
        with st.expander(f"{len(rest):,} more"):
            for place, notice in enumerate(rest[:MOST_FOLDED], len(cards)):
                _card(place, notice)


def _card(place: int, notice: Notice) -> None:
    with st.container(border=True, gap="xsmall"):
        show.aside(notice.message)
        if isinstance(notice, Finding) and notice.remedies:
            remedy_buttons(f"remedy.{place}", notice.remedies, session.apply, size="small")


def _choices(data: Dataset) -> Iterator[Finding]:
    for option, sentence in _CHOICES.items():
        value = data.options.get(option)
        if value is not None and type(value) is not int:
            columns = tuple(value) if isinstance(value, list | dict) else (str(value),)
            undo = Remedy("Undo", {option: None})
            yield Finding(option, columns, sentence.format(listed(columns)), (undo,))

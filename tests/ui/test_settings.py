import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

SAVED = Path(__file__).with_name("settings-version-1.json")


def page():
    import streamlit as st

    from featsel_core import DataError
    from featsel_ui import controls, settings

    if content := st.session_state.pop("load", None):
        try:
            st.session_state["page"] = settings.load(content)
        except DataError as refusal:
            st.session_state["refusal"] = str(refusal)
    st.session_state["values"] = [
        controls.slider("Top", "top", 0, 10, 3),
        controls.choice("Column", "column", ["a", "2020", "null", "医疗"]),
        controls.several("Pinned", "pinned", ["a", "b"]),
        controls.toggle("Scaled", "scaled"),
        controls.stops("Penalty", "penalty", [0.1, 1.0, 10.0], 1.0),
    ]
    st.session_state["complaint"] = settings.complaint()
    st.session_state["saved"] = settings.saver("filter")()
    settings.mirror_to_address()


def opened(link=None, **state):
    app = AppTest.from_function(page, default_timeout=60)
    app.query_params.update(link or {})
    for key, value in state.items():
        app.session_state[key] = value
    assert not app.run().exception
    return app


DEFAULTS = [3, "a", [], False, 1.0]


@pytest.mark.parametrize("column", [1, 2, 3])
def test_the_address_and_a_saved_file_give_the_same_values_again(column):
    app = opened()
    app.slider[0].set_value(7).run().selectbox[0].set_value(column).run()
    app.multiselect[0].select("b").run().toggle[0].set_value(True).run()
    values = app.session_state["values"]
    assert values == [7, ["a", "2020", "null", "医疗"][column], ["b"], True, 1.0]
    assert opened(app.query_params).session_state["values"] == values
    assert opened(load=app.session_state["saved"].encode()).session_state["values"] == values


@pytest.mark.parametrize("key", ["top", "column", "pinned", "scaled", "penalty"])
@pytest.mark.parametrize("text", ["", "99", "NaN", '{"a":', '{"a":1}', "[[1]]", "[" * 5000])
def test_a_damaged_link_falls_back_to_defaults_and_says_so(key, text):
    app = opened({key: text})
    assert app.session_state["values"] == DEFAULTS
    assert key in app.session_state["complaint"]
    assert not app.query_params


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"version": 2}, "newer"), ({"settings": []}, "damaged"), ({"format": "x"}, "not a settings")],
)
def test_a_file_that_cannot_be_used_is_refused_and_changes_nothing(change, reason):
    content = json.dumps(json.loads(SAVED.read_bytes()) | change).encode()
    app = opened({"top": "5"}, load=content)
    assert reason in app.session_state["refusal"]
    assert app.session_state["values"][0] == 5

"""Widgets whose values live in `settings`, so they survive other pages, reloads and links.

Labels and help are Markdown: ours, never the user's text. Values must be plain JSON values.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from featsel_ui import settings

T = TypeVar("T")
N = TypeVar("N", int, float)

MOST_ON_A_SLIDER = 100


def choice(
    label: str, key: str, options: Sequence[T] | Mapping[T, str], default: Any = ..., **widget: Any
) -> T:
    """A drop-down, safe for the user's text. A mapping gives titles; the first is the default."""
    values, value, binding = _one_of(key, options, default)
    index = values.index(value)
    st.selectbox(label, range(len(values)), index, **binding, **widget)
    return value


def buttons(
    label: str, key: str, options: Sequence[T] | Mapping[T, str], default: Any = ..., **widget: Any
) -> T:
    """Like `choice`, with all options in view. They are Markdown: never the user's text."""
    values, value, binding = _one_of(key, options, default)
    index = values.index(value)
    st.segmented_control(
        label, range(len(values)), default=index, required=True, **binding, **widget
    )
    return value


def several(
    label: str,
    key: str,
    options: Sequence[T] | Mapping[T, str],
    default: Sequence[T] = (),
    **widget: Any,
) -> list[T]:
    """Any number of the options, safe for the user's text."""
    values = list(options)
    chosen = settings.get(
        key, list(default), lambda got: isinstance(got, list) and all(v in values for v in got)
    )
    binding = _bind(key, chosen, list(default))
    st.multiselect(label, values, chosen, format_func=_titles(options), **binding, **widget)
    return chosen


def toggle(label: str, key: str, default: bool = False, **widget: Any) -> bool:
    value = settings.get(key, default, settings.is_a(bool))
    st.toggle(label, value, **_bind(key, value, default), **widget)
    return value


def slider(
    label: str, key: str, low: N, high: N, default: N, step: N | None = None, **widget: Any
) -> N:
    """Whole numbers if `low` is one. With nothing to choose between, it shows nothing."""
    if low >= high:
        return default
    kind = type(low)
    value = kind(settings.get(key, default, _number_within(low, high, whole=kind is int)))
    if kind is float:
        step = step or kind(10 ** math.floor(math.log10((high - low) / 50)))
        widget.setdefault("format", "%g")
    st.slider(label, low, high, value, step, **_bind(key, value, default), **widget)
    return value


def number(label: str, key: str, low: N, high: N, **widget: Any) -> N | None:
    """A box that may be left empty. Whole numbers if `low` is one."""
    kind = type(low)
    value = settings.get(key, None, _number_within(low, high, whole=kind is int))
    value = value if value is None else kind(value)
    written = None if kind is int else "%g"
    st.number_input(label, low, high, None, format=written, **_bind(key, value, None), **widget)
    return value


def stops(label: str, key: str, values: Collection[float], default: float, **widget: Any) -> float:
    """A slider over `values`, evenly spaced whatever their sizes; see `log_stops`."""
    values = sorted({*values, default})
    value = settings.get(key, default, _number_within(values[0], values[-1], whole=False))
    if len(values) > 1:
        written = widget.setdefault("format_func", "{:.4g}".format)
        # Streamlit tells stops apart by how they are written.
        options = sorted({written(stop): stop for stop in (*values, default, value)}.values())
        st.select_slider(label, options, value, **_bind(key, value, default), **widget)
    return value


def count(label: str, key: str, low: int, high: int, default: int) -> int:
    """A slider for how many, on which the first few stay within reach among thousands."""
    if high <= MOST_ON_A_SLIDER:
        return slider(label, key, low, high, default)
    sizes = [*range(low, 31), *log_stops(30, high), high]
    return int(stops(label, key, sizes, default, format_func="{:,.0f}".format))


def log_stops(low: float, high: float) -> list[float]:
    """Round numbers from `low` to `high`, about evenly spaced on a logarithmic scale."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    rounds = (float(f"{lead}e{power}") for power in powers for lead in (1, 1.5, 2, 3, 4, 5, 7))
    return [value for value in rounds if low <= value <= high]


def tab(key: str, titles: Sequence[str]) -> tuple[str, DeltaGenerator]:
    """Tabs of which only the open one is drawn: gives its title and its container."""
    title = settings.get(key, titles[0], lambda got: got in titles)
    both = st.container(gap=None)
    both.tabs(titles, default=title, **_bind(key, title, titles[0]))
    # Under the tabs and not in them, where each redraw is searched for something to focus.
    return title, both.container()


def next_button(key: str, options: Mapping[str, str], chosen: str) -> None:
    """Steps a `choice` round to its next option. The titles are Markdown."""
    values = list(options)
    following = values[(values.index(chosen) + 1) % len(values)]
    st.button(
        f"Next: {options[following]}",
        key=f"next.{key}",
        icon=":material/arrow_forward:",
        type="tertiary",
        on_click=settings.put,
        args=(key, following, values[0]),
    )


def back_button(label: str, undo: Callable[[], None]) -> None:
    st.button(label, type="tertiary", icon=":material/undo:", on_click=undo)


def _one_of(key: str, options: Any, default: Any) -> tuple[list[Any], Any, dict[str, Any]]:
    """The widget holds a position, since None is a value here and "no choice" to Streamlit."""
    values, title = list(options), _titles(options)
    default = values[0] if default is ... else default
    index = values.index(settings.get(key, default, lambda got: got in values))
    binding = bound(key, index, lambda at: settings.put(key, values[at], default))
    return values, values[index], binding | {"format_func": lambda at: title(values[at])}


def bound(key: str, shown: Any, change: Callable[[Any], object]) -> dict[str, Any]:
    """Widget arguments that show a value and pass a new one to `change`, which may refuse it."""
    widget = f"widget.{key}"
    if widget not in st.session_state or st.session_state[widget] != shown:
        st.session_state[widget] = shown
    return {"key": widget, "on_change": lambda: change(st.session_state[widget])}


def _bind(key: str, value: Any, default: Any) -> dict[str, Any]:
    # A default may follow another control. The widget is then a new one, or the value that the
    # browser drew last would come back as if the user had chosen it.
    return bound(f"{key}.{default}", value, lambda new: settings.put(key, new, default))


def _titles(options: Sequence[T] | Mapping[T, str]) -> Callable[[T], str]:
    return options.__getitem__ if isinstance(options, Mapping) else str


def _number_within(low: float, high: float, whole: bool) -> Callable[[Any], bool]:
    return lambda got: type(got) in ((int,) if whole else (int, float)) and low <= got <= high

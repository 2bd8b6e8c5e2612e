"""Controls made from the options that a method, a model or a lesson declares."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from featsel_core.messages import Notice
from featsel_core.options import Configured
from featsel_ui import controls, settings, show

C = TypeVar("C", bound=Configured)

ALL_ROWS = "all_rows"


def configured(kind: type[C], key: str, skip: Collection[str] = ()) -> C:
    """A control for each option of `kind` but `skip`, and the `kind` that they describe."""
    return kind(**{name: _control(kind, key, name) for name in kind.options() if name not in skip})


def with_settings(
    kind: type[C],
    key: str,
    columns: Sequence[str] = (),
    *,
    in_view: Collection[str] = (),
    only_if_set: Collection[str] = (),
    skip: Collection[str] = (),
    empty: Mapping[str, str] | None = None,
) -> tuple[C, DeltaGenerator]:
    """Like `configured`, with all but the options `in_view` folded away under Settings.

    Also gives the place between the two, for the controls that need the result.
    `empty` says what an option's box reads while nothing is typed in it.
    """
    names = [name for name in kind.options() if name not in skip]
    values = {name: _control(kind, key, name) for name in names if name in in_view}
    between = st.container()
    if folded := [name for name in names if name not in (*in_view, ALL_ROWS)]:
        with (fold := show.fold("Settings", "tune")):
            for name in sorted(folded, key=lambda name: isinstance(getattr(kind, name), bool)):
                if settings.holds(f"{key}.{name}") or (fold.open and name not in only_if_set):
                    values[name] = _control(kind, key, name, columns, (empty or {}).get(name))
    if ALL_ROWS in names and settings.get(f"{key}.{ALL_ROWS}", False, settings.is_a(bool)):
        values[ALL_ROWS] = _control(kind, key, ALL_ROWS)
    return kind(**values), between


def offer_all_rows(used: Configured, key: str, notices: Iterable[Notice]) -> None:
    """The switch that `with_settings` shows only while it is on, once a sample has been taken."""
    off = ALL_ROWS in used.options() and not getattr(used, ALL_ROWS)
    if off and any(notice.kind == "sampled" for notice in notices):
        _control(type(used), key, ALL_ROWS)


def preset(wanted: Configured, key: str) -> None:
    """Set the controls of `configured` or `with_settings` so that they describe `wanted`."""
    settings.forget(f"{key}.")
    for name in wanted.options():
        settings.put(f"{key}.{name}", getattr(wanted, name), getattr(type(wanted), name))


def _control(
    kind: type[Configured],
    prefix: str,
    name: str,
    columns: Sequence[str] = (),
    empty: str | None = None,
) -> Any:
    option, default, key = kind.options()[name], getattr(kind, name), f"{prefix}.{name}"
    label, help = option.label, option.help or None
    if option.columns:
        return controls.several(label, key, columns, help=help, placeholder="None")
    if option.choices is not None:
        automatic = {None: "Automatic"} if default is None else {}
        return controls.choice(label, key, {**automatic, **option.choices}, default, help=help)
    if option.span is None:
        return controls.toggle(label, key, default, help=help)
    low, high = option.span if option.whole else map(float, option.span)
    if default is None:
        return controls.number(label, key, low, high, help=help, placeholder=empty or "Automatic")
    if option.log:
        values = [type(low)(value) for value in controls.log_stops(low, high)]
        return type(low)(controls.stops(label, key, values, default, help=help))
    return controls.slider(label, key, low, high, type(low)(default), help=help)

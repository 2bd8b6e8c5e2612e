"""A switch that brings the last selection onto another page, and into links to that page."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from featsel_core.data.dataset import Dataset
from featsel_core.messages import DataError
from featsel_core.registry import METHODS
from featsel_core.selection import Method, Selection
from featsel_ui import controls, cuts, jobs, session, settings


def switch(label: Callable[[Selection], str], key: str, data: Dataset) -> Selection | None:
    """The last selection, if there is one and its switch is on."""
    recipe_key = f"cut.{key}"  # so that it goes when another table is opened
    selection = session.last_selection() or _made_again(recipe_key, data)
    if selection is None:
        return None
    why = (
        f"Made by {selection.method.title}. It is repeated inside each fold, with its settings and "
        "cut, to keep scores honest."
    )
    on = controls.toggle(label(selection), key, help=why)
    settings.put(recipe_key, _recipe(selection) if on else None)
    return selection if on else None


def _recipe(selection: Selection) -> dict[str, Any]:
    kind, options = type(selection.method), asdict(selection.method)
    changed = {name: value for name, value in options.items() if value != getattr(kind, name)}
    return {"method": kind.__name__, "options": changed, "cut": dict(selection.cut)}


def _made_again(key: str, data: Dataset) -> Selection | None:
    """For a visitor who came by a link, and so has made no selection."""
    recipe = settings.get(key, None, _method_of)
    if recipe is None or (method := _method_of(recipe)) is None:
        return None

    def work() -> Selection:
        result = method.run(data)
        return result.keep(**recipe["cut"]) if recipe["cut"] else result

    selection = jobs.result("Selecting", str(recipe), work, data=data, seconds=method.seconds(data))
    if selection:
        session.remember(selection, data)
    return selection


def _method_of(recipe: Any) -> Method | None:
    """None unless `recipe`, which a link may have spoilt, is as `_recipe` gives."""
    match recipe:
        case {"method": str(name), "options": dict(options), "cut": dict(cut)}:
            try:
                return METHODS[name](**options) if cut.keys() <= cuts.TITLES.keys() else None
            except (DataError, KeyError, TypeError):
                return None
    return None

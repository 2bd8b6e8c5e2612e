"""A chart in the form that the browser draws only once.

Streamlit hands Plotly each chart twice. Plotly draws it again if it has a template, which
Streamlit's theme is, or packed NumPy arrays, or no revision.
"""

from typing import Any

import plotly.graph_objects as go


class BareFigure(go.Figure):
    """A Figure only so that Streamlit does not check it again, as it would a dict."""

    def __init__(self, figure: go.Figure) -> None:
        super().__init__(layout={"template": {}})
        layout = figure.layout.to_plotly_json() | {"datarevision": 1}
        layout.pop("template", None)
        data, frames = (
            [part.to_plotly_json() for part in parts] for parts in (figure.data, figure.frames)
        )
        self._bare = {"data": data, "layout": layout} | ({"frames": frames} if frames else {})

    def to_dict(self) -> dict[str, Any]:
        return self._bare

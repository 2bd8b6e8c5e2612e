"""A drawn tree with its depth and downloads, for any page."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from featsel_core.charts.tree import tree_svg
from featsel_core.data.dataset import Dataset
from featsel_core.export.pdf import svg_to_pdf
from featsel_core.models.trees.tree import Tree
from featsel_ui import controls, show

USUAL_DEPTH, MOST_DEPTH = 3, 8


def show_tree(
    tree: Tree, data: Dataset, key: str, bar: DeltaGenerator, *, boosted: bool = False
) -> None:
    with bar:
        depth = controls.slider("Questions to draw", f"{key}.depth", 1, MOST_DEPTH, USUAL_DEPTH)
        svg = tree_svg(tree, data, depth, boosted=boosted)
        show.download("SVG", lambda: svg, f"{key}.svg")
        show.download("PDF", lambda: svg_to_pdf(svg), f"{key}.pdf")
    st.image(svg, alt="The tree's questions, from the first on the left to the last on the right")

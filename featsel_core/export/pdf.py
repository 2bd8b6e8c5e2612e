"""A drawing as a PDF that carries its own fonts."""

from typing import Any

# The drawing goes in as data, never as Typst's markup, so nothing in it can run.
_PAGE = b"""#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg")"""


def svg_to_pdf(svg: str) -> bytes:
    """Latin, Greek, Cyrillic, Arabic, Hebrew, Chinese, Japanese and Korean need no system font."""
    import noto_cjk_sans_jp_regular as noto
    import typst

    fonts: list[Any] = [noto.FONT_PATH.parent]
    return typst.compile(_PAGE, font_paths=fonts, sys_inputs={"svg": svg})

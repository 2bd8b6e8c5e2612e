"""The Streamlit parts that the pages share."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent  # a wheel, or a clone

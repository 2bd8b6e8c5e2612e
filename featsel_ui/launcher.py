"""The `featsel` command."""

import argparse
import os
import sys
from pathlib import Path

from featsel_core.data.limits import FILE_MB
from featsel_ui import warm_up

_PACKAGE = Path(__file__).parent
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent  # a wheel, or a clone


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="featsel",
        description="Open Feature Selection Lab in the browser.",
        epilog="Other options go to Streamlit, written as in --server.port=8600.",
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table to open for every visitor")
    parser.add_argument("--target", help="the column of FILE to predict")
    arguments, for_streamlit = parser.parse_known_args()
    if arguments.file:
        if not arguments.file.is_file():
            parser.error(f"there is no file {arguments.file}")
        os.environ["FEATSEL_TABLE"] = str(arguments.file.resolve())
    if arguments.target:
        os.environ["FEATSEL_TARGET"] = arguments.target

    from streamlit.web import cli

    warm_up.ahead_of_time()
    os.environ.setdefault("STREAMLIT_SERVER_MAX_UPLOAD_SIZE", str(FILE_MB.most))
    sys.argv = ["streamlit", "run", str(SITE / "app.py"), *for_streamlit]
    cli.main()

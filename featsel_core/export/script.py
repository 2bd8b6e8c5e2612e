"""A short Python script that reproduces a result from the same file.

The user's text enters it only through `repr`, so that it stays text.
"""

import math
from collections.abc import Mapping
from typing import Any

from featsel_core.compare.answer import Comparison
from featsel_core.data.dataset import Dataset
from featsel_core.data.samples import SAMPLES
from featsel_core.export.source import Source
from featsel_core.options import Configured
from featsel_core.selection import Selection


def script(result: Selection | Comparison, data: Dataset, source: Source) -> str:
    imports = "import featsel_core as fs"
    if source.sample and source.sample not in SAMPLES:
        imports += "\nfrom featsel_core import lessons"
        frame = f"lessons.{source.sample}.dataset().frame"
    elif source.sample:
        imports += "\nfrom featsel_core.data.samples import SAMPLES"
        frame = f"SAMPLES[{source.sample!r}].frame()"
    else:
        frame = _call("fs.read_table", repr(source.name), source.reading) + ".frame"
    return f'''"""Reproduces a selection made in Feature Selection Lab. Run it beside the table."""

{imports}

frame = {frame}
data = {_call("fs.Dataset", "frame", {"target": data.target, **data.options})}
result = {_call_for(result)}
selected = result.{"selected" if isinstance(result, Selection) else "recommended"}

print(result.sentence)
print(selected)
'''


def _call_for(result: Selection | Comparison) -> str:
    """The expression that gives `result` from `data`."""
    if isinstance(result, Comparison):
        return _call("fs.compare", "data", result.arguments)
    cut = _call(".keep", "", result.cut) if result.cut else ""
    return f"{_literal(result.method)}.run(data){cut}"


def _call(function: str, first: str, keywords: Mapping[str, Any]) -> str:
    named = [f"{name}={_literal(value)}" for name, value in keywords.items() if value is not None]
    return f"{function}({', '.join(filter(None, [first, *named]))})"


def _literal(value: Any) -> str:
    if isinstance(value, Configured):
        return f"fs.{value!r}"
    if isinstance(value, Selection):
        return _call_for(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key!r}: {_literal(item)}' for key, item in value.items())}}}"
    value = value.item() if hasattr(value, "item") else value
    return f"float('{value}')" if value in (math.inf, -math.inf) else repr(value)

"""One self-contained HTML file that opens offline: the answer, its charts and how it was made."""

import platform
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from html import escape, unescape
from importlib import import_module
from pathlib import Path
from string import Template

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

import featsel_core
from featsel_core.charts import captions, chart
from featsel_core.charts.comparison import effect_chart, grid_chart, importance_chart, size_chart
from featsel_core.compare.answer import Comparison
from featsel_core.compare.nested import LEADING
from featsel_core.data.dataset import Dataset
from featsel_core.export.kept import filled, ranking, verdicts
from featsel_core.export.script import script
from featsel_core.export.source import Source
from featsel_core.glossary import terms_in
from featsel_core.headings import METHODS, RANKING, VERDICTS, Headings, heading
from featsel_core.messages import Notice, counted
from featsel_core.selection import Selection
from featsel_core.wrappers.search import SearchPath

MOST_ROWS = 300
MOST_DRAWN = 12  # of the kept columns
LIBRARIES = ("numpy", "pandas", "scipy", "numba", "xgboost", "plotly")
FOLDS = {
    "shuffled": "shuffled",
    "groups": "each group's rows held out together",
    "time": "in order of time, learning from the past only",
    "column": "as a column of the table gives them",
}


def report(
    result: Selection | Comparison,
    data: Dataset,
    source: Source,
    *,
    charts: Mapping[str, Sequence[go.Figure]] | None = None,
    notices: Iterable[Notice] = (),
) -> str:
    """`charts` are more of a selection's, by title; `notices` are those from reading the file."""
    if isinstance(result, Selection):
        about = f"{result.method.title}: {result.method.summary}"
        answer = [result.sentence, f"Kept: {result.rule}.", about]
        findings = _of_selection(result, charts or {})
    else:
        answer = [result.sentence, " ".join([*captions.shorter_lists(result), result.explanation])]
        findings = _of_comparison(result)
    notes = dict.fromkeys(notice.message for notice in (*notices, *data.notices))
    sections = {
        "Bear in mind": _list(notice.message for notice in result.notices),
        **dict(findings),
        "Notes on the data": _list(notes) or "<p>Nothing unusual was found.</p>",
        "Settings": _list(_settings(data)) + f"<pre>{escape(script(result, data, source))}</pre>",
    }
    sections["What the words mean"] = _glossary(" ".join([*answer, *sections.values()]))
    sections["Versions"] = _caption(_versions())
    size = f"{counted(len(data.y), 'row')} and {counted(len(data.features), 'column')}"
    today = date.today()
    template = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(f"Which columns predict {data.target}?"),
        about=escape(f"{source.name} · {size} · {today.day} {today:%B %Y}"),
        answer="".join(f"<p>{escape(line)}</p>" for line in answer),
        sections="\n".join(
            f"<h2>{escape(title)}</h2>{body}" for title, body in sections.items() if body
        ),
        plotly=get_plotlyjs(),
    )


def _of_selection(
    result: Selection, charts: Mapping[str, Sequence[go.Figure]]
) -> Iterator[tuple[str, str]]:
    main = "Order" if isinstance(result.details, SearchPath) else "Ranking"
    others = [(title, figures) for title, figures in charts.items() if title != main]
    for title, figures in [(main, [chart(result)]), *others]:
        if figures:
            yield title, "".join(map(_chart, figures))
    yield "Every column", _table(ranking(result.table), RANKING)


def _of_comparison(answer: Comparison) -> Iterator[tuple[str, str]]:
    """What a manager wants comes first, and then how it was found."""
    if kept := [_kept_column(answer, place) for place in range(len(answer.recommended))]:
        how_to_read = _caption(f"{captions.EFFECT} {captions.RERUNS}")
        yield "What matters most", "".join(kept[:LEADING]) + how_to_read
        yield "How much each matters", _chart(importance_chart(answer), captions.IMPORTANCE)
        yield "The other kept columns", "".join(kept[LEADING:])
    table = verdicts(answer.features)
    yield "A verdict on every column", _table(table, VERDICTS, captions.VERDICTS)
    yield "Score against the number of columns", _chart(size_chart(answer), captions.SIZES)
    about = [captions.scores(answer), *captions.methods(answer)]
    yield "The methods compared", _table(filled(answer.methods), METHODS, *about)
    yield "How each method ranks each column", _chart(grid_chart(answer), captions.RANKS)


def _kept_column(answer: Comparison, place: int) -> str:
    name = answer.recommended[place]
    effect, evidence = answer.effects[name], answer.features.at[name, "evidence"]
    words = f"<h3>{place + 1}. {escape(name)}</h3><p>{escape(effect.sentence)}</p>"
    picture = _chart(effect_chart(effect)) if place < MOST_DRAWN else ""
    return f'<div class="pair"><div>{words}{_caption(evidence)}</div>{picture}</div>'


def _glossary(html: str) -> str:
    words = unescape(re.sub(r"(?s)<(script|pre)\b.*?</\1>", "", html))
    return _list(f"{term}: {meaning}" for term, meaning in terms_in(words).items())


def _settings(data: Dataset) -> list[str]:
    folds = f"{counted(len(data.plan.splits), 'fold')}, {FOLDS[data.plan.kind]}"
    return [f"Target: {data.target} ({data.task})", f"Validation: {folds}", f"Seed: {data.seed}"]


def _versions() -> str:
    libraries = (f"{name} {import_module(name).__version__}" for name in LIBRARIES)
    ours = f"Feature Selection Lab {featsel_core.__version__}"
    return ", ".join([ours, f"Python {platform.python_version()}", *libraries])


def _chart(figure: go.Figure, caption: str = "") -> str:
    on_white = go.Figure(figure, layout_template="plotly_white")
    on_white.update_yaxes(ticklabelstandoff=6)
    height = f"{figure.layout.height or 400}px"
    config = {"displayModeBar": False}
    html = on_white.to_html(config, include_plotlyjs=False, full_html=False, default_height=height)
    axes = f"{figure.layout.yaxis.title.text}; {figure.layout.xaxis.title.text}"
    label = escape(unescape(axes.replace("<br>", " ")))
    return f'<figure aria-label="{label}">{html}{_caption(caption)}</figure>'


def _table(frame: pd.DataFrame, headings: Headings, *about: str) -> str:
    named = [heading(name, headings) for name in frame.columns]
    shown = frame.head(MOST_ROWS).copy()
    for name in shown.select_dtypes(bool):
        shown[name] = shown[name].map({True: "Yes", False: "No"})
    shown.columns = [title for title, _ in named]
    html = shown.to_html(index=False, border=0, na_rep="", float_format="{:.4g}".format)
    more = f"<p>The first {MOST_ROWS} of {len(frame):,}.</p>" if len(frame) > MOST_ROWS else ""
    key = _list([*(f"{title}: {meaning}" for title, meaning in named if meaning), *about])
    return f'<div class="wide">{html}</div>{more}<div class="key">{key}</div>'


def _caption(text: str) -> str:
    return text and f'<p class="key">{escape(text)}</p>'


def _list(lines: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return items and f"<ul>{items}</ul>"

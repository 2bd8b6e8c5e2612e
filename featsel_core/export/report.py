"""One self-contained HTML file that opens offline: the answer, its charts and how it was made."""

import platform
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from html import escape
from importlib import import_module
from pathlib import Path
from string import Template

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

import featsel_core
from featsel_core.charts import chart
from featsel_core.charts.comparison import comparison_charts
from featsel_core.compare.answer import Comparison
from featsel_core.data.dataset import Dataset
from featsel_core.export.kept import ranking
from featsel_core.export.script import script
from featsel_core.export.source import Source
from featsel_core.glossary import terms_in
from featsel_core.headings import METHODS, RANKING, Headings, heading
from featsel_core.messages import Notice, counted
from featsel_core.selection import Selection
from featsel_core.wrappers.search import SearchPath

MOST_ROWS = 300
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
        answer = [result.sentence, f"Kept: {result.rule}.", result.method.summary]
        findings, evidence = _of_selection(result, charts or {}), []
    else:
        answer = [result.sentence, result.explanation]
        findings, evidence = _of_comparison(result), list(result.features["evidence"][:MOST_ROWS])
    notes = [notice.message for notice in (*result.notices, *notices, *data.notices)]
    terms = terms_in(" ".join([*answer, *notes, *_settings(data), *evidence]))
    sections = [
        *findings,
        ("Notes on the data", _list(dict.fromkeys(notes)) or "<p>Nothing unusual was found.</p>"),
        ("Settings", _list(_settings(data)) + f"<pre>{escape(script(result, data, source))}</pre>"),
        ("What the words mean", _list(f"{term}: {meaning}" for term, meaning in terms.items())),
        ("Versions", f"<p>{escape(_versions())}</p>"),
    ]
    size = f"{counted(len(data.y), 'row')} and {counted(len(data.features), 'column')}"
    today = date.today()
    template = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(f"Which columns predict {data.target}?"),
        about=escape(f"{source.name} · {size} · {today.day} {today:%B %Y}"),
        answer="".join(f"<p>{escape(line)}</p>" for line in answer),
        sections="\n".join(f"<h2>{escape(title)}</h2>{body}" for title, body in sections if body),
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
    evidence = answer.features["evidence"]
    told = (f"{name}. {e.sentence} {evidence[name]}" for name, e in answer.effects.items())
    yield "What the kept columns do", _list(told, "ol")
    charts = comparison_charts(answer)
    titles = [title for name in answer.recommended if (title := f"Effect of {name}") in charts]
    effects = "".join(f"<div><h3>{escape(t)}</h3>{_chart(charts.pop(t))}</div>" for t in titles)
    for title, figure in charts.items():
        yield title, _chart(figure)
    yield "Each kept column against the target", effects and f'<div class="pairs">{effects}</div>'
    verdicts = ranking(answer.features)[["column", "verdict", "evidence"]]
    yield "The verdict on each column", _table(verdicts, {})
    methods = answer.methods.rename_axis("method").reset_index()
    methods = methods.loc[:, (methods.notna() & methods.ne("")).any()]
    yield "The methods compared", _table(methods, METHODS)


def _settings(data: Dataset) -> list[str]:
    folds = f"{counted(len(data.plan.splits), 'fold')}, {FOLDS[data.plan.kind]}"
    return [f"Target: {data.target} ({data.task})", f"Validation: {folds}", f"Seed: {data.seed}"]


def _versions() -> str:
    libraries = (f"{name} {import_module(name).__version__}" for name in LIBRARIES)
    ours = f"Feature Selection Lab {featsel_core.__version__}"
    return ", ".join([ours, f"Python {platform.python_version()}", *libraries])


def _chart(figure: go.Figure) -> str:
    on_white = go.Figure(figure, layout_template="plotly_white")
    on_white.update_yaxes(ticklabelstandoff=6)
    height = f"{figure.layout.height or 400}px"
    config = {"displayModeBar": False}
    return on_white.to_html(config, include_plotlyjs=False, full_html=False, default_height=height)


def _table(frame: pd.DataFrame, headings: Headings) -> str:
    named = [heading(name, headings) for name in frame.columns]
    shown = frame.head(MOST_ROWS).set_axis([title for title, _ in named], axis=1)
    html = shown.to_html(index=False, border=0, na_rep="", float_format="{:.4g}".format)
    more = f"<p>The first {MOST_ROWS} of {len(frame):,}.</p>" if len(frame) > MOST_ROWS else ""
    key = _list(f"{title}: {meaning}" for title, meaning in named if meaning)
    return f'<div class="wide">{html}</div>{more}<div class="key">{key}</div>'


def _list(lines: Iterable[str], tag: str = "ul") -> str:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return items and f"<{tag}>{items}</{tag}>"

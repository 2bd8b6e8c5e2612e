import runpy

import pytest

import featsel_core as fs
from featsel_core.data.samples import SAMPLES
from featsel_core.export.script import script
from featsel_core.export.source import Source

AWKWARD = 'fee "per\'month" \\ {x}'


@pytest.fixture
def from_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = SAMPLES["subscribers"].frame().head(250).rename(columns={"Monthly fee": AWKWARD})
    source = Source("it's; a table.csv", reading={"separator": ";"})
    frame.to_csv(source.name, sep=";", index=False)
    frame = fs.read_table(source.name, **source.reading).frame
    return fs.Dataset(frame, "Left", exclude=["Age"], categorical=["Support calls"], seed=3), source


def outcome(text, tmp_path):
    (tmp_path / "selection.py").write_text(text, encoding="utf-8")
    return runpy.run_path(str(tmp_path / "selection.py"))


@pytest.mark.parametrize("name", fs.METHODS)
def test_the_script_gives_the_same_ranking(name, from_file, tmp_path):
    data, source = from_file
    result = fs.METHODS[name]().run(data).keep(top=3)
    again = outcome(script(result, data, source), tmp_path)
    assert again["selected"] == result.selected
    assert again["result"].table.equals(result.table)


def test_the_script_gives_the_same_comparison(from_file, tmp_path):
    data, source = from_file
    panel = [fs.RFE(pinned=[AWKWARD]), fs.Correlation().run(data).keep(top=2), ["Contract"]]
    answer = fs.compare(data, panel, metric="accuracy", focus="No")
    again = outcome(script(answer, data, source), tmp_path)
    assert again["selected"] == answer.recommended != []
    assert again["result"].sentence == answer.sentence


def test_a_sample_needs_no_file(tmp_path):
    data = SAMPLES["boston"].dataset()
    result = fs.Stepwise(direction="backward").run(data)
    again = outcome(script(result, data, Source("Boston", sample="boston")), tmp_path)
    assert again["result"].table.equals(result.table)


def test_an_infinite_threshold_is_written_as_python(from_file, tmp_path):
    data, source = from_file
    result = fs.Variance().run(data).keep(threshold=float("-inf"))
    assert outcome(script(result, data, source), tmp_path)["selected"] == result.selected

import os
import sys

from featsel_ui import launcher, warm_up


def test_the_command_compiles_before_it_serves_and_only_when_the_code_is_new(monkeypatch, tmp_path):
    steps, mark = [], tmp_path / "compiled"
    monkeypatch.setattr(warm_up, "MARK", mark)
    monkeypatch.setattr(warm_up, "run", lambda: (steps.append("compile"), mark.touch()))
    monkeypatch.setattr("streamlit.web.cli.main", lambda: steps.append("serve"))
    monkeypatch.setattr(os, "environ", os.environ.copy())

    def start():
        steps.clear()
        monkeypatch.setattr(sys, "argv", ["featsel"])
        launcher.main()
        return steps

    assert start() == ["compile", "serve"]
    assert start() == ["serve"]
    os.utime(mark, (0, 0))
    assert start() == ["compile", "serve"]

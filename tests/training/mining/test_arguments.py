import runpy
import sys

import pytest


def test_the_recipe_explains_itself(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["mining", "--help"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_module("training.mining", run_name="__main__")
    assert capsys.readouterr().out.startswith("usage: python -m training.mining")

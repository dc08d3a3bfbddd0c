from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    """Specs in these tests name the files in examples/."""
    monkeypatch.chdir(Path(__file__).parents[2])

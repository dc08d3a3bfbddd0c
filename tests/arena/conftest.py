import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    """A match saves itself under the current folder."""
    monkeypatch.chdir(tmp_path)

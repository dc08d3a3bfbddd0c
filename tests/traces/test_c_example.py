import shutil
import subprocess
from pathlib import Path

import pytest

import treeviz

SOURCE = Path(__file__).parents[2] / "examples" / "c" / "kalah.c"
pytestmark = pytest.mark.skipif(shutil.which("cc") is None, reason="no C compiler on PATH")


def log_of(folder, *flags):
    strict = ["-std=c99", "-Wall", "-Wextra", "-Werror"]
    subprocess.run(["cc", *strict, *flags, "-o", folder / "kalah", SOURCE], check=True)
    return subprocess.run([folder / "kalah"], check=True, capture_output=True, text=True).stdout


def test_a_selective_engine_gets_no_error_through_a_pipe(tmp_path, cli_process):
    log = log_of(tmp_path)
    checked = cli_process("check", "-", "--json", input=log)
    assert checked.status == 0
    assert [finding for finding in checked.json()["findings"] if finding["level"] == "error"] == []
    assert checked.json()["nodes"] == log.count('"ENTER"')

    (tmp_path / "kalah.jsonl").write_text(log)
    trace = treeviz.load(tmp_path / "kalah.jsonl")
    assert log.endswith(f"depth 6: value {trace.value}\n")
    used = {word for event in trace.search().events() for word in (event.reason, *event.marks)}
    assert {"null move", "reduced", "re-search", "futility", "quiescence", "stand-pat"} <= used


def test_its_faulty_build_is_caught(tmp_path):
    (tmp_path / "kalah.jsonl").write_text(log_of(tmp_path, "-DFAULTY"))
    assert [finding.rule for finding in treeviz.check(tmp_path / "kalah.jsonl").errors] == ["wrong-window"]

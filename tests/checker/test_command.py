import json
from pathlib import Path

import pytest

import treeviz
from checker.test_rules import FAULTS, SOUND, leaf
from treeviz.checker.registry import RULES


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    traces = {
        "sound": SOUND["the textbook"],
        "faulty": FAULTS["a worse move"][2],
        "wasteful": FAULTS["no cutoff"][2],
        "bare": leaf(None, 3),
    }
    for name, events in traces.items():
        Path(f"{name}.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
    Path("essay.jsonl").write_text("Dear marker, my program did not run.\n")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("sound.jsonl", 0),
        ("wasteful.jsonl", 0),
        ("faulty.jsonl", 1),
        ("bare.jsonl", 3),
        ("wasteful.jsonl --fail-on missed-cutoff", 1),
        ("wasteful.jsonl --fail-on slow-win,poor-ordering", 0),
        ("wasteful.jsonl --fail-on advice", 1),
        ("faulty.jsonl --fail-on slow-win", 1),
        ("sound.jsonl wasteful.jsonl", 0),
        ("sound.jsonl faulty.jsonl bare.jsonl", 1),
    ],
)
def test_exit_status(files, cli, arguments, status):
    assert cli("check", *arguments.split()).status == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name a trace"),
        ("absent.tvz", "absent.tvz"),
        ("sound.jsonl --fail-on slowwin", "Did you mean 'slow-win'"),
        ("sound.jsonl --search 4", "no search 4"),
        ("sound.jsonl --path z", "unknown move 'z'"),
        ("sound.jsonl -o sound.jsonl", "sound.jsonl"),
    ],
)
def test_bad_input_gets_one_line(files, cli, arguments, cause):
    assert cause in cli("check", *arguments.split()).refusal()


def test_json(files, cli):
    facts = cli("check", "faulty.jsonl", "--json").json()
    assert (facts["searches"], facts["nodes"]) == (1, 6)
    assert "state-not-restored" in [gap["rule"] for gap in facts["not_checked"]]
    expected = {"rule": "wrong-move", "level": "error", "count": 1, "search": 0, "path": [], "file": None, "line": None}
    assert facts["findings"][0].items() >= expected.items()


def test_an_unreadable_file_does_not_hide_the_others(files, cli):
    done = cli("check", "essay.jsonl", "faulty.jsonl", "sound.jsonl", "--json", "-o", "marks.csv")
    assert done.status == 2
    assert [row["errors"] for row in done.json()["traces"]] == [None, "wrong-move", ""]
    assert [finding["trace"] for finding in done.json()["findings"]] == ["faulty.jsonl"]
    assert "wrong-move" in Path("marks.csv").read_text(encoding="utf-8-sig").splitlines()[2]


def test_a_finding_shows_the_line_that_recorded_it():
    with treeviz.Recorder() as recorder:
        recorder.enter()
        recorder.leaf("a", 1)
        recorder.exit(2)
    with pytest.raises(AssertionError, match=r"(?s)wrong-backup, .*test_command.py:\d+.*> +\d+ +recorder.exit\(2\)"):
        treeviz.assert_sound(recorder.trace)


def test_assert_sound(files):
    assert treeviz.assert_sound("wasteful.jsonl").advice
    with pytest.raises(AssertionError, match="missed-cutoff"):
        treeviz.assert_sound("wasteful.jsonl", fail_on="advice")
    with pytest.raises(AssertionError, match="Nothing could be checked"):
        treeviz.assert_sound("bare.jsonl")


def test_each_rule_is_explained(cli):
    assert len(RULES) == 16
    for name, rule in RULES.items():
        assert rule.faulty != rule.mended
        assert rule.summary in cli("check", "--explain", name).out


def test_the_page_of_rules_is_current(cli):
    page = Path(__file__).parents[2] / "docs" / "rules.md"
    assert page.read_text(encoding="utf-8") == cli("check", "--explain", "all").out, (
        "run: treeviz check --explain all > docs/rules.md"
    )

from random import Random

import pytest

import treeviz
from checker.foreign_engine import log

STYLES = ["negamax", "finite", "bare leaves", "depths", "deepening", "fail-hard", "strict", "reasons"]
SELECTIVE = ["pvs", "null move", "reductions", "futility", "quiescence", "table", "narrowing"]


def some(seed, names):
    dice = Random(seed)
    return [name for name in names if dice.random() < 0.5]


@pytest.mark.parametrize("technique", ["", *SELECTIVE, "discount", "win distance"])
def test_one_sound_technique_gets_no_error(tmp_path, technique):
    for seed in range(6):
        techniques = [technique, *some(seed, STYLES)]
        assert treeviz.check(log(tmp_path, seed, 5, techniques)).errors == [], (seed, techniques)


@pytest.mark.parametrize("seed", range(40))
def test_any_mix_of_sound_techniques_gets_no_error(tmp_path, seed):
    techniques = some(seed, STYLES + SELECTIVE)
    assert treeviz.check(log(tmp_path, seed, 5, techniques)).errors == [], techniques


@pytest.mark.parametrize(
    ("fault", "needs", "rule"),
    [
        ("start at zero", [], "wrong-backup"),
        ("not negated", [], "wrong-backup"),
        ("wrong end", [], "unsound-cutoff"),
        ("not exchanged", [], "wrong-window"),
        ("no re-search", ["pvs"], "wrong-window"),
        ("last move", [], "wrong-move"),
        ("last wins", ["fail-hard"], "tie-on-bound"),
        ("bound as exact", ["table"], "unsound-table-hit"),
        ("shallow hit", ["table", "deepening"], "unsound-table-hit"),
        ("no cutoff", [], "missed-cutoff"),
        ("not narrowed", [], "window-not-narrowed"),
    ],
)
def test_one_fault_gives_one_finding(tmp_path, fault, needs, rule):
    found = []
    for seed in range(6):
        report = treeviz.check(log(tmp_path, seed, 5, needs + some(seed, ["negamax", "finite", "depths"]), fault))
        found.append([each.rule for each in report.findings if each.rule not in ("poor-ordering", "slow-win")])
    # A fault need not show in every search.
    assert all(rules in ([], [rule]) for rules in found), found
    assert found.count([rule]) >= 2, found


def test_what_was_inferred_is_told(tmp_path):
    report = treeviz.check(log(tmp_path, 1, 4, ["quiescence"]))
    assert any("stand-pat" in gap.reason for gap in report.not_checked)

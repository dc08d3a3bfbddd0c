"""Programs on other games and in other styles. `fresh/` is model-written and model-labelled."""

import json

import pytest

from capture.tracing import HERE, traced

EXPECTED = json.loads((HERE / "fresh" / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_each_fresh_program_gets_its_verdict_and_prints_what_it_prints_untraced(name):
    expected, ran = EXPECTED[name], traced(HERE / "fresh" / name)
    assert (ran.out, ran.err, ran.report.status) == (expected["stdout"], "", 0)
    assert ran.report.searches
    if expected["verdict"] != "error":
        assert ran.errors == []
    if expected["verdict"] != "sound":
        first, last = expected["lines"]
        assert any(found.rule in expected["rules"] and first <= found.line <= last for found in ran.report.findings)

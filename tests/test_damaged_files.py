"""Nothing lost: cut traces in every command, inputs that are never overwritten, and limits under a cap."""

import gzip
import os

import pytest

import treeviz
from treeviz_traces import container


@pytest.fixture(scope="module")
def cut_trace(tmp_path_factory):
    """Two batches and a half of a three-batch search."""
    whole = tmp_path_factory.mktemp("cut") / "whole.tvz"
    treeviz.search("connect4", "alphabeta:depth=7,eval=defensive", moves="3 3 4", output=whole)
    with whole.open("rb") as file:
        batches = [batch for batch in container.ContainerReader(file, "").scan() if batch.rows]
    whole.with_stem("cut").write_bytes(whole.read_bytes()[: batches[1].offset + 1000])
    return whole.with_stem("cut")


def test_a_cut_trace_opens_in_every_command_and_says_so(cli, cut_trace, tmp_path):
    stats, checked = cli("stats", cut_trace, "--json"), cli("check", cut_trace, "--json")
    assert (stats.json()["complete"], stats.json()["events"]) == (False, 65_536)
    assert [finding for finding in checked.json()["findings"] if finding["level"] == "error"] == []
    others = [cli("compare", cut_trace, cut_trace.with_stem("whole"))]
    others += [cli("export", cut_trace, tmp_path / f"out.{ending}") for ending in ("svg", "tvz", "jsonl", "txt")]
    assert [(done.status, "incomplete" in done.err) for done in (stats, checked, *others)] == [(0, True)] * 7
    for ending in ("tvz", "jsonl", "txt"):
        assert cli("stats", tmp_path / f"out.{ending}", "--json").json()["complete"] is False


@pytest.mark.parametrize("size", [0, 3, 500, 2000])
def test_a_trace_cut_before_its_first_batch(cli, cut_trace, tmp_path, size):
    (tmp_path / "stub.tvz").write_bytes(cut_trace.read_bytes()[:size])
    stats = cli("stats", tmp_path / "stub.tvz", "--json").json()
    assert (stats["complete"], stats["events"]) == (False, 0)
    assert cli("check", tmp_path / "stub.tvz").status == 3


def test_a_damaged_trace_is_refused_by_every_command(cli, cut_trace, tmp_path):
    content = bytearray(cut_trace.with_stem("whole").read_bytes())
    content[len(content) // 2] ^= 4
    damaged = tmp_path / "damaged.tvz"
    damaged.write_bytes(content)
    for command in (["stats"], ["check"], ["compare", damaged], ["view", "--no-browser"]):
        assert "damaged" in cli(*command, damaged).refusal()


def test_no_command_overwrites_its_input(cli, tmp_path):
    tree, log = tmp_path / "a tree é.txt", tmp_path / "log.csv"
    tree.write_text("[[1, 2], [3]]")
    log.write_text('{"event": "LEAF", "value": 1}\n')
    for command in (["search", tree, "-o", tree], ["export", log, log], ["stats", log, "-o", log]):
        assert "input" in cli(*command).refusal()
    assert (tree.read_text(), log.read_text()) == ("[[1, 2], [3]]", '{"event": "LEAF", "value": 1}\n')


def test_a_console_that_cannot_show_alpha(cli_process):
    done = cli_process("check", "--explain", "wrong-window", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.status, done.err) == (0, "")
    assert "wrong-window" in done.out


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (1500 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.mark.skipif(os.name != "posix", reason="needs resource limits")
@pytest.mark.parametrize(
    "piece", [b"x" * 2**20, b'{"event": "ENTER"}\n' * 50_000], ids=["endless line", "endless depth"]
)
def test_a_small_file_that_unpacks_to_gigabytes_is_refused_under_a_cap(cli_process, tmp_path, piece):
    (tmp_path / "log.gz").write_bytes(gzip.compress(piece) * 4000)
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    assert "limit" in cli_process("stats", tmp_path / "log.gz", preexec_fn=capped, env=environment).refusal()

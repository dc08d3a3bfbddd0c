import json
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import treeviz

LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler and two workers, in a folder that holds none of the user's files."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK_ONLY]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        scheduler, card = start("scheduler", "--port", "0", "--scheduler-file", "card.json"), folder / "card.json"
        while not (card.exists() and card.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads(card.read_text())["address"]
        workers = [start("worker", address, "--no-nanny", "--nthreads", "1", "--local-directory", ".") for _ in "12"]
        from distributed import Client

        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, scheduler, workers


def test_a_cluster_plays_the_same_games_also_when_a_worker_is_killed_halfway(cluster):
    address, _, workers = cluster
    Path("bots/parts").mkdir(parents=True)
    Path("bots/parts/centre.py").write_text(
        "def stones(grid, player):\n    return sum(row[3] == player for row in grid)\n"
    )
    Path("bots/mine.py").write_text(
        "from parts.centre import stones\ndef score(state, player):\n    return stones(state.grid, player)\n"
    )
    Path("bots/last.py").write_text("def bot(state):\n    return state.moves[-1]\n")
    agents = {
        "relative": "alphabeta:depth=2,eval=bots/mine.py:score",
        "absolute": f"{Path('bots/last.py').absolute()}:bot",
        "live": ("mcts:simulations=30", lambda state, player: 0),
    }

    def kill_halfway(done, total):
        shutil.rmtree("bots", ignore_errors=True)  # from here on, the files exist only as they were sent
        if done >= total // 2:
            workers[0].kill()

    local = treeviz.match("connect4", agents, games=14, workers=1)
    remote = treeviz.match("connect4", agents, games=14, scheduler=address, progress=kill_halfway)
    assert workers[0].wait(timeout=10) != 0
    assert (remote.games, remote.forfeits) == (84, [])
    assert (remote.pairings, remote.duels) == (local.pairings, local.duels)
    assert all(remote.records[number].moves == game.moves for number, game in local.records.items())


def test_losing_the_scheduler_ends_the_match_with_a_message_and_keeps_its_games(cluster):
    address, scheduler, _ = cluster

    def kill_soon(done, total):
        if done >= 5:
            scheduler.kill()

    with pytest.raises(treeviz.TreevizError, match="finished games are kept"):
        treeviz.match("connect4", "random", games=5000, scheduler=address, progress=kill_soon, output="m.tvm")
    assert treeviz.load_match("m.tvm").games >= 5


@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.0.1:port", "tpc://127.0.0.1:8786"])
def test_a_malformed_address_is_refused_before_any_connection(cli, monkeypatch, address):
    monkeypatch.setattr("distributed.Client", lambda *_, **__: pytest.fail("it tried to connect"))
    assert "HOST:8786" in cli("match", "tictactoe", "random", "first", "--scheduler", address).refusal()

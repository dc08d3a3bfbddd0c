"""Native integers wrap only when compiled, so bitboards, keys and dice are tried both ways."""

import shutil
import subprocess
import sys
from pathlib import Path

import treeviz_engine
import treeviz_traces

PROGRAM = """
import treeviz_engine.games.konane as konane
from treeviz_engine.registry import make_agent, make_game

print(konane.__file__.endswith(".py"))
for spec in ("konane", "kalah", "kalah:pits=7,seeds=9", "kalah:pits=8"):
    game = make_game(spec)
    names = ("mcts:simulations=5", "puct:simulations=5,batch=2", "hybrid:simulations=3", "pvs:depth=2,table=on")
    agents = [make_agent(name, game) for name in names]
    while not game.is_over():
        decision = agents[len(game.played) % 4].decide(game)
        game.advance(decision.move)
        print(decision.move_name, decision.value, decision.totals, game.key())
"""


def test_whole_games_are_the_same_compiled_or_not(tmp_path):
    for package in (treeviz_engine, treeviz_traces):
        source = Path(package.__file__).parent
        shutil.copytree(source, tmp_path / source.name, ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    plain, installed = (
        subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=folder, text=True).splitlines()
        for folder in (tmp_path, Path(__file__).parent)
    )
    assert plain[0] == "True"
    assert len(plain) > 100
    assert plain[1:] == installed[1:]

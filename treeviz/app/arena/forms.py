"""What the browser's forms hold, and the choices that they offer."""

import re
from contextlib import suppress
from typing import Any

from treeviz.app.trust import plugged_games, trust_for
from treeviz.app.workspace import View, Workspace
from treeviz_engine.game import Game
from treeviz_engine.registry import GAMES, make_game
from treeviz_engine.spec import Trust
from treeviz_traces.errors import TreevizError

_AGENTS = ("alphabeta:depth=4", "alphabeta:time=1", "mcts", "puct", "hybrid", "random")


def allowed_game(workspace: Workspace, spec: str) -> Game:
    return make_game(spec, trust=trust_for(workspace, spec))


def choices(view: View) -> dict[str, Any]:
    """Suggestions only: any spec may be typed."""
    games = plugged_games(view.workspace)
    others = [plugin for plugin in view.workspace.plugins if plugin not in games]
    evaluations: list[str] = []
    with suppress(TreevizError):  # it is still being typed
        evaluations = list(allowed_game(view.workspace, view.text("game") or "").evaluations)
    return {
        "games": [*(name for name, entry in GAMES.items() if entry.needs == Trust.TRACE), *games],
        "agents": [*_AGENTS, *others],
        "evaluations": [*evaluations, *others],
    }


def listed(view: View) -> list[str]:
    """The rows `label0`, `spec0`, `label1`..., each as it would be typed on the command line."""
    rows: list[tuple[str, str]] = []
    while f"spec{len(rows)}" in view.params:
        label = re.sub(r"[:=(),\s]+", "-", view.params.get(f"label{len(rows)}", "")).strip("-")
        rows.append((label, view.params[f"spec{len(rows)}"].strip()))
    return [f"{label}={spec}" if label else spec for label, spec in rows if spec]

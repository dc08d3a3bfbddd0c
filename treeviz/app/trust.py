"""What a spec from the browser may reach: files only where the command line named them."""

from contextlib import suppress

from treeviz.app.workspace import Workspace
from treeviz_engine.registry import AGENTS, make_game
from treeviz_engine.spec import Spec, Trust
from treeviz_traces.errors import TreevizError


def trust_for(workspace: Workspace, typed: str) -> Trust:
    """A plug-in as it was named, or one of our agents with such a plug-in as its evaluation or network."""
    if typed.strip() in workspace.plugins:
        return Trust.USER
    spec = Spec(typed)
    if spec.file or spec.name not in AGENTS or AGENTS[spec.name].needs > Trust.BROWSER:
        return Trust.BROWSER
    files = [value for value in spec.options.values() if ".py" in value.lower()]
    return Trust.USER if files and all(file in workspace.plugins for file in files) else Trust.BROWSER


def plugged_games(workspace: Workspace) -> list[str]:
    """The plug-ins that are games. The command line does not say which are, and which are agents or evaluations."""
    games = []
    for plugin in workspace.plugins:
        with suppress(TreevizError):
            make_game(plugin)
            games.append(plugin)
    return games

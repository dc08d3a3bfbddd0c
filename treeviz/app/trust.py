"""What a spec from the browser may reach: files only where the command line named them."""

from treeviz.app.workspace import Workspace
from treeviz_engine.registry import AGENTS
from treeviz_engine.spec import Spec, Trust


def trust_for(workspace: Workspace, typed: str) -> Trust:
    """A plug-in as it was named, or one of our agents with such a plug-in as its evaluation or network."""
    if typed.strip() in workspace.plugins:
        return Trust.USER
    spec = Spec(typed)
    if spec.file or spec.name not in AGENTS or AGENTS[spec.name].needs > Trust.BROWSER:
        return Trust.BROWSER
    files = [value for value in spec.options.values() if ".py" in value.lower()]
    return Trust.USER if files and all(file in workspace.plugins for file in files) else Trust.BROWSER

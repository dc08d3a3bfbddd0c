"""How a trace shows itself in Jupyter."""

from html import escape

from treeviz.viewer.offline import replay_page, search_page
from treeviz_traces.search import Search
from treeviz_traces.trace import Trace

_MOST_STEPS = 5_000  # an output is saved with its notebook, and made each time that a trace is shown
_FRAME = (
    'title="Search replay" sandbox="allow-scripts allow-forms" '
    'style="box-sizing: border-box; width: 100%; height: 660px; border: 1px solid #8884; border-radius: 6px"'
)


def notebook_html(shown: Trace | Search) -> str:
    """The offline replay, in a frame that can reach nothing of the notebook."""
    if not shown.steps or (isinstance(shown, Trace) and not shown[-1].steps):
        return f"<pre>{escape(repr(shown))}</pre>"
    page = replay_page(shown, None, _MOST_STEPS) if isinstance(shown, Trace) else search_page(shown, _MOST_STEPS)
    return f'<div><iframe {_FRAME} srcdoc="{escape(page)}"></iframe></div>'

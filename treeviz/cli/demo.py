"""`treeviz demo`."""

from treeviz.cli.view import NoBrowser, Port


def demo(port: Port = None, no_browser: NoBrowser = False) -> None:
    """Open the app, on minimax beside alpha-beta."""
    import treeviz

    treeviz.demo(port=port, browser=not no_browser)

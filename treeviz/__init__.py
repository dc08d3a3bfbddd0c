"""treeviz, the debugger for game-tree search.

`__init__.pyi` is the one list of public names. Each loads on first use, so importing treeviz is instant.
"""

import os
from functools import cache
from importlib import import_module

from treeviz_traces.display import show_with as _show_with

_show_with(lambda shown: import_module("treeviz.viewer.notebook").notebook_html(shown))


@cache
def _homes() -> dict[str, str]:
    with open(os.path.join(__path__[0], "__init__.pyi"), encoding="utf-8") as stub:  # noqa: PTH118, PTH123
        imports = [line.split() for line in stub if line.startswith("from ")]
    return {words[-1]: words[1] for words in imports}


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    if name not in _homes():
        raise AttributeError(f"module 'treeviz' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(_homes()[name]), name))


def __dir__() -> list[str]:
    return sorted(_homes())

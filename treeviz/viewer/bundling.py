"""The viewer's modules and styles as text for one file, which can import nothing."""

import re
from pathlib import Path

_ASSETS = Path(__file__).with_name("assets")
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"/\*\*.*?\*/", re.DOTALL)


def bundled_script(entry: str) -> str:
    """Each module runs in its own function, after those that it imports, and leaves its exports in `modules`."""
    scripts: dict[str, str] = {}

    def add(name: str) -> None:
        source = _COMMENT.sub("", (_ASSETS / name).read_text(encoding="utf-8"))
        for _, imported in _IMPORT.findall(source):
            if imported not in scripts:
                add(imported)
        exports = ", ".join(export for _, export in _EXPORT.findall(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r'const \1 = modules["\2"];', source))
        scripts[name] = f'modules["{name}"] = (() => {{{body}return {{ {exports} }};\n}})();\n'

    add(entry)
    return '"use strict";\nconst modules = {};\n' + "".join(scripts.values())


def bundled_styles() -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in sorted(_ASSETS.glob("*.css")))

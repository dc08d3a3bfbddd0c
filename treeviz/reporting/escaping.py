"""Users' text as text, in each language that we write: never as markup, a command or a formula."""

import html
import re
import unicodedata

from treeviz.reporting.wording import printable

_MARKDOWN_SPECIALS = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*(e[+-]?\d+)?|inf)")

_TEX_SIGNS = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{sign: f"${sign}$" for sign in "<>|"},
    # After \\, a bracket or a star would be read as its argument.
    **{sign: "{" + sign + "}" for sign in "[]*`"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    '"': "''",
    "\n": " ",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "…": r"\dots{}",
    "∞": r"$\infty$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "≠": r"$\neq$",
    "≈": r"$\approx$",
    "×": r"$\times$",
    "±": r"$\pm$",
    "·": r"$\cdot$",
    "→": r"$\rightarrow$",
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "µ": r"$\mu$",
    "½": "1/2",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "æ": r"\ae{}",
    "ł": r"\l{}",
    "’": "'",
    "“": "``",
    "”": "''",
}
_TEX_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def markup_text(text: str) -> str:
    """For HTML, SVG and XML, in an element or an attribute."""
    return html.escape(printable(text))


def markdown_text(text: str) -> str:
    one_line = " ".join(printable(text).splitlines())
    return html.escape(_MARKDOWN_SPECIALS.sub(r"\\\g<0>", one_line), quote=False)


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    return "'" * bool(_FORMULA.match(text) and not _NUMBER.fullmatch(text)) + printable(text)


def tex_text(text: str) -> str:
    """Plain ASCII that any LaTeX engine compiles with no package. What it has no sign for reads U+4E2D."""
    return "".join(map(_tex_character, unicodedata.normalize("NFC", printable(text))))


def _tex_character(character: str) -> str:
    if character in _TEX_SIGNS or character.isascii():
        return _TEX_SIGNS.get(character, character)
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _TEX_ACCENTS:
        return f"\\{_TEX_ACCENTS[accents[0]]}{{{letter}}}"
    return f"U+{ord(character):04X}"

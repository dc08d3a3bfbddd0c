"""An event as a user gives it: in words and Python values, with most of it left unsaid."""

# Compiled by mypyc.

import re
from hashlib import blake2b
from math import inf, isnan
from numbers import Integral
from typing import Any, Final

from mypy_extensions import i64

from treeviz_traces import vocabulary as codes
from treeviz_traces.errors import TraceError, shorten, unknown
from treeviz_traces.vocabulary import NOT_A_NUMBER, ROUNDED, UNKNOWN, UNKNOWN_DEPTH, UNKNOWN_MOVE

UNSAID: Final = -1
_LARGEST_EXACT: Final = 2**53
_LARGEST_COUNT: Final = 2**48
_NO_NUMBER: Final = frozenset(["", "n/a", "none", "null", "nan", "-nan", "?"])
_NUMBER: Final = re.compile(r"[-+]?(?:(\d{1,400})|(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[-+]?\d+)?|inf(?:inity)?)", re.ASCII)


def _plain(word: str) -> str:
    return re.sub(r"[-_\s]", "", word.lower())


class Words:
    """The names of one column's codes, in any letter case, with spaces, hyphens or underscores."""

    def __init__(self, kind: str, names: dict[str, int]) -> None:
        self._kind = kind
        self._names = [name for name in names if name]
        self._codes = {**{_plain(name): code for name, code in names.items()}, **names}

    def find(self, word: object) -> i64:
        if not isinstance(word, str):
            return UNSAID
        code = self._codes.get(word)
        if code is None:
            code = self._codes.get(_plain(word))
            if code is None:
                return UNSAID
            if len(self._codes) < 200:
                self._codes[word] = code
        return code

    def code(self, word: object) -> i64:
        code = self.find(word)
        if code == UNSAID:
            raise unknown(self._kind, str(word), self._names)
        return code


def _numbered(names: tuple[str, ...]) -> dict[str, int]:
    return {name: code for code, name in enumerate(names)}


_MARK_BITS: Final = {name: 1 << bit for bit, name in enumerate(codes.MARK_NAMES)}
EVENTS: Final = Words("event", _numbered(codes.EVENT_NAMES))
SIDES: Final = Words("side", _numbered(codes.SIDE_NAMES))
BOUNDS: Final = Words("bound", _numbered(codes.BOUND_NAMES))
MARKS: Final = Words("mark", _MARK_BITS)
REASONS: Final = Words("reason", {**_MARK_BITS, **_numbered(codes.REASON_NAMES)})


class Draft:
    """Each field starts as not known. `Composer` fills in what follows from the rest."""

    def __init__(self, event: i64) -> None:
        unknown_number = UNKNOWN
        self.event = event
        self.move: i64 = UNKNOWN_MOVE
        self.side: i64 = UNSAID
        self.sign: i64 = 0
        self.value = unknown_number
        self.alpha = unknown_number
        self.beta = unknown_number
        self.depth: i64 = UNKNOWN_DEPTH
        self.bound: i64 = codes.NO_BOUND
        self.reason: i64 = codes.NO_REASON
        self.marks: i64 = 0
        self.key: i64 = 0
        self.site: i64 = 0
        self.count: i64 = 0
        self.total = unknown_number
        self.prior = unknown_number
        self.score = unknown_number
        self.position = ""
        self.fields: dict[str, Any] | None = None

    def set_detail(self, name: str, detail: object) -> None:
        """Set a field by the name that it has in JSON Lines. Any other name is a field of the user's own."""
        if name == "alpha":
            self.alpha = to_float(detail)
        elif name == "beta":
            self.beta = to_float(detail)
        elif name == "side":
            self.side = SIDES.code(detail)
        elif name == "depth":
            self.depth = UNKNOWN_DEPTH if abs(to_float(detail)) == inf else to_whole(detail, name)
        elif name == "reason":
            self.set_reason(detail)
        elif name == "bound":
            self.bound = BOUNDS.code(detail)
        elif name == "key":
            self.set_key(detail)
        elif name == "position":
            self.position = str(detail)
        else:
            self._set_rare_detail(name, detail)

    def _set_rare_detail(self, name: str, detail: object) -> None:
        if name == "marks":
            for mark in detail if isinstance(detail, list | tuple) else [detail]:
                self.marks |= MARKS.code(mark)
        elif name == "sign":
            self.sign = -1 if to_float(detail) < 0 else 1
        elif name in ("visits", "count"):
            self.count = min(max(0, to_whole(detail, name)), _LARGEST_COUNT)
        elif name == "total":
            self.total = to_float(detail)
        elif name == "prior":
            self.prior = to_float(detail)
        elif name == "score":
            self.score = to_float(detail)
        elif name == "stand_pat":
            self.value = to_float(detail)
            self.marks |= codes.QUIESCENCE
        elif name == "fields" and isinstance(detail, dict):
            self.fields = {**(self.fields or {}), **detail}
        else:
            self.set_field(name, detail)

    def set_value(self, value: object) -> None:
        """A value that cannot be compared safely is marked, and its own text is kept in the fields."""
        number = parse_number(value) if isinstance(value, str) else value
        self.value = to_float(number)
        if isnan(self.value):
            self.marks |= NOT_A_NUMBER
        elif abs(self.value) >= _LARGEST_EXACT and isinstance(number, Integral) and abs(int(number)) > _LARGEST_EXACT:
            self.marks |= ROUNDED
        else:
            return
        self.set_field("exact value", shorten(str(value), 400))

    def set_reason(self, word: object) -> None:
        """Some reasons say why a node was searched, not why it ended: those are stored as marks."""
        code, mark = REASONS.code(word), MARKS.find(word)
        ends_in_null_move = mark == codes.NULL_MOVE_SEARCH and self.event in (codes.EXIT, codes.PRUNED)
        if mark == UNSAID or ends_in_null_move:
            self.reason = code
        else:
            self.marks |= mark

    def set_key(self, key: object) -> None:
        if isinstance(key, int) and -(2**63) <= key < 2**64:
            self.key = key if key < 2**63 else key - 2**64
        else:
            digest = blake2b(repr(key).encode(errors="replace"), digest_size=8).digest()
            self.key = int.from_bytes(digest, "little", signed=True)

    def set_field(self, name: str, field: object) -> None:
        if self.fields is None:
            self.fields = {}
        self.fields[name] = field


def parse_number(text: str) -> Any:
    """An int, a float, or None for a word such as N/A."""
    if text == "inf":
        return inf
    if text == "-inf":
        return -inf
    word = text.strip().lower().replace("−", "-").replace("–", "-").replace("∞", "inf")
    if word in _NO_NUMBER:
        return None
    found = _NUMBER.fullmatch(word)
    if found is None:
        raise TraceError(f"{shorten(text)!r} is not a number.")
    return int(word) if found[1] else float(word)


def to_float(number: object) -> float:
    """NaN for None and for anything else that is no number."""
    if isinstance(number, float):
        return number
    if isinstance(number, int) and -_LARGEST_EXACT <= number <= _LARGEST_EXACT:
        return float(number)
    given: Any = parse_number(number) if isinstance(number, str) else number
    if given is None:
        return UNKNOWN
    try:
        return float(given)
    except OverflowError:
        return inf if given > 0 else -inf
    except (TypeError, ValueError):
        return UNKNOWN


def to_whole(number: object, name: str) -> i64:
    """A count or a depth. A fraction of a ply is dropped."""
    converted = to_float(number)
    if not abs(converted) <= _LARGEST_EXACT:
        raise TraceError(f"{name} must be a whole number, not {shorten(str(number))}.")
    return int(converted)

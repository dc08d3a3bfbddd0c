"""What an instrumented Monte Carlo search calls. It writes raw facts, and never lets a fault of its own out."""

import sys
from _thread import get_ident
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic
from typing import Any

from treeviz.capturing.describing import move_text, position_text
from treeviz.capturing.encoding import as_number
from treeviz.capturing.mcts.messages import BEGAN, CHANGED, CLASS_FIELD, FORGOTTEN, HELD, PASSED_OVER, SEEN, TOPIC
from treeviz.capturing.probe import PROBE
from treeviz.capturing.shapes import (
    BUFFER,
    MACHINERY,
    PRINTED_RECORD,
    RECORD,
    SCALAR,
    attributes,
    field_names,
    shape_of,
)

_FLUSH_SECONDS = 0.05
_MOST_FACTS = 4000
_MOST_NODES = 100_000  # known nodes are kept alive, so that their ids stay theirs
_MOST_FIELDS = 24
_MOST_STATE_PARTS = 5
_PLAIN = (int, float, bool, type(None))
_CONTAINERS = (list, tuple, set, frozenset, dict)
_NAN = float("nan")


class _Node:
    __slots__ = ("before", "is_held", "number", "subject")

    def __init__(self, number: int, subject: object, is_held: bool) -> None:
        self.number = number
        self.subject = subject
        self.is_held = is_held  # by a parent that is known, or not an object at all
        self.before: dict[int, float] = {}  # by store


class _Thread:
    def __init__(self) -> None:
        self.facts: list[tuple[object, ...]] = []
        self.nodes: dict[object, _Node] = {}
        self.last = _Node(0, None, True)
        self.flushed_at = monotonic()
        self.numbered = 0


class Watcher:
    def __init__(self) -> None:
        self._threads: dict[int, _Thread] = {}

    def turn(self, scope: int) -> None:
        thread = self._thread()
        if len(thread.facts) > _MOST_FACTS or monotonic() - thread.flushed_at > _FLUSH_SECONDS:
            self._flush(get_ident(), thread)
        thread.facts.append((BEGAN, scope))

    def call(self, scope: int) -> None:
        called = sys._getframe(1)
        if called.f_back is None or called.f_back.f_code is not called.f_code:
            self.turn(scope)

    def before(
        self, store: int, part: int | None, holder: object, table: object, key: object, row: object = None
    ) -> None:
        with suppress(Exception):
            _node(self._thread(), holder, table, key, row).before[store] = _read(holder, table, key, part)

    def after(
        self,
        store: int,
        part: int | None,
        reward: object,
        holder: object,
        table: object,
        key: object,
        row: object = None,
    ) -> None:
        with suppress(Exception):
            thread = self._thread()
            node = _node(thread, holder, table, key, row)
            thread.facts.append(
                (CHANGED, store, node.number, node.before[store], _read(holder, table, key, part), _number(reward))
            )

    def tally(self, store: int, holder: object, outcome: object) -> None:
        with suppress(Exception):
            thread = self._thread()
            node = _node(thread, holder, None, None, None)
            thread.facts.append((CHANGED, store, node.number, None, _number(outcome), _NAN))

    def finish(self) -> None:
        threads, self._threads = self._threads, {}
        for identity, thread in threads.items():
            self._flush(identity, thread)

    def _thread(self) -> _Thread:
        return self._threads.get(get_ident()) or self._threads.setdefault(get_ident(), _Thread())

    def _flush(self, identity: int, thread: _Thread) -> None:
        facts, thread.facts, thread.flushed_at = thread.facts, [], monotonic()
        if len(thread.nodes) > _MOST_NODES:
            recent = {fact[2] for fact in facts if fact[0] == CHANGED}
            thread.nodes = {name: node for name, node in thread.nodes.items() if node.number in recent}
            facts.append((FORGOTTEN, recent))
        PROBE.send(TOPIC, (identity, facts))


def _read(holder: object, table: object, key: object, part: int | None) -> float:
    """A number that is not there yet is NaN."""
    entry = _entry(holder, table, key)
    return _number(entry if part is None or entry is None else entry[part])


def _entry(holder: Any, table: Any, key: Any) -> Any:
    """Looking must not add it to a defaultdict."""
    source = holder if table is None else table
    if isinstance(source, dict):
        return dict.get(source, key)
    if table is None and isinstance(key, str):
        return object.__getattribute__(holder, key)
    return source[key] if isinstance(source, list) or shape_of(source) == BUFFER else None


def _number(value: Any) -> float:
    """A network's value is often an array or a tensor of one number."""
    is_array = type(value).__module__ in ("numpy", "torch") and hasattr(value, "item")
    return as_number(value.item() if is_array else value)


def _node(thread: _Thread, holder: object, table: object, key: object, row: object) -> _Node:
    if table is not None:
        name = (id(holder), row, key)
        return thread.nodes.get(name) or _meet(thread, name, holder, _key_fields(key, row), None)
    node = thread.nodes.get(id(holder)) or _meet_object(thread, holder)
    last, thread.last = thread.last, node
    if last is not node and not (node.is_held and last.is_held):
        _link(thread, node, last)
        _link(thread, last, node)
        _link_across_gap(thread, node, last)
        _link_across_gap(thread, last, node)
    return node


def _meet(thread: _Thread, name: object, subject: object, fields: dict[str, object], parent: _Node | None) -> _Node:
    thread.numbered += 1
    node = thread.nodes[name] = _Node(thread.numbered, subject, isinstance(name, tuple))
    thread.facts.append((SEEN, node.number, fields, parent.number if parent else 0))
    return node


def _meet_object(thread: _Thread, subject: object) -> _Node:
    """Its ancestors are met first, since a faulty update may never reach them."""
    line = [subject]
    while id(line[-1]) not in thread.nodes and (above := _parent(line[-1])) is not None and len(line) < _MOST_NODES:
        line.append(above)
    node = thread.nodes.get(id(line[-1])) or _meet(thread, id(line[-1]), line[-1], _fields(line[-1]), None)
    for below in reversed(line[:-1]):
        parent, node = node, _meet(thread, id(below), below, _fields(below), node)
        _link(thread, parent, node)
    return node


def _link(thread: _Thread, parent: _Node, child: _Node) -> None:
    if not child.is_held and (found := _seat(parent.subject, child.subject)) is not None:
        child.is_held = True
        thread.facts.append((HELD, parent.number, child.number, *found))


def _link_across_gap(thread: _Thread, upper: _Node, lower: _Node) -> None:
    """Without parent links, only the containers show that an update has passed over a node."""
    containers = [] if lower.is_held else _parts(upper.subject).values()
    for entry in (entry for part in containers if isinstance(part, _CONTAINERS) for entry in _entries(part)):
        middle = thread.nodes.get(id(entry[1]))
        if middle is not None and _seat(middle.subject, lower.subject) is not None:
            thread.facts.append((PASSED_OVER, upper.number, middle.number, lower.number))
            return


def _parts(subject: object) -> dict[str, Any]:
    if isinstance(subject, dict):
        return {name: part for name, part in dict.items(subject) if isinstance(name, str)}
    if isinstance(subject, tuple | list):
        return dict(zip(field_names(subject) if isinstance(subject, tuple) else (), subject, strict=False)) or {
            str(index): part for index, part in enumerate(subject[:_MOST_FIELDS])
        }
    return attributes(subject) if _is_record(subject) else {}


def _is_record(subject: object) -> bool:
    return not isinstance(subject, (*_PLAIN, str, *_CONTAINERS)) and shape_of(subject) in (RECORD, PRINTED_RECORD)


def _parent(subject: object) -> object:
    kin = (part for part in _parts(subject).values() if type(part) is type(subject) and part is not subject)
    return next((part for part in kin if _seat(part, subject) is not None), None)


def _seat(parent: object, child: object) -> tuple[str | None, int] | None:
    """The key, if any, and the index under which one of the parent's containers holds the child."""
    for part in _parts(parent).values():
        if isinstance(part, _CONTAINERS):
            for index, (key, item) in enumerate(_entries(part)):
                if item is child or key is child:
                    move = key if item is child else item
                    return None if move is None else move_text(move), index
    return None


def _entries(container: Any) -> Iterator[tuple[object, object]]:
    if isinstance(container, dict):
        return iter(dict.items(container))
    return (item if type(item) is tuple and len(item) == 2 else (None, item) for item in container)


def _fields(subject: object) -> dict[str, object]:
    """A node's own fields, and those of the state in it: numbers as they are, the rest as text."""
    fields: dict[str, object] = {}
    for name, part in _parts(subject).items():
        if not _holds_nodes(part, subject):
            _describe_with_parts(fields, name, part, subject)
    return fields


def _describe_with_parts(fields: dict[str, object], name: str, state: object, owner: object) -> None:
    has_names = _is_record(state) or (isinstance(state, tuple) and field_names(state))
    inner = _parts(state) if has_names or _is_board_with_extras(state) else {}
    if has_names:
        fields[f"{name}.{CLASS_FIELD}"] = type(state).__name__
    prints_itself = _is_record(state) and shape_of(state) == PRINTED_RECORD
    for inner_name, part in inner.items():
        if type(part) in _PLAIN or not (prints_itself or _is_record(part) or _holds_nodes(part, owner)):
            _describe(fields, f"{name}.{inner_name}", part)
    if prints_itself or len(inner) <= _MOST_FIELDS:
        _describe(fields, name, state)


def _is_board_with_extras(state: object) -> bool:
    """As `(board, player)` is, and a tuple of cells or of rows is not."""
    return (
        type(state) is tuple
        and len(state) <= _MOST_STATE_PARTS
        and len({type(part) for part in state} - {type(None)}) > 1
    )


def _holds_nodes(part: Any, subject: object) -> bool:
    if not _is_record(subject) and not isinstance(subject, dict):
        return False
    key, first = next(_entries(part), (None, None)) if isinstance(part, _CONTAINERS) else (None, None)
    return type(subject) in (type(part), type(key), type(first)) or _is_record(first)


def _key_fields(key: object, row: object) -> dict[str, object]:
    fields: dict[str, object] = {}
    parts = {f"key[{place}]": part for place, part in enumerate(key)} if type(key) is tuple and len(key) <= 3 else {}
    if all(type(part) in _PLAIN for part in parts.values()):
        parts["key"] = key
    for name, part in (parts if row is None else {**parts, "row": row}).items():
        _describe_with_parts(fields, name, part, None)
    return fields


def _describe(fields: dict[str, object], name: str, part: Any) -> None:
    if type(part) in _PLAIN:
        fields[name] = part
    elif isinstance(part, bytes):
        return
    elif isinstance(part, (str, *_CONTAINERS)) or shape_of(part) not in (MACHINERY, SCALAR):
        fields[name] = position_text(part)
    elif shape_of(part) == SCALAR:
        fields[name] = int(part) if hasattr(part, "__index__") else as_number(part)

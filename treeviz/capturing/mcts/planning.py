"""Puts the watcher's hooks around a search's stores, and at the start of each loop and function that can reach them."""

import ast
import re
from copy import deepcopy
from itertools import count
from weakref import WeakKeyDictionary

from treeviz.capturing.edits import PROBE_NAME, Edits, Rewriter, read
from treeviz.capturing.mcts.finding import (
    Cell,
    Division,
    Statistics,
    explores,
    field_of,
    fields_behind,
    find_statistics,
    parts_behind,
)
from treeviz.capturing.mcts.messages import TOPIC, Place, Plan, Store
from treeviz.capturing.mcts.watcher import Watcher
from treeviz.capturing.probe import PROBE
from treeviz.capturing.project import Function, Project, SourceModule
from treeviz.capturing.syntax import called_name, constant_number, is_minus, own_nodes

# The data cannot tell a misère game from a search that plays to lose, so the author's words may excuse it.
_LAST_MOVE_LOSES = re.compile(
    r"mis[eè]re|poison|chomp|suicide|giveaway|(?:whoever|who|last)\b(?!.*(?:cannot|can't|no |unable))[^.\n]*\blos[et]",
    re.I,
)
_LINES_AROUND = 4
_numbers = count(1)


class _Planner:
    """Plans for a whole project. A module's edits wait until that module is asked for."""

    def __init__(self) -> None:
        self.edits: dict[SourceModule, Edits] = {}
        self._functions_seen = 0
        self._watched: set[ast.AST] = set()

    def catch_up(self, project: Project) -> None:
        if len(project.functions) == self._functions_seen:
            return
        self._functions_seen = len(project.functions)
        for statistics in find_statistics(project):
            cells = statistics.counts + statistics.totals
            if not any(cell.target in self._watched for cell in cells):
                self._watched.update(cell.target for cell in cells)
                _start_watcher()
                stores = {self._watch(cell): _store(cell, statistics) for cell in cells}
                PROBE.send(TOPIC, _plan(project, statistics, stores, self._mark_scopes(project, cells)))

    def _edits_of(self, function: Function) -> Edits:
        return self.edits.setdefault(function.module, Edits(0))

    def _watch(self, cell: Cell) -> int:
        store, edits = next(_numbers), self._edits_of(cell.function)
        edits.before[cell.statement].append(_hook("before", ast.Constant(store), *_address(cell)))
        edits.after[cell.statement].append(_hook("after", ast.Constant(store), *_address(cell)))
        return store

    def _mark_scopes(self, project: Project, cells: list[Cell]) -> set[int]:
        callees = {call: project.callees(function, call) for function in project.functions for call in function.calls}
        reaching: set[Function] = set()
        leads: set[ast.AST] = {cell.statement for cell in cells}
        while fresh := {f for f in project.functions if f not in reaching and not leads.isdisjoint(f.nodes)}:
            reaching |= fresh
            leads |= {call for call, called in callees.items() if not fresh.isdisjoint(called)}
        scopes = set()
        for function in reaching:
            loops = [node for node in function.nodes if isinstance(node, ast.For | ast.While)]
            starts = [("turn", loop.body[0]) for loop in loops if not leads.isdisjoint(own_nodes(loop))]
            if isinstance(function.node, ast.FunctionDef):
                starts.append(("call", function.node.body[ast.get_docstring(function.node) is not None]))
            for hook, statement in starts:
                scopes.add(scope := next(_numbers))
                self._edits_of(function).before[statement].insert(0, _hook(hook, ast.Constant(scope)))
        return scopes


_planners: WeakKeyDictionary[Project, _Planner] = WeakKeyDictionary()


def instrument(project: Project, module: SourceModule) -> bool:
    planner = _planners.setdefault(project, _Planner())
    planner.catch_up(project)
    edits = planner.edits.pop(module, None)
    if edits is not None:
        Rewriter([edits]).visit(module.tree)
    return edits is not None


def _start_watcher() -> None:
    if TOPIC not in PROBE.extensions:
        watcher = PROBE.extensions[TOPIC] = Watcher()
        PROBE.at_flush.append(watcher.finish)


def _hook(method: str, *arguments: ast.expr) -> ast.stmt:
    call = ast.Call(read(f"{PROBE_NAME}.extensions[{TOPIC!r}].{method}"), list(arguments), [])
    return ast.Expr(ast.BoolOp(ast.And(), [read(f"{PROBE_NAME}.is_on"), call]))


def _address(cell: Cell) -> list[ast.expr]:
    """The node or its table's holder, the table or None, the field or key and, for `visits[state][move]`, the row."""
    target = deepcopy(cell.target)
    if isinstance(target, ast.Attribute):
        is_private = target.attr.startswith("__") and not target.attr.endswith("__")
        prefix = f"_{cell.function.owner.lstrip('_')}" if is_private else ""
        return [target.value, ast.Constant(None), ast.Constant(prefix + target.attr)]
    if isinstance(target.slice, ast.Constant):
        return [target.value, ast.Constant(None), target.slice]
    table = target.value
    if isinstance(table, ast.Subscript) and not isinstance(table.slice, ast.Constant):
        return [ast.Constant(None), table, target.slice, deepcopy(table.slice)]
    holder = deepcopy(table.value) if isinstance(table, ast.Attribute | ast.Subscript) else ast.Constant(None)
    return [holder, table, target.slice]


def _place(function: Function, node: ast.expr | ast.stmt) -> Place:
    return function.module.file, node.lineno, function.qualname


def _store(cell: Cell, statistics: Statistics) -> Store:
    is_count = cell in statistics.counts
    replaces = not (is_count or cell.builds_on_itself() or _keeps_means(statistics))
    return Store(is_count, replaces, _place(cell.function, cell.statement))


def _keeps_means(statistics: Statistics) -> bool:
    """A sum is divided by the visits where it is read; a mean, only where it is written."""
    written = {part for cell in statistics.totals for part in parts_behind(cell.function, cell.statement)}
    field = statistics.totals[0].field if statistics.totals else ""
    return not any(field in division.above for division in statistics.divisions if division.node not in written)


def _selection(statistics: Statistics) -> Division:
    """The division that selection most likely reads: of the total, in a function that explores."""
    total = statistics.totals[0].field if statistics.totals else ""
    return max(
        statistics.divisions,
        key=lambda division: (any(map(explores, division.function.nodes)), total in division.above),
    )


def _plan(project: Project, statistics: Statistics, stores: dict[int, Store], scopes: set[int]) -> Plan:
    counter, selection = statistics.counts[0], _selection(statistics)
    update = (statistics.totals or statistics.counts)[-1]
    total = update.field if statistics.totals else ""
    lines = [(cell.function.module, cell.statement.lineno) for cell in statistics.counts + statistics.totals]
    sources: dict[str, dict[int, str]] = {}
    for module, line in [*lines, (selection.function.module, selection.node.lineno)]:
        near = range(max(1, line - _LINES_AROUND), min(line + _LINES_AROUND, len(module.lines)) + 1)
        sources.setdefault(module.file, {}).update({number: module.lines[number - 1] for number in near})
    return Plan(
        visits=counter.field,
        total=total,
        stores=stores,
        scopes=scopes,
        update=_place(update.function, update.statement),
        selection=_place(selection.function, selection.node),
        keeps_means=bool(total) and _keeps_means(statistics),
        has_virtual_loss=statistics.has_virtual_loss,
        reads_parent_count=any(_reads_count(division.function, counter.field) for division in statistics.divisions),
        credits_by_player=any(_compares_players(cell) for cell in statistics.totals),
        turns_in_selection=_turns(selection.function, total),
        last_move_loses=any(_LAST_MOVE_LOSES.search(module.source) for module in project.modules.values()),
        sources=sources,
    )


def _reads_count(function: Function, count_field: str) -> bool:
    """Whether exploration grows with a node's own visits, and not with the sum of its children's."""
    for node in function.nodes:
        if isinstance(node, ast.Call) and explores(node) and node.args:
            parts = list(parts_behind(function, node.args[0]))
            is_simple = not any(called_name(part) == "sum" or isinstance(part, ast.Div) for part in parts)
            if is_simple and any(field_of(part) == count_field for part in parts):
                return True
    return False


def _compares_players(cell: Cell) -> bool:
    tests = [
        node.test for node in cell.function.nodes if isinstance(node, ast.If) and cell.statement in own_nodes(node)
    ]
    parts = [part for source in (cell.value, *tests) for part in ast.walk(source)]
    return any(isinstance(part, ast.Compare | ast.Call | ast.Subscript) for part in parts)


def _turns(function: Function, total: str) -> bool:
    for node in function.nodes:
        is_mirror = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) and constant_number(node.left) == 1
        is_choice = isinstance(node, ast.IfExp) and any(map(is_minus, (node.body, node.orelse)))
        if is_choice or ((is_mirror or is_minus(node)) and total in fields_behind(function, node)):
            return True
    return any(called_name(node) == "min" for node in function.nodes)

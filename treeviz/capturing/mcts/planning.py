"""Puts the watcher's hooks around a search's stores, and at the start of each loop and function that can reach them."""

import ast
from copy import deepcopy
from itertools import count
from weakref import WeakKeyDictionary

from treeviz.capturing.edits import PROBE_NAME, Edits, Rewriter, read
from treeviz.capturing.mcts.evidence import plan_of, reward_of, store_of
from treeviz.capturing.mcts.finding import (
    Cell,
    Statistics,
    find_statistics,
)
from treeviz.capturing.mcts.flow import Flow
from treeviz.capturing.mcts.messages import TOPIC
from treeviz.capturing.mcts.watcher import Watcher
from treeviz.capturing.probe import PROBE
from treeviz.capturing.project import Function, Project, SourceModule
from treeviz.capturing.syntax import own_nodes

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
                flow = Flow(project)
                stores = {self._watch(cell, statistics): store_of(cell, statistics, flow) for cell in cells}
                PROBE.send(TOPIC, plan_of(project, flow, statistics, stores, self._mark_scopes(flow, cells)))

    def _edits_of(self, function: Function) -> Edits:
        return self.edits.setdefault(function.module, Edits(0))

    def _watch(self, cell: Cell, statistics: Statistics) -> int:
        store, edits = next(_numbers), self._edits_of(cell.function)
        if statistics.tallies_outcomes and cell in statistics.totals:
            holder, _, outcome = _address(cell)
            edits.after[cell.statement].append(_hook("tally", ast.Constant(store), holder, outcome))
        else:
            part, reward = ast.Constant(cell.part), read(reward_of(cell, statistics) or "None")
            edits.before[cell.statement].append(_hook("before", ast.Constant(store), part, *_address(cell)))
            edits.after[cell.statement].append(_hook("after", ast.Constant(store), part, reward, *_address(cell)))
        return store

    def _mark_scopes(self, flow: Flow, cells: list[Cell]) -> set[int]:
        reaching, leads = flow.leading_to(cell.statement for cell in cells)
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

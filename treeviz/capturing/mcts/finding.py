"""Finds a Monte Carlo search in source by what it does, whatever its names are.

Its visits are a field that is counted up and divided by, in a program with a square root or a logarithm. Its total is
the field of the same node that changes beside them.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from treeviz.capturing.project import Function, Project
from treeviz.capturing.syntax import called_name, constant_number, is_minus, last_name, place, target_paths

_EXPLORATION_CALLS = ("sqrt", "log", "log2", "log1p", "isqrt", "pow")
_CONSTRUCTORS = ("__init__", "__post_init__", "__new__")


@dataclass(eq=False)
class Cell:
    """One statement's store to `node.field`, `node["field"]`, `table[key]` or `holder.table[key]`.

    In `table[key] = (visits + 1, total + reward)`, each `part` is a cell.
    """

    function: Function
    statement: ast.stmt
    target: ast.Attribute | ast.Subscript
    value: ast.expr
    part: int | None = None

    @cached_property
    def field(self) -> str:
        return field_of(self.target) if self.part is None else str(self.part)

    @cached_property
    def node(self) -> str:
        """Equal for the stores to one node's fields."""
        target = self.target
        if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Constant):
            return f"[{ast.unparse(target.slice)}]"
        return ast.unparse(target.value)

    @property
    def operator(self) -> ast.operator | None:
        return self.statement.op if isinstance(self.statement, ast.AugAssign) else None

    def builds_on_itself(self) -> bool:
        return self.operator is not None or self.field in fields_behind(self.function, self.value)

    def counts_up(self) -> bool:
        if self.operator is not None:
            return isinstance(self.operator, ast.Add)
        return _adds_one(self.value) or constant_number(self.value) == 1

    def takes_back(self) -> bool:
        return isinstance(self.operator, ast.Sub) or any(
            isinstance(part, ast.Sub | ast.USub) for part in ast.walk(self.value)
        )


@dataclass
class Division:
    function: Function
    node: ast.expr
    above: set[str]
    below: set[str]


@dataclass
class Statistics:
    """A search's stores to its visits and to its totals, and the divisions by its visits."""

    counts: list[Cell]
    totals: list[Cell]
    divisions: list[Division]
    has_virtual_loss: bool = False
    tallies_outcomes: bool = False  # as in `node.results[winner] += 1`, where the winner is 1, -1 or 0


def field_of(node: ast.AST) -> str:
    """The field that an expression reads: "n" for `node.n`, `node["n"]`, `n[key]`, `self.n[key]` and `n.get(key)`."""
    if isinstance(node, ast.Subscript):
        return str(node.slice.value) if isinstance(node.slice, ast.Constant) else field_of(node.value) or place(node)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "get":
        return last_name(place(node.func.value))
    return node.attr if isinstance(node, ast.Attribute) else ""


def parts_behind(function: Function, expression: ast.AST) -> Iterator[ast.AST]:
    """The parts of an expression, and of whatever the function assigns to the local variables in it."""
    waiting, followed = [expression], set()
    while waiting:
        for part in ast.walk(waiting.pop()):
            yield part
            if isinstance(part, ast.Name) and part.id not in followed:
                followed.add(part.id)
                waiting += _assigned(function, part.id)


def fields_behind(function: Function, expression: ast.AST) -> set[str]:
    return {field_of(part) for part in parts_behind(function, expression)} - {""}


def explores(node: ast.AST) -> bool:
    is_root = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow) and constant_number(node.right) == 0.5
    return is_root or called_name(node) in _EXPLORATION_CALLS


def find_statistics(project: Project) -> list[Statistics]:
    """Each module that counts is matched with its own formula or, if it has none, with those of the others."""
    exploring = [function for function in project.functions if any(map(explores, function.nodes))]
    if not exploring:
        return []
    getters = _getters(project)
    passed = _fields_passed(project, exploring)
    divisions = {
        module: [
            found for function in module.functions for found in _divisions(function, getters, passed.get(function, {}))
        ]
        for module in dict.fromkeys(function.module for function in exploring)
    }
    everywhere = [division for own in divisions.values() for division in own]
    found = []
    for module in project.modules.values():
        cells = [
            cell for function in module.functions if function.name not in _CONSTRUCTORS for cell in _cells(function)
        ]
        found += _match(cells, divisions.get(module, everywhere), exploring, getters)
    return found


def _match(
    cells: list[Cell], divisions: list[Division], exploring: list[Function], getters: dict[str, set[str]]
) -> list[Statistics]:
    divisors = {field for division in divisions if division.function in exploring for field in division.below}
    counted = {cell.field for cell in cells if cell.counts_up()}
    candidates = counted & divisors or counted & {field for division in divisions for field in division.below}
    # Side statistics, such as RAVE's, are divided by too, but only the true visits steer exploration.
    steering = {
        field
        for function in exploring
        for node in function.nodes
        if explores(node)
        for name in fields_behind(function, node)
        for field in (name, *getters[name])
    }
    found = [
        statistics
        for count in sorted(candidates)
        for statistics in _group(count, cells, [division for division in divisions if count in division.below])
    ]
    whole = [statistics for statistics in found if statistics.totals]
    steered = [statistics for statistics in whole if statistics.counts[0].field in steering]
    return steered or whole or [statistics for statistics in found if statistics.counts[0].field in steering][:1]


def _group(count: str, cells: list[Cell], divisions: list[Division]) -> Iterator[Statistics]:
    counts = [cell for cell in cells if cell.field == count]
    averaged = {field for division in divisions for field in division.above} - {count}
    nodes = {(cell.function, cell.node) for cell in counts}
    beside = [cell for cell in cells if cell.field != count and (cell.function, cell.node) in nodes]
    totals = [cell for cell in beside if cell.field in averaged]
    totals = totals or [cell for cell in cells if cell.field in averaged and cell.builds_on_itself()]
    totals = totals or [cell for cell in cells if any(division.above == {cell.field} for division in divisions)]
    totals = totals or [cell for cell in beside if count in fields_behind(cell.function, cell.value)]
    totals = [cell for cell in totals if cell.field != count and _is_keyed(cell) == _is_keyed(counts[0])]
    if not totals:
        tallies = [cell for cell in cells if cell.field in averaged and _tallies_outcomes(cell, nodes)]
        yield Statistics(counts, tallies, divisions, tallies_outcomes=bool(tallies))
        return
    # Where a sum and its mean are both kept, the sum is the one that is added to.
    field = min(totals, key=lambda cell: count in fields_behind(cell.function, cell.value)).field
    by_class: dict[object, Statistics] = {}
    for cell in totals:
        if cell.field == field:
            home = (cell.function.module, cell.function.owner)
            by_class.setdefault(home, Statistics([], [], divisions)).totals.append(cell)
    for cell in counts:
        by_class.get((cell.function.module, cell.function.owner), next(iter(by_class.values()))).counts.append(cell)
    yield from (_without_virtual_loss(statistics) for statistics in by_class.values() if statistics.counts)


def _without_virtual_loss(statistics: Statistics) -> Statistics:
    """Where visits are taken back, only the function that adds a reward is watched."""
    if not any(cell.takes_back() for cell in statistics.counts):
        return statistics
    loss = {name for cell in statistics.counts for name in _names(cell.value)}
    totals = [cell for cell in statistics.totals if _names(cell.value) & cell.function.local_names - loss]
    totals = totals or statistics.totals
    counts = [cell for cell in statistics.counts if cell.function is totals[0].function]
    return Statistics(counts or statistics.counts[-1:], totals, statistics.divisions, True)


def _tallies_outcomes(cell: Cell, counted: set[tuple[Function, str]]) -> bool:
    """The keys are known to be signed if the table is also read at a negated one."""
    table = cell.target.value
    if not (isinstance(table, ast.Attribute) and (cell.function, ast.unparse(table.value)) in counted):
        return False
    reads = [
        node
        for function in cell.function.module.functions
        for node in function.nodes
        if isinstance(node, ast.Subscript)
    ]
    is_signed = any(field_of(read.value) == cell.field and any(map(is_minus, ast.walk(read.slice))) for read in reads)
    return is_signed and _is_keyed(cell) and cell.counts_up() and constant_number(cell.value) == 1


def _is_keyed(cell: Cell) -> bool:
    return cell.node.startswith("[")


def _cells(function: Function) -> Iterator[Cell]:
    for statement in function.nodes:
        if isinstance(statement, ast.Assign | ast.AugAssign):
            pairs = list(_pairs(statement))
            rebound = {target.id for target, _ in pairs if isinstance(target, ast.Name)}
            for target, value in pairs:
                # The target is evaluated again by the hooks, so it must be free of effects.
                parts = list(ast.walk(target))
                is_plain = not any(isinstance(part, ast.Call | ast.NamedExpr | ast.Slice) for part in parts)
                is_stable = not any(isinstance(part, ast.Name) and part.id in rebound for part in parts)
                is_change = constant_number(value) != 0
                if isinstance(target, ast.Attribute | ast.Subscript) and is_plain and is_stable and is_change:
                    if isinstance(value, ast.Tuple | ast.List) and any(map(_adds_one, value.elts)):
                        yield from (Cell(function, statement, target, new, at) for at, new in enumerate(value.elts))
                    else:
                        yield Cell(function, statement, target, value)


def _adds_one(value: ast.expr) -> bool:
    is_sum = isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add)
    return is_sum and 1 in map(constant_number, ast.iter_child_nodes(value))


def _pairs(statement: ast.Assign | ast.AugAssign) -> Iterator[tuple[ast.expr, ast.expr]]:
    for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
        if isinstance(target, ast.Tuple) and isinstance(statement.value, ast.Tuple):
            yield from zip(target.elts, statement.value.elts, strict=False)
        else:
            yield target, statement.value


def _assigned(function: Function, name: str) -> list[ast.AST]:
    found: list[ast.AST] = []
    for statement in function.nodes:
        if isinstance(statement, ast.Assign):
            for target, value in _pairs(statement):
                path = target_paths(target).get(name)
                if path:  # `visits, total = stats[key]` reads the fields 0 and 1
                    found.append(ast.Subscript(ast.Constant(None), ast.Constant(path[0])))
                elif path is not None and not _picks_a_node(function, name):
                    found.append(value)
    return found


def _picks_a_node(function: Function, name: str) -> bool:
    """How a node was selected says nothing of what is then read from it."""
    return any(
        isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store) and name in _names(part)
        for part in function.nodes
    )


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _fields_passed(project: Project, formulas: list[Function]) -> dict[Function, dict[str, set[str]]]:
    """The fields that each parameter of a formula stands for, as in `ucb(child.wins, child.visits, node.visits)`."""
    passed: dict[Function, dict[str, set[str]]] = {formula: defaultdict(set) for formula in formulas}
    names = {formula.name for formula in formulas}
    for user in project.functions:
        for call in user.calls:
            for formula in passed.keys() & project.callees(user, call) if called_name(call) in names else ():
                for parameter, argument in formula.bind(call).items():
                    passed[formula][parameter] |= fields_behind(user, argument)
    return passed


def _fields_read(function: Function, expression: ast.AST, passed: dict[str, set[str]]) -> set[str]:
    parts = list(parts_behind(function, expression))
    holders = {part.value for part in parts if isinstance(part, ast.Attribute | ast.Subscript)}
    numbers = [part.id for part in parts if isinstance(part, ast.Name) and part not in holders]
    return fields_behind(function, expression).union(*(passed.get(name, ()) for name in numbers))


def _divisions(function: Function, getters: dict[str, set[str]], passed: dict[str, set[str]]) -> Iterator[Division]:
    for node in function.nodes:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            above, below = (_fields_read(function, part, passed) for part in (node.left, node.right))
            yield Division(
                function, node, *(names.union(*(getters[name] for name in names)) for names in (above, below))
            )


def _getters(project: Project) -> dict[str, set[str]]:
    """The fields behind each property or method that does no more than return them."""
    getters: dict[str, set[str]] = defaultdict(set)
    for function in project.functions:
        returns = [node for node in function.nodes if isinstance(node, ast.Return) and node.value]
        if function.owner and len(function.parameters) == 1 and len(returns) == 1:
            getters[function.name] |= fields_behind(function, returns[0])
    return getters

"""Follows a search's reward, and its calls, from one function into the next."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from treeviz.capturing.mcts.finding import Cell, field_of, fields_behind, parts_behind
from treeviz.capturing.project import Function, Project
from treeviz.capturing.syntax import is_minus, own_nodes, within

_MOST_HELPERS = 3


class Handover(NamedTuple):
    """The statement or call that gives one node its visit or reward, and the values that it gives."""

    function: Function
    node: ast.stmt | ast.expr
    values: list[ast.expr]

    def tests(self) -> list[ast.expr]:
        """The conditions that it runs under."""
        return [part.test for part in self.function.nodes if isinstance(part, ast.If) and self.node in own_nodes(part)]

    def loops(self) -> list[ast.AST]:
        loops = [part for part in self.function.nodes if isinstance(part, ast.For | ast.While)]
        return [loop for loop in loops if self.node in own_nodes(loop)]


class Flow:
    def __init__(self, project: Project) -> None:
        self._functions = project.functions
        self.callees = {call: project.callees(user, call) for user in project.functions for call in user.calls}

    def callers(self, callee: Function) -> list[tuple[Function, ast.Call]]:
        return [(user, call) for user in self._functions for call in self._calls_to(callee, user)]

    def handover(self, cell: Cell) -> Handover:
        """A helper that only takes in what it is given decides nothing: its caller picks the node and the sign."""
        found = Handover(cell.function, cell.statement, [cell.value])
        for _ in range(_MOST_HELPERS):
            calls = self.callers(found.function)
            if not calls or not self._only_passes_on(found):
                break
            options = [Handover(user, call, _given(found, call)) for user, call in calls]
            found = max(options, key=lambda option: len(option.loops()) + self._recurses(option.function))
        return found

    def feeds_total_back(self, cell: Cell) -> bool:
        """Whether the reward that goes on to the next node is made from this node's total."""
        function, node, values = self.handover(cell)
        names = {part.id for value in values for part in ast.walk(value) if isinstance(part, ast.Name)}
        onward = [value for call in self._calls_to(function, function) for value in call.args]
        for part in function.nodes:
            if isinstance(part, ast.Assign | ast.AugAssign) and part.lineno > node.lineno:
                target = part.targets[0] if isinstance(part, ast.Assign) else part.target
                onward += [part.value] if isinstance(target, ast.Name) and target.id in names else []
        amounts = [value for value in onward if not any(isinstance(part, ast.Call) for part in ast.walk(value))]
        return isinstance(cell.operator, ast.Add) and any(cell.field in map(field_of, ast.walk(v)) for v in amounts)

    def leading_to(self, statements: Iterable[ast.AST]) -> tuple[set[Function], set[ast.AST]]:
        """The functions that can reach these statements, and the statements with all the calls on the way."""
        reaching: set[Function] = set()
        leads = set(statements)
        while fresh := {f for f in self._functions if f not in reaching and not leads.isdisjoint(f.nodes)}:
            reaching |= fresh
            leads |= {call for call, called in self.callees.items() if not fresh.isdisjoint(called)}
        return reaching, leads

    def code_of_search(self, update: ast.AST) -> dict[Function, list[ast.AST]]:
        """What a simulation can run: the loops and functions that lead to the update, and all that they call."""
        reaching, leads = self.leading_to([update])
        code: dict[Function, list[ast.AST]] = {}
        for function in reaching:
            loops = [part for part in function.nodes if isinstance(part, ast.For | ast.While)]
            looped = within(loop for loop in loops if not leads.isdisjoint(own_nodes(loop)))
            is_driver = function.name in ("<module>", "main")  # which may also run other games
            code[function] = [part for part in function.nodes if part in looped or not is_driver]
        waiting = list(code)
        while waiting:
            calls = [part for part in code[waiting.pop()] if isinstance(part, ast.Call)]
            fresh = {callee for call in calls for callee in self.callees[call]} - code.keys()
            code |= {callee: callee.nodes for callee in fresh}
            waiting += fresh
        return code

    def _calls_to(self, callee: Function, user: Function) -> list[ast.Call]:
        return [call for call in user.calls if callee in self.callees[call]]

    def _recurses(self, function: Function) -> bool:
        return bool(self._calls_to(function, function))

    def _only_passes_on(self, handover: Handover) -> bool:
        parts = [part for value in handover.values for part in parts_behind(handover.function, value)]
        decides = any(isinstance(part, ast.Compare | ast.IfExp | ast.Call) or is_minus(part) for part in parts)
        reads = set().union(*(fields_behind(handover.function, value) for value in handover.values))
        written = {
            field_of(part) for part in handover.function.nodes if isinstance(getattr(part, "ctx", None), ast.Store)
        }
        is_plain = not decides and reads <= written
        return is_plain and not (handover.tests() or handover.loops() or self._recurses(handover.function))


def _given(handover: Handover, call: ast.Call) -> list[ast.expr]:
    """The call's arguments for the parameters that the helper takes in as amounts, and not as nodes."""
    parts = [part for value in handover.values for part in parts_behind(handover.function, value)]
    holders = within(part for part in parts if isinstance(part, ast.Attribute | ast.Subscript))
    names = {part.id for part in parts if isinstance(part, ast.Name) and part not in holders}
    return [value for name, value in handover.function.bind(call).items() if name in names]

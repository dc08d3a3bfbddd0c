"""What a Monte Carlo search's source says about its statistics, beyond where they are."""

import ast
import re

from treeviz.capturing.mcts.credit import adds_winner, compares_players, credit_of
from treeviz.capturing.mcts.finding import Cell, Statistics, explores, field_of, fields_behind, parts_behind
from treeviz.capturing.mcts.flow import Flow
from treeviz.capturing.mcts.messages import PLAYER_NAME, Place, Plan, Store
from treeviz.capturing.mcts.selection import find_selection
from treeviz.capturing.project import Function, Project
from treeviz.capturing.syntax import called_name, constant_number, last_name, place, within

# The data cannot tell a misère game from a search that plays to lose, so the author's words may excuse it.
_LAST_MOVE_LOSES = re.compile(
    r"mis[eè]re|poison|chomp|suicide|giveaway|(?:whoever|who|last)\b(?!.*(?:cannot|can't|no |unable))[^.\n]*\blos[et]",
    re.I,
)
_LINES_AROUND = 4


def _place(function: Function, node: ast.expr | ast.stmt) -> Place:
    return function.module.file, node.lineno, function.qualname


def store_of(cell: Cell, statistics: Statistics, flow: Flow) -> Store:
    is_count = cell in statistics.counts
    replaces = not (is_count or cell.builds_on_itself() or _keeps_means(statistics))
    handover = flow.handover(cell)
    return Store(is_count, replaces, _place(cell.function, cell.statement), _place(handover.function, handover.node))


def _keeps_means(statistics: Statistics) -> bool:
    """A sum is divided by the visits where it is read; a mean, only where it is written."""
    written = {part for cell in statistics.totals for part in parts_behind(cell.function, cell.statement)}
    field = statistics.totals[0].field if statistics.totals else ""
    return not statistics.tallies_outcomes and not any(
        field in division.above for division in statistics.divisions if division.node not in written
    )


def reward_of(cell: Cell, statistics: Statistics) -> str:
    """The one variable that a running mean takes in, if that is clear. A sum shows its reward by how it grows."""
    count = statistics.counts[0].field
    if (
        cell not in statistics.totals
        or not _keeps_means(statistics)
        or count not in fields_behind(cell.function, cell.value)
    ):
        return ""
    reads = [part for part in ast.walk(cell.value) if field_of(part) in (count, cell.field)]
    others = [part for part in ast.walk(cell.value) if part not in within(reads)]
    names = {
        part.id
        for part in others
        if isinstance(part, ast.Name) and not _copies(cell.function, part, (count, cell.field))
    }
    is_plain = not any(
        isinstance(part, ast.Call | ast.Attribute | ast.Subscript | ast.IfExp | ast.Compare) for part in others
    )
    is_unscaled = all(part.value == 1 for part in others if isinstance(part, ast.Constant))
    return names.pop() if len(names) == 1 and is_plain and is_unscaled else ""


def _copies(function: Function, name: ast.Name, fields: tuple[str, str]) -> bool:
    """Whether a local variable is just one of these fields."""
    values = [
        node.value for node in function.nodes if isinstance(node, ast.Assign) and place(node.targets[0]) == name.id
    ]
    return len(values) == 1 and field_of(values[0]) in fields


def plan_of(project: Project, flow: Flow, statistics: Statistics, stores: dict[int, Store], scopes: set[int]) -> Plan:
    counter, selection = statistics.counts[0], find_selection(project, flow, statistics)
    update = (statistics.totals or statistics.counts)[-1]
    total = update.field if statistics.totals else ""
    lines = [(cell.function.module, cell.statement.lineno) for cell in statistics.counts + statistics.totals]
    handovers = {cell: flow.handover(cell) for cell in statistics.counts + statistics.totals}
    lines += [(handover.function.module, handover.node.lineno) for handover in handovers.values()]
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
        handover=_place(handovers[update].function, handovers[update].node),
        selection=_place(selection.function, selection.node),
        keeps_means=bool(total) and _keeps_means(statistics),
        has_virtual_loss=statistics.has_virtual_loss,
        adds_winner=statistics.tallies_outcomes or adds_winner(handovers[update]),
        reads_parent_count=any(_reads_count(division.function, counter.field) for division in statistics.divisions),
        credits_by_player=any(compares_players(handovers[cell]) for cell in statistics.totals),
        turns_in_selection=selection.turns_at_all(),
        turns_by_side=selection.turns_by_side(),
        credit=next(filter(None, (credit_of(cell, handovers[cell]) for cell in statistics.totals)), None),
        feeds_total_back=any(map(flow.feeds_total_back, statistics.totals)),
        turn_givers=[
            {other.owner for other in project.functions if other.name == function.name} - {function.owner}
            for function, nodes in flow.code_of_search(update.statement).items()
            if _hands_over_turn(nodes)
        ],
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


def _hands_over_turn(nodes: list[ast.AST]) -> bool:
    """Whether they have `-player`, `1 - turn` or the like, which a game for one has no use for."""
    for node in nodes:
        operands = [node.operand] if isinstance(node, ast.UnaryOp) else []
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.BitXor):
            operands = [node.right] if constant_number(node.left) else []
            operands += [node.left] if isinstance(node.op, ast.BitXor) else []
        elif isinstance(node, ast.IfExp) and isinstance(node.test, ast.Compare):
            operands = [node.test.left] if ast.dump(node.test.comparators[0]) == ast.dump(node.orelse) else []
        if any(PLAYER_NAME.search(last_name(place(operand))) for operand in operands):
            return True
    return False

"""What a Monte Carlo search's source says about its statistics, beyond where they are."""

import ast
import re

from treeviz.capturing.mcts.finding import Cell, Division, Statistics, explores, field_of, fields_behind, parts_behind
from treeviz.capturing.mcts.messages import PLAYER_NAME, Place, Plan, Store
from treeviz.capturing.project import Function, Project
from treeviz.capturing.syntax import called_name, constant_number, is_minus, last_name, own_nodes, place, within

# The data cannot tell a misère game from a search that plays to lose, so the author's words may excuse it.
_LAST_MOVE_LOSES = re.compile(
    r"mis[eè]re|poison|chomp|suicide|giveaway|(?:whoever|who|last)\b(?!.*(?:cannot|can't|no |unable))[^.\n]*\blos[et]",
    re.I,
)
_LINES_AROUND = 4


def _place(function: Function, node: ast.expr | ast.stmt) -> Place:
    return function.module.file, node.lineno, function.qualname


def store_of(cell: Cell, statistics: Statistics) -> Store:
    is_count = cell in statistics.counts
    replaces = not (is_count or cell.builds_on_itself() or _keeps_means(statistics))
    return Store(is_count, replaces, _place(cell.function, cell.statement))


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


def _selection(statistics: Statistics) -> Division:
    """The division that selection most likely reads: of the total, in a function that explores."""
    total = statistics.totals[0].field if statistics.totals else ""
    return max(
        statistics.divisions,
        key=lambda division: (any(map(explores, division.function.nodes)), total in division.above),
    )


def plan_of(project: Project, statistics: Statistics, stores: dict[int, Store], scopes: set[int]) -> Plan:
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
        credited_field=next(filter(None, map(_credited_field, statistics.totals)), ""),
        hands_over_turn=any(map(_hands_over_turn, project.functions)),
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


def _credited_field(cell: Cell) -> str:
    """The field in `if winner == node.field: node.total += 1`, or in `node.total += winner == node.field`."""
    if not isinstance(cell.operator, ast.Add):
        return ""
    tests = [cell.value]
    if isinstance(cell.value, ast.IfExp) and constant_number(cell.value.body) == 1:
        tests = [cell.value.test]
    elif constant_number(cell.value) == 1:
        tests = [node.test for node in cell.function.nodes if isinstance(node, ast.If) and cell.statement in node.body]
    match tests:
        case [ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])]:
            for field, winner in ((left, right), (right, left)):
                is_winner = isinstance(winner, ast.Name) and "los" not in winner.id.lower()
                if is_winner and ast.unparse(field).startswith(cell.node):
                    return field_of(field)
    return ""


def _hands_over_turn(function: Function) -> bool:
    """Whether it has `-player`, `1 - turn` or the like, which a game for one has no use for."""
    for node in function.nodes:
        operands = [node.operand] if isinstance(node, ast.UnaryOp) else []
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.BitXor):
            operands = [node.right] if constant_number(node.left) else []
            operands += [node.left] if isinstance(node.op, ast.BitXor) else []
        elif isinstance(node, ast.IfExp) and isinstance(node.test, ast.Compare):
            operands = [node.test.left] if ast.dump(node.test.comparators[0]) == ast.dump(node.orelse) else []
        if any(PLAYER_NAME.search(last_name(place(operand))) for operand in operands):
            return True
    return False

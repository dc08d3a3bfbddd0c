"""What an update's source says of the player whom a total is for."""

import ast
import re

from treeviz.capturing.mcts.finding import Cell, field_of
from treeviz.capturing.mcts.flow import Handover
from treeviz.capturing.mcts.messages import Credit
from treeviz.capturing.syntax import alternatives, called_name, constant_number, is_minus, last_name, place

# With such a word, the player in the update may not be the one who gains.
_LOSING = re.compile(r"los[est]|cost|regret|penalt|oppo|other|enemy|stuck", re.I)


def compares_players(handover: Handover) -> bool:
    """Whether the update works out each node's reward from who won, rather than carrying one along."""
    parts = [part for source in (*handover.values, *handover.tests()) for part in ast.walk(source)]
    return any(isinstance(part, ast.Compare | ast.Call | ast.Subscript) for part in parts)


def adds_winner(handover: Handover) -> bool:
    return any(_is_winner(value) for value in handover.values)


def _is_winner(value: ast.expr) -> bool:
    return "winner" in (called_name(value) or last_name(place(value))).lower()


def credit_of(cell: Cell, handover: Handover) -> Credit | None:
    """The player whose wins a node's total counts, if the update names one by a field of the node."""
    if not isinstance(cell.operator, ast.Add) or len(handover.values) != 1:
        return None
    value = _first_value(handover)
    if constant_number(value) == 1:
        ifs = [node for node in handover.function.nodes if isinstance(node, ast.If) and handover.node in node.body]
        value = ifs[0].test if ifs else value
    node = _node_name(cell, handover)
    return _credit_in(value, node) if node and not _LOSING.search(f"{cell.field} {ast.unparse(value)}") else None


def _first_value(handover: Handover) -> ast.expr:
    """A variable stands for its value, if just one statement writes it before the first node gets it."""
    value = handover.values[0]
    if not isinstance(value, ast.Name) or value.id in handover.function.parameters:
        return value
    earlier = [node for node in handover.function.nodes if getattr(node, "lineno", 0) < handover.node.lineno]
    writes = [
        node
        for node in earlier
        if isinstance(node, ast.Name) and node.id == value.id and isinstance(node.ctx, ast.Store)
    ]
    values = [node.value for node in earlier if isinstance(node, ast.Assign) and node.targets[0] in writes]
    return values[0] if len(writes) == len(values) == 1 else value


def _node_name(cell: Cell, handover: Handover) -> str:
    if not isinstance(handover.node, ast.Call):
        return cell.node
    given = cell.function.bind(handover.node).get(cell.node)
    return ast.unparse(given) if given else ""


def _credit_in(value: ast.expr, node: str) -> Credit | None:
    match value:
        case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as relation], comparators=[right]):
            credit = _player(right, node) if isinstance(left, ast.Name) else None
            credit = credit or (_player(left, node) if isinstance(right, ast.Name) else None)
            return credit if isinstance(relation, ast.Eq) else _opposite(credit)
        case ast.BoolOp(op=ast.And(), values=tests):
            return next(filter(None, (_credit_in(test, node) for test in tests)), None)
        case ast.IfExp():
            return _credit_in_choice(value, node)
        case ast.BinOp(left=left, op=ast.Mult(), right=right):  # `winner * node.mover`, where players are 1 and -1
            players = [player for player, other in ((left, right), (right, left)) if _is_winner(other)]
            return _player(players[0], node) if players else None
        case ast.Call(func=ast.Name(id="int" | "float"), args=[test]):
            return _credit_in(test, node)
        case ast.Call(func=ast.Attribute(), args=[player]):  # `state.result_for(node.mover)`
            return _player(player, node)
    return None


def _credit_in_choice(choice: ast.IfExp, node: str) -> Credit | None:
    credit, body, orelse = _credit_in(choice.test, node), choice.body, choice.orelse
    if credit is None:  # the test may be for a draw
        return _credit_in(orelse, node) or _credit_in(body, node)
    if isinstance(body, ast.Name) and isinstance(orelse, ast.UnaryOp) and is_minus(orelse):
        return credit._replace(is_estimate=True) if place(orelse.operand) == body.id else None
    given, others = constant_number(body), [constant_number(other) for other in alternatives(orelse)]
    if given is None:
        return None
    if all(other is not None and other < given for other in others):
        return credit
    return _opposite(credit) if all(other is not None and other > given for other in others) else None


def _opposite(credit: Credit | None) -> Credit | None:
    return credit and credit._replace(is_opponent=not credit.is_opponent)


def _player(player: ast.expr, node: str) -> Credit | None:
    """`node.state.turn` is the field "state.turn", and `-node.turn` and `3 - node.turn` are its opponent."""
    if isinstance(player, ast.UnaryOp) and is_minus(player):
        return _opposite(_player(player.operand, node))
    if isinstance(player, ast.BinOp) and isinstance(player.op, ast.Sub) and constant_number(player.left):
        return _opposite(_player(player.right, node))
    own, path = (text.replace("['", ".").replace("']", "") for text in (node, ast.unparse(player)))
    return Credit(path.removeprefix(f"{own}."), False) if path.startswith(f"{own}.") and field_of(player) else None

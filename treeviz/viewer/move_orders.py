"""The transposition graph around one position: the orders of moves that reach it."""

from collections import defaultdict

import numpy as np

from treeviz.analysis.families import HORIZON
from treeviz.analysis.transpositions import Positions, merged_graph
from treeviz.reporting.wording import counted, printable
from treeviz.viewer.drawing import Json
from treeviz_traces.node import Node

_MOST_ORDERS = 6


def move_orders(node: Node) -> Json:
    """Each edge has its ends as (ply, place in that ply), and the step of a node that it leads to."""
    search = node.search
    visits = Positions(search).visits(node.step, 0, search.steps)
    orders: dict[tuple[str, ...], Node] = {}
    for visit in [node.step, *visits[: 20 * _MOST_ORDERS]] if node.ply < HORIZON else []:
        other = Node(search, visit)
        if other.ply == node.ply and len(orders) < _MOST_ORDERS:
            orders.setdefault(other.path, other)
    text = f"This position is visited {counted(len(visits), 'time')} in this search."
    if len(orders) < 2:
        return {"text": f"{text} No other order of as many moves leads to it.", "edges": []}
    graph = merged_graph(search, np.unique([above.step for other in orders.values() for above in other.line]))
    plies: dict[int, list[int]] = defaultdict(list)
    for position, ply in graph.nodes(data="ply"):
        plies[ply].append(position)
    places = {
        position: (ply, (index + 1) / (len(row) + 1))
        for ply, row in plies.items()
        for index, position in enumerate(row)
    }
    edges = [
        {"from": places[start], "to": places[end], "move": printable(edge["move"]), "node": edge["step"]}
        for start, end, edge in graph.edges(data=True)
    ]
    return {"text": f"{text} These orders of moves lead to it:", "edges": edges}

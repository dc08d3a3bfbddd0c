"""How bushy a search was, and how small alpha-beta could have made it."""

from typing import NamedTuple

from treeviz.analysis.census import Ply


class Branching(NamedTuple):
    """`minimum_nodes` is exact for a uniform tree, and otherwise an estimate from the mean width of each ply."""

    plies: int
    depth: int
    nodes: int
    moves_per_node: float
    effective_factor: float
    minimum_nodes: int
    minimum_factor: float


def measure_branching(plies: list[Ply], asked_depth: int | None) -> Branching | None:
    """For the counts of one pass. None if it has no node whose moves are all known.

    Factors go by the depth asked for: one long line of captures would otherwise make a larger search look leaner.
    """
    plies = [ply for ply in plies if ply.nodes]
    listed = sum(ply.listed for ply in plies)
    if not listed or len(plies) < 2:
        return None
    mean_width = sum(ply.moves for ply in plies) / listed
    nodes, reached = sum(ply.nodes for ply in plies), len(plies) - 1
    depth = asked_depth if asked_depth is not None and 0 < asked_depth < reached else reached
    minimum = round(_minimal_tree(plies[:-1], mean_width))
    return Branching(
        reached, depth, nodes, mean_width, effective_factor(nodes, depth), minimum, effective_factor(minimum, depth)
    )


def effective_factor(nodes: int, depth: int) -> float:
    """The b for which 1 + b + b² + ... + b^depth is `nodes`."""
    low, high = 1.0, max(1.0, float(nodes ** (1 / depth)))
    for _ in range(60):
        middle = (low + high) / 2
        if middle > 1 and (middle ** (depth + 1) - 1) / (middle - 1) > nodes:
            high = middle
        else:
            low = middle
    return round(low, 9)


def _minimal_tree(inner_plies: list[Ply], mean_width: float) -> float:
    """Knuth and Moore (1975): a principal node tries every move, a cut node one, and the node below that all."""
    principal, cut, every, total = 1.0, 0.0, 0.0, 1.0
    for ply in inner_plies:
        width = ply.moves / ply.listed if ply.listed else mean_width
        goes_on = 1 - ply.leaves / ply.nodes
        cut, every = goes_on * (principal * (width - 1) + every * width), goes_on * cut
        principal *= goes_on
        # Means compound without end in a deep, thin tree: cap each ply at the moves of the nodes that were searched.
        scale = min(1.0, ply.nodes * width / max(principal + cut + every, 1e-300))
        principal, cut, every = principal * scale, cut * scale, every * scale
        total += principal + cut + every
    return total

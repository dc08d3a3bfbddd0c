"""A search as an exercise: a blank sheet to fill in, and its answer."""

from dataclasses import replace
from math import inf

from treeviz.exporting.figure.model import Figure, FigureNode, State
from treeviz_traces.search import Search


def blank_sheet(figure: Figure, search: Search, name: str, gap: str = "______") -> Figure:
    """Only the tree and the values at its ends: nothing in it may show what is cut."""
    root = _blank(figure.root, (f"α={gap}", f"β={gap}") if _has_windows(figure) else ())
    notes = {
        "Incomplete: the trace ends before this search did.": not search.complete,
        "Some values are not in the trace.": any(node.states[0].text == "?" for node in root.walk()),
        "A node over a bar stands for a folded subtree.": root.is_folded,
    }
    return Figure(root, f"{name}. {task_of(figure, search)}", [note for note, applies in notes.items() if applies])


def answer_sheet(figure: Figure, name: str) -> Figure:
    root = figure.root
    value = root.states[-1].text or "not known"
    move = "".join(f", by move {child.move}" for child in root.children if child.is_best)
    return replace(figure, title=f"{name}, answer: the value is {value}{move}.")


def task_of(figure: Figure, search: Search) -> str:
    if not _has_windows(figure):
        return "Work out the value of each node, from the leaves up."
    rule = "α > β" if search.info.get("strict") else "α ≥ β"
    given = " and ".join(figure.root.states[0].window)
    return (
        f"Search with alpha-beta from left to right, starting with {given}, and cut off when {rule}. For each node "
        "that is reached, write the α and β that it is given and the value that it returns. Mark the skipped moves."
    )


def _has_windows(figure: Figure) -> bool:
    return any(state.window for state in figure.root.states)


def _blank(node: FigureNode, window: tuple[str, ...]) -> FigureNode:
    last = node.state_at(inf)
    given = State(0, (last.text if last else node.preview) or "?")
    return FigureNode(
        node.shape,
        node.move,
        [State(0, "", window=window) if node.children else given],
        [_blank(child, window) for child in node.children],
        step=node.step,
        folded_nodes=node.folded_nodes,
    )

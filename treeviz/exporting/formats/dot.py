"""A figure in Graphviz's language, for readers who want to restyle it or lay it out themselves."""

from math import inf, sqrt

import graphviz

from treeviz.exporting.figure.drawing import GREY, INK, PAPER, SOFT_INK
from treeviz.exporting.figure.glyphs import node_pen
from treeviz.exporting.figure.model import Figure, FigureNode
from treeviz.exporting.pictures import single_figure
from treeviz.exporting.request import Output, Request
from treeviz.reporting.wording import counted

_SHAPES = {"max": "triangle", "min": "invtriangle", "chance": "circle", "table": "diamond"}
_WHOLE_LEAVES = 2000  # more than a picture: its reader can zoom, or work on the graph


def write(request: Request, output: Output) -> None:
    figure = single_figure(request, _WHOLE_LEAVES)
    output.is_folded = figure.is_too_large
    output.draft().write_text(_source(figure), encoding="utf-8")


def _source(figure: Figure) -> str:
    font = {"fontname": "Helvetica", "fontsize": "12"}
    graph = graphviz.Digraph(
        graph_attr={
            "label": _text("\n".join([figure.title, *figure.notes])),
            "labelloc": "t",
            "ordering": "out",
            **font,
        },
        node_attr={"margin": "0.03", "width": "0.4", "height": "0.4", **font},
        edge_attr={"arrowhead": "none", "fontcolor": SOFT_INK, **font},
    )
    names = {node: f"n{number}" for number, node in enumerate(figure.root.walk())}
    for node, name in names.items():
        graph.node(name, **_node_look(node))
        for child in node.children:
            graph.edge(name, names[child], **_edge_look(child))
    return str(graph.source)


def _node_look(node: FigureNode) -> dict[str, str]:
    state = node.state_at(inf)
    pen = node_pen(node, state, node.skipped_at is not None)
    folded = node.folded_nodes and counted(node.folded_nodes, "node")
    beside = "\n".join(
        filter(None, [*(state.window if state else ()), folded or "", node.remark, node.badge and f"({node.badge})"])
    )
    return {
        "label": _text(state.text if state else node.preview),
        "shape": _SHAPES.get(node.shape, "box"),
        "style": "filled" + ",rounded" * (node.shape not in _SHAPES) + ",dashed" * pen.dashed,
        "color": pen.colour,
        "fillcolor": pen.fill,
        **({"xlabel": _text(beside)} if beside else {}),
        **({"peripheries": "2"} if node.shape == "terminal" else {}),
    }


def _edge_look(node: FigureNode) -> dict[str, str]:
    state = node.state_at(inf)
    look = {"label": _text(f" {'/' * node.slashes} {node.move}" if node.slashes else node.move)}
    if state is None:
        return look | {"style": "dashed", "color": GREY}
    if state.visit_share:
        look["penwidth"] = f"{1 + 4 * sqrt(state.visit_share):.1f}"
    return look | {"color": f"{INK}:{PAPER}:{INK}" if node.is_best else SOFT_INK}


def _text(text: str) -> str:
    """Graphviz reads backslashes, entities and <...> in a label."""
    label: str = graphviz.nohtml(graphviz.escape(text.replace("&", "&amp;")).replace("\n", r"\n"))
    return label

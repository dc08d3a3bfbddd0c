/** The tree renderer. A picture is a pure function of a scene and the room that it has. */

import { clipped, el, fill, grouped, svg } from "./dom.js";
import { curved, drawMove, drawSlashes, railed, straight } from "./edges.js";
import { pathLayout, wholeLayout } from "./layout.js";
import { bestLine, childrenOf, flagOf, hasWeights, lineTo, stateAt } from "./nodes.js";
import { drawBadge, drawNote, drawShape, drawSize, drawWindow, LONGEST_MOVE } from "./shapes.js";

/** @import {DrawnNode, Scene} from "./types.js" */
/** @import {Fold, Layout, Place} from "./layout.js" */

const WIDEST_EDGE = 9;
const INNER_SHAPES = ["max", "min", "chance"];

export class TreeView {
  /** @type {Scene | null} */
  #scene = null;
  #size = { width: 0, height: 0 };

  /**
   * @param {object} [handlers]
   * @param {(node: number) => unknown} [handlers.onSelect] a click on a node
   * @param {(node: number) => unknown} [handlers.onFold] a double click
   * @param {(parent: number) => unknown} [handlers.onMore] a click on folded siblings
   */
  constructor({ onSelect, onFold, onMore } = {}) {
    this.canvas = svg("svg", { role: "img", "aria-label": "The search tree" });
    this.element = el("div", { class: "tree" }, this.canvas);
    this.element.addEventListener("mousedown", (event) => {
      const target = /** @type {SVGElement | null} */ (/** @type {Element} */ (event.target).closest("g.node"));
      if (!target || event.button) return;
      if (target.dataset.more) onMore?.(Number(target.dataset.more));
      else (event.detail === 2 ? onFold : onSelect)?.(Number(target.dataset.node));
    });
    new ResizeObserver(() => this.#measure() && this.#scene && this.draw(this.#scene)).observe(this.element);
  }

  /** @param {Scene} scene */
  draw(scene) {
    this.#scene = scene;
    if (!this.#size.width) this.#measure();
    const { width, height } = this.#size;
    if (!width || !scene.nodes.has(scene.selected ?? scene.current)) return;
    const layout = (scene.layout === "whole" ? wholeLayout : pathLayout)(scene, width, height);
    const [shownWidth, shownHeight] = [layout.width * layout.zoom, layout.height * layout.zoom];
    const overflows = shownWidth > width + 1 || shownHeight > height + 1;
    this.element.classList.toggle("overflows", overflows);
    this.canvas.setAttribute("width", String(shownWidth));
    this.canvas.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
    this.canvas.setAttribute("height", String(shownHeight));
    fill(this.canvas, ...new Drawing(scene, layout).layers());
    const focus = layout.places.find((place) => place.node?.id === (scene.selected ?? scene.current));
    if (overflows && focus) this.#reveal(focus);
  }

  /** Return whether the size has changed. It includes scroll bars, so that their coming and going is no change. */
  #measure() {
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const changed = width !== this.#size.width || height !== this.#size.height;
    this.#size = { width, height };
    return changed;
  }

  /** @param {Place} place */
  #reveal({ x, y }) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
    if (x < scrollLeft + 60 || x > scrollLeft + clientWidth - 60) this.element.scrollLeft = x - clientWidth / 2;
    if (y < scrollTop + 30 || y > scrollTop + clientHeight - 30) this.element.scrollTop = y - clientHeight / 2;
  }
}

class Drawing {
  /**
   * @param {Scene} scene
   * @param {Layout} layout
   */
  constructor(scene, layout) {
    this.scene = scene;
    this.layout = layout;
    const line = lineTo(scene.nodes, scene.current);
    const [root] = line;
    this.onPath = new Set(line);
    // The best line is a preview before the search begins, and the answer when it is over.
    const showsBestLine = root?.parent === null && (line.length === 1 || scene.step >= root.close);
    this.onBestLine = new Set(showsBestLine ? bestLine(scene.nodes, root.id) : []);
  }

  layers() {
    const edges = this.layout.places.filter((place) => place.above).map((place) => this.edge(place));
    return [
      svg("g", { class: "rows" }, ...this.rowTitles()),
      svg("g", {}, ...edges.sort((a, b) => a.order - b.order).flatMap((edge) => edge.lines)),

      svg(
        "g",
        {},
        ...this.layout.places.map((place) => (place.node ? this.node(place, place.node) : this.fold(place))),
      ),
      svg("g", { class: "marks" }, ...edges.map((edge) => edge.mark)),
    ];
  }

  rowTitles() {
    /** @type {Map<number, DrawnNode[]>} */
    const rows = new Map();
    for (const { node, y } of this.layout.places) {
      if (node) rows.get(y)?.push(node) ?? rows.set(y, [node]);
    }
    return [...rows].flatMap(([y, nodes]) => {
      const sides = [...new Set(nodes.map((node) => node.ghost ?? node.shape))].filter((shape) =>
        INNER_SHAPES.includes(shape),
      );
      const title = sides.length === 1 ? sides[0].toUpperCase() : sides.length ? "Mixed" : "Leaves";
      return [
        svg("text", { class: `side ${sides.length === 1 ? sides[0] : ""}`, x: 14, y: y - 7 }, title),
        svg("text", { x: 14, y: y + 8 }, `ply ${grouped(nodes[0].ply)}`),
      ];
    });
  }

  /** @param {Place} place */
  edge(place) {
    const { node, fold } = place;
    const { step, layout } = this.scene;
    const from = /** @type {Place} */ (place.above);
    const parent = /** @type {DrawnNode} */ (from.node);
    const isWeighted = hasWeights(this.scene);
    const hasNote = isWeighted || parent.states.some((state) => state.window);
    const course = (layout === "whole" ? straight : isWeighted ? curved : railed)(from, place, hasNote);
    const isFuture = node ? step < node.open : fold?.kind === "to come";
    const isSkipped = node ? node.shape === "skipped" && !isFuture : fold?.kind === "skipped";
    const isOnPath = node != null && this.onPath.has(node) && !isSkipped;
    const isBest = node != null && !isWeighted && this.onBestLine.has(node);
    const look = isOnPath ? "on-path" : isFuture ? "future" : isSkipped ? "skipped" : isWeighted ? "weighted" : "";
    const style = node && isWeighted && !isFuture ? `stroke-width: ${this.edgeWidth(node, parent)}` : null;
    const lines = [
      svg("path", { d: course.d, style, class: `edge ${look} ${isBest ? "best" : ""} ${node?.tone ?? ""}` }),
      isBest && svg("path", { d: course.d, class: "edge best-gap" }),
    ];
    const isStrong = isOnPath || (node?.best && !isWeighted && step >= parent.close);
    const mark =
      node && isSkipped && node.skip
        ? drawSlashes(node.skip === "cutoff" ? 2 : 1, course)
        : node?.move && drawMove(node.move, isStrong ? "strong" : isFuture || isSkipped ? "faint" : "", course);
    return { lines, mark, order: isOnPath ? 4 : isBest ? 3 : isFuture ? 0 : isSkipped ? 1 : 2 };
  }

  /**
   * MCTS: by the child's visits, against those of its busiest sibling.
   * @param {DrawnNode} node
   * @param {DrawnNode} parent
   */
  edgeWidth(node, parent) {
    const [own, ...siblings] = [node, ...childrenOf(this.scene.nodes, parent.id)].map(
      (child) => stateAt(child, this.scene.step)?.weight ?? 0,
    );
    return (1 + Math.min(own / 2, (WIDEST_EDGE * own) / Math.max(1, ...siblings))).toFixed(1);
  }

  /**
   * @param {Place} place
   * @param {DrawnNode} node
   */
  node({ x, y, expanded }, node) {
    const { step, current, selected, flags, layout } = this.scene;
    const state = stateAt(node, step);
    const isFuture = step < node.open;
    const shape = node.shape === "skipped" ? this.skippedShape(node) : node.shape;
    // A textbook shows the leaves from the start.
    const isGiven = layout === "whole" && ["leaf", "terminal"].includes(shape);
    const label = (state ?? (isGiven ? node.states[0] : null))?.label ?? "";
    const look = isFuture ? "future" : node.shape === "skipped" ? "skipped" : state?.hollow ? "hollow" : "";
    const ring = node.id === selected ? "selected" : node.id === current && "current";
    const flag = flagOf(node, flags, !expanded);
    const badge = node.badge ?? (node.tries && !isFuture ? `×${node.tries}` : "");
    return svg(
      "g",
      { class: `node ${shape} ${look} ${node.tone ?? ""}`, "data-node": node.id, transform: `translate(${x} ${y})` },
      svg("title", {}, [node.move || "root", state?.value].filter(Boolean).join(": ")),
      ...drawShape(shape, label, { ring, stacked: Boolean(node.tries) }),
      state && this.underneath(node, state, Boolean(expanded)),
      badge && drawBadge(badge, "plain", shape === "max" ? -20 : -26),
      flag && drawBadge(flag === "error" ? "!" : "i", flag, shape === "max" ? 18 : 26),
    );
  }

  /**
   * @param {DrawnNode} node
   * @param {import("./types.js").NodeState} state
   * @param {boolean} expanded
   */
  underneath(node, state, expanded) {
    if (state.weight != null) return drawNote(grouped(state.weight));
    // The slashes take the place of a skipped move's name.
    const isNamed = !expanded && !(node.ghost && node.move === String(node.index));
    if (node.skip)
      return isNamed && drawNote(clipped(node.move, LONGEST_MOVE), node.skip === "cutoff" ? "" : node.skip);
    if (state.window && (expanded || this.scene.step < node.close)) return drawWindow(state);
    return !expanded && node.size > 1 && this.scene.step >= node.close && drawSize(node.size);
  }

  /**
   * A skipped move is drawn like its searched siblings, unless the whole tree is known.
   * @param {DrawnNode} node
   */
  skippedShape(node) {
    const sibling = childrenOf(this.scene.nodes, node.parent).findLast((other) => INNER_SHAPES.includes(other.shape));
    return node.ghost ?? sibling?.shape ?? "leaf";
  }

  /** @param {Place} place */
  fold({ x, y, fold }) {
    const { count, parent, kind } = /** @type {Fold} */ (fold);
    return svg(
      "g",
      { class: "node more", "data-more": parent, transform: `translate(${x} ${y})` },
      svg("title", {}, "List all the moves (T)"),
      ...drawShape("leaf", `+${grouped(count)}`),
      kind && drawNote(kind),
    );
  }
}

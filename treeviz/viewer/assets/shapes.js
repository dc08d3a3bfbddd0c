/** One node: its shape, its label, and what hangs on it. The origin is the shape's centre. */

import { clipped, grouped, svg } from "./dom.js";

/** @import {DrawnNode, NodeState} from "./types.js" */

export const HALF_HEIGHT = 17;
export const LONGEST_MOVE = 14;
const CHARACTER = 7;

/** @param {string} text */
const textWidth = (text) => CHARACTER * text.length;

/**
 * @param {string} shape
 * @param {string} label
 */
function shapeWidth(shape, label) {
  if (shape === "max" || shape === "min") return Math.max(44, Math.round(1.45 * textWidth(label)) + 14);
  if (shape === "table") return Math.max(40, Math.round(1.3 * textWidth(label)) + 16);
  return Math.max(shape === "chance" ? 34 : 30, textWidth(label) + 12);
}

/**
 * The room that a node needs beside its siblings, at any step.
 * @param {DrawnNode} node
 * @param {boolean} [withWindow]
 */
export function footprint(node, withWindow = true) {
  const widths = node.states.map(({ label, window }) =>
    Math.max(shapeWidth(node.ghost ?? node.shape, label), withWindow && window ? textWidth(window.join(", ")) + 12 : 0),
  );
  return Math.max(30, textWidth(clipped(node.move, LONGEST_MOVE)) + 6, ...widths) + 4;
}

/**
 * @param {string} shape
 * @param {number} width
 * @param {string} look
 * @param {number} [shift] up and to the right, for a stack of shapes
 */
function outline(shape, width, look, shift = 0) {
  const [x, y] = [width / 2, HALF_HEIGHT];
  const common = { class: look, transform: shift ? `translate(${shift} ${-shift})` : null };
  if (shape === "max") return svg("path", { ...common, d: `M0 ${-y}L${x} ${y}H${-x}z` });
  if (shape === "min") return svg("path", { ...common, d: `M0 ${y}L${x} ${-y}H${-x}z` });
  if (shape === "table") return svg("path", { ...common, d: `M0 ${-y}L${x} 0L0 ${y}L${-x} 0z` });
  if (shape === "chance") return svg("ellipse", { ...common, rx: x, ry: y });
  return svg("rect", { ...common, x: -x, y: -y, width, height: 28, rx: 6 });
}

/**
 * A node's shape and label.
 * @param {string} shape
 * @param {string} label
 * @param {{ring?: string | false, stacked?: boolean}} [options] `ring` is the class of a ring around it
 */
export function drawShape(shape, label, { ring = false, stacked = false } = {}) {
  const width = shapeWidth(shape, label);
  const labelY = { max: 8, min: -7, table: 0, chance: 0 }[shape] ?? -3;
  const inner = { class: "inner", x: 3 - width / 2, y: 3 - HALF_HEIGHT, width: width - 6, height: 22, rx: 3 };
  return [
    ring && outline(shape, width, `ring ${ring}`),
    ring && outline(shape, width, "ring-gap"),
    stacked && outline(shape, width, "shape", 4),
    outline(shape, width, "shape"),
    shape === "terminal" && svg("rect", inner),
    label && svg("text", { class: "label", y: labelY }, label),
  ];
}

/** @param {NodeState} state */
export function drawWindow({ window: [alpha, beta] = ["", ""], shut }) {
  const width = textWidth(alpha + beta) + 22;
  return svg(
    "g",
    { class: `window${shut ? " shut" : ""}`, transform: `translate(0 ${HALF_HEIGHT + 13})` },
    svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 }),
    svg("text", {}, "(", svg("tspan", { class: "alpha" }, alpha), ", ", svg("tspan", { class: "beta" }, beta), ")"),
  );
}

/**
 * The bar under a collapsed subtree.
 * @param {number} size
 */
export function drawSize(size) {
  const width = Math.min(58, 6 + 8 * Math.log10(size));
  return svg(
    "g",
    { class: "size" },
    svg("rect", { x: -width / 2, y: HALF_HEIGHT + 3, width, height: 3, rx: 1.5 }),
    svg("text", { y: HALF_HEIGHT + 14 }, grouped(size)),
  );
}

/**
 * A background that keeps edges out of a text.
 * @param {string} text
 */
export const plate = (text) =>
  svg("rect", { class: "plate", x: -textWidth(text) / 2 - 3, y: -7, width: textWidth(text) + 6, height: 14, rx: 4 });

/**
 * @param {string} text
 * @param {string} [secondLine]
 */
export function drawNote(text, secondLine = "") {
  const lines = [svg("text", {}, text), secondLine && svg("text", { y: 12 }, secondLine)];
  return svg("g", { class: "note", transform: `translate(0 ${HALF_HEIGHT + 12})` }, plate(text), ...lines);
}

/**
 * @param {string} text
 * @param {string} look
 * @param {number} x
 */
export function drawBadge(text, look, x) {
  const width = Math.max(16, textWidth(text) + 6);
  return svg(
    "g",
    { class: `badge ${look}`, transform: `translate(${x} -12)` },
    svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 }),
    svg("text", {}, text),
  );
}

/** The keys and the legend. */

import { el, svg } from "./dom.js";
import { drawBadge, drawShape, drawSize, drawWindow } from "./shapes.js";

const KEYS = [
  ["← →", "Step"],
  ["Home End", "Jump to either end"],
  ["↓ ↑", "Step over this subtree; finish the parent"],
  ["Space", "Play or pause"],
  ["+ -", "Faster, slower"],
  ["C F D", "Next cutoff, finding, difference. Shift: the previous"],
  ["S P", "Next simulation or pass; next phase. Shift: the previous"],
  ["[ ]", "Previous, next search"],
  ["Shift+arrows", "Select a sibling, parent or child"],
  ["Enter", "Fold or unfold"],
  ["T", "Table of children"],
  ["0 Esc", "Fit: unfold, and return to the current node"],
  ["/", "Go to a path or step, or run to a condition"],
  ["?", "This help"],
];

/**
 * @param {string} shape
 * @param {string} label
 * @param {string} [look]
 * @param {(Element | false)[]} extras
 */
const node = (shape, label, look = "", ...extras) =>
  svg("g", { class: `node ${shape} ${look}` }, ...drawShape(shape, label), ...extras);

/** @param {string[]} looks */
const edge = (...looks) => svg("g", {}, ...looks.map((look) => svg("path", { class: `edge ${look}`, d: "M-24 0H24" })));

/** @returns {[Element, string][]} */
const legend = () => [
  [node("max", "7"), "MAX, with its exact value"],
  [node("min", "≤7", "hollow"), "MIN. Hollow: the value is only a bound"],
  [node("chance", "2.5"), "Chance"],
  [node("leaf", "9"), "Leaf"],
  [node("terminal", "win 3"), "The game is over: MAX wins, 3 plies from the root"],
  [node("table", "7"), "Table hit"],
  [
    svg("g", { class: "node", transform: "translate(0 -30)" }, drawWindow({ step: 0, label: "", window: ["3", "∞"] })),
    "The window (α, β)",
  ],
  [svg("g", { class: "node", transform: "translate(0 -26)" }, drawSize(1244)), "A collapsed subtree, and its nodes"],
  [edge("on-path"), "The current path"],
  [edge("best", "best-gap"), "The best line"],
  [
    svg("g", {}, edge("skipped"), svg("path", { class: "slash", d: "M-5 7l6 -14M0 7l6 -14" })),
    "Cut off. One slash: skipped on a guess",
  ],
  [
    svg(
      "g",
      { class: "node", transform: "translate(0 12)" },
      drawBadge("!", "error", -10),
      drawBadge("i", "advice", 10),
    ),
    "An error; advice",
  ],
];

export function helpView() {
  const keys = KEYS.flatMap(([names, action]) => [
    el("dt", {}, ...names.split(" ").flatMap((name) => [el("kbd", {}, name), " "])),
    el("dd", {}, action),
  ]);
  return el("div", { class: "help" }, el("dl", {}, ...keys), legendView());
}

export function legendView() {
  const signs = legend().flatMap(([sign, meaning]) => [
    el("dt", {}, svg("svg", { class: "sketch", viewBox: "-32 -19 64 38", width: 64, height: 38 }, sign)),
    el("dd", {}, meaning),
  ]);
  return el("dl", { class: "signs" }, ...signs);
}

/** @param {HTMLElement} element */
export function mount(element) {
  element.append(helpView());
}

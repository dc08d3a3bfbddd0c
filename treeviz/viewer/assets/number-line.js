/** The windows along the current path, each as a bar from alpha's bracket to beta's. */

import { button, clipped, el, fill, percent } from "./dom.js";
import { lineTo, stateAt } from "./nodes.js";

/** @import {Bracket, Frame, Panel} from "./types.js" */

const MOST_BARS = 4;

/**
 * @param {(source: number) => unknown} onSource a click on a bracket, with the node whose value set it
 * @returns {Panel}
 */
export function numberLine(onSource) {
  const element = el("div", { class: "number-line", role: "group", "aria-label": "Alpha and beta on a number line" });

  /**
   * @param {Bracket} bracket
   * @param {"α" | "β"} name
   * @param {boolean} isLeft of the bar, which beta is once the window has closed
   */
  function drawBracket({ text, at, source }, name, isLeft) {
    const look = `bracket ${name === "α" ? "alpha" : "beta"} ${isLeft ? "left" : "right"}`;
    const attributes = { class: look, style: `left: ${percent(at)}` };
    const label = el("span", {}, `${name} ${text}`);
    if (source == null) return el("span", attributes, label);
    return button(label, () => onSource(source), { ...attributes, title: `Show the leaf that set ${name}` });
  }

  /** @param {Frame} frame */
  function update({ nodes, step, current, selected, narration, own }) {
    const line = lineTo(nodes, selected ?? current);
    const bars = [];
    let before = "";
    for (const node of line) {
      const state = stateAt(node, step);
      const window = String(state?.brackets?.map((bracket) => bracket.text));
      if (state?.brackets && window !== before) bars.push({ node, brackets: state.brackets, shut: state.shut });
      before = window;
    }
    element.hidden = !bars.length;
    const arrival = selected == null ? narration.arrival : undefined;
    const rows = bars.slice(-MOST_BARS).map(({ node, brackets: [alpha, beta], shut }, at, shown) => {
      const [left, right] = [Math.min(alpha.at, beta.at), Math.max(alpha.at, beta.at)];
      const dot = at === shown.length - 1 && arrival;
      return [
        el("span", { class: "muted" }, node.parent == null ? "root" : `${clipped(node.move, 7)}, ply ${node.ply}`),
        el(
          "div",
          { class: "track" },
          el("span", {
            class: shut ? "bar shut" : "bar",
            style: `left: ${percent(left)}; width: ${percent(right - left)}`,
          }),
          drawBracket(alpha, "α", !shut),
          drawBracket(beta, "β", Boolean(shut)),
          dot && el("span", { class: "dot", style: `left: ${percent(dot.at)}`, title: `${dot.text} arrives` }),
        ),
      ];
    });
    fill(element, el("h2", {}, own ? "Windows, in the root's view" : "Windows"), ...rows.flat());
  }

  return { element, update };
}

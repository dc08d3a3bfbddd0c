/** The inspector's Findings tab: errors, advice, and what could not be checked. */

import { button, el, fill } from "./dom.js";
import { sourceView } from "./node-panel.js";

/** @import {Controls, Panel, SourceLines} from "./types.js" */

/**
 * @typedef {object} Finding
 * @property {"error" | "advice"} level
 * @property {string} rule
 * @property {string} times
 * @property {string} evidence
 * @property {string} mend
 * @property {string} place in words
 * @property {number} search
 * @property {number | null} step
 * @property {SourceLines | null} source
 */

/**
 * @typedef {object} Findings
 * @property {string} headline
 * @property {string} tally
 * @property {Finding[]} findings
 * @property {string[]} notChecked
 * @property {Record<number, string>} searches the gravest level in each
 * @property {{step: number, level: string}[]} flags the nodes of this search
 * @property {[number, number][]} stops the search and step of each flagged node, in order
 */

/** @param {string} text in which code stands between backticks */
const withCode = (text) => text.split("`").map((piece, place) => (place % 2 ? el("code", {}, piece) : piece));

/**
 * @param {Controls} controls
 * @param {Promise<Findings>} checking
 * @returns {Panel}
 */
export function findingsPanel(controls, checking) {
  const element = el("div", { class: "stack" }, el("p", { class: "muted" }, "Checking the trace…"));

  /** @param {Finding} finding */
  const card = ({ level, rule, times, evidence, mend, place, search, step, source }) =>
    el(
      "section",
      { class: "finding" },
      el(
        "div",
        { class: "row" },
        el("span", { class: `chip ${level}` }, level === "error" ? "! Error" : "i Advice"),
        el("h3", { class: "mono" }, rule),
        el("span", { class: "muted" }, times),
      ),
      el("p", {}, ...withCode(evidence)),
      el("p", {}, el("strong", {}, "Mend: "), ...withCode(mend)),
      source && sourceView(source),
      el("p", {}, step == null ? place : button(place, () => controls.openSearch(search, step), { class: "link" })),
    );

  checking.then(
    ({ headline, findings, notChecked }) =>
      fill(
        element,
        el("p", {}, el("strong", {}, headline)),
        ...findings.map(card),
        notChecked.length > 0 && el("h3", {}, "Not checked"),
        notChecked.length > 0 && el("ul", { class: "muted" }, ...notChecked.map((reason) => el("li", {}, reason))),
      ),
    (error) => fill(element, el("p", { class: "problem" }, `The trace could not be checked: ${error.message}`)),
  );
  return { element, update() {} };
}

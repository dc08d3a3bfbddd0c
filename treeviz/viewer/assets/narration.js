/** Sentences that Python has worded, with their links. */

import { button, el } from "./dom.js";

/** @import {Narration, Part} from "./types.js" */

/**
 * @param {Part[]} parts
 * @param {(node: number) => unknown} onLink
 */
export function sentence(parts, onLink) {
  return parts.map((part) =>
    typeof part === "string" ? part : button(part.text, () => onLink(part.node), { class: "link" }),
  );
}

/**
 * @param {Pick<Narration, "title" | "parts">} narration
 * @param {(node: number) => unknown} onLink
 */
export function narrationView({ title, parts }, onLink) {
  return el(
    "div",
    { class: "narration" },
    el("h2", { class: title === "Cutoff" && "loud" }, title),
    el("p", {}, ...sentence(parts, onLink)),
  );
}

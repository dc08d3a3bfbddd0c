/** What the Arena's two tabs and Play share: forms, cards, and the letters that stand for agents. */

import { button, el, fill } from "../../viewer/assets/dom.js";
import { mount as mountCopy } from "./copy.js";
import { mount as mountJob } from "./job.js";
import { ask, query } from "./server.js";

/** @import {Attributes, Child} from "../../viewer/assets/dom.js" */
/** @typedef {{label: string, spec: string}} Entry */

/**
 * @param {string} label
 * @param {string} name
 * @param {unknown} value
 * @param {Attributes} [attributes]
 */
export function field(label, name, value, attributes = {}) {
  const input = el("input", { name, value, autocomplete: "off", spellcheck: "false", ...attributes });
  return el("label", { class: "field" }, el("span", {}, label), input);
}

/** @param {HTMLFormElement} form */
export function formValues(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim() || null]));
}

/**
 * Give a form the lists that its inputs suggest from, which follow its game.
 * A browser suggests only what matches the text so far, so the game and the opponent also get buttons.
 * @param {HTMLFormElement} form
 */
export function addSuggestions(form) {
  const lists = el("div", { hidden: true });
  const game = /** @type {HTMLInputElement} */ (form.elements.namedItem("game"));
  const refresh = async () => {
    /** @type {Record<string, string[]>} */
    const choices = await ask("arena/choices", { game: game.value });
    if (!lists.firstChild) {
      addPresets(game, choices.games);
      addPresets(/** @type {HTMLInputElement | null} */ (form.elements.namedItem("agent")), choices.agents);
    }
    const toList = (/** @type {string} */ kind) =>
      el("datalist", { id: `${kind}-choices` }, ...choices[kind].map((value) => el("option", { value })));
    fill(lists, ...Object.keys(choices).map(toList));
  };
  game.addEventListener("change", refresh);
  form.append(lists);
  refresh();
}

/**
 * @param {HTMLInputElement | null} input
 * @param {string[]} values
 */
function addPresets(input, values) {
  const choose = (/** @type {string} */ value) => {
    if (input) input.value = value;
    input?.dispatchEvent(new Event("change"));
  };
  const buttons = values.map((value) => button(value, () => choose(value)));
  input?.closest("label")?.after(el("div", { class: "row presets" }, ...buttons));
}

/**
 * Rows of a name and a spec, which the form sends as label0, spec0, label1 and so on.
 * @param {string} title
 * @param {string} kind of suggestions
 * @param {Entry[]} entries
 */
export function entryList(title, kind, entries) {
  const rows = el("div", { class: "entries" });
  const read = () =>
    [...rows.children].map((row) => {
      const [label, spec] = row.querySelectorAll("input");
      return { label: label.value, spec: spec.value };
    });
  /** @param {Entry} entry @param {number} place */
  const entryRow = ({ label, spec }, place) => {
    const plain = { autocomplete: "off", spellcheck: "false" };
    const name = { name: `label${place}`, value: label, placeholder: "Name", "aria-label": `Name ${letter(place)}` };
    const what = { name: `spec${place}`, value: spec, list: `${kind}-choices`, "aria-label": `Spec ${letter(place)}` };
    const remove = () => draw(read().filter((_, other) => other !== place));
    return el(
      "div",
      { class: "entry" },
      badge(place),
      el("input", { ...name, ...plain }),
      button("×", remove, { class: "quiet", "aria-label": `Remove ${letter(place)}` }),
      el("input", { ...what, ...plain, class: "mono" }),
    );
  };
  const draw = (/** @type {Entry[]} */ shown) => fill(rows, ...shown.map(entryRow));
  const add = () => {
    draw([...read(), { label: "", spec: "" }]);
    [...rows.querySelectorAll("input")].at(-1)?.focus();
  };
  draw(entries);
  const heading = el("span", { class: "row" }, title, el("span", { class: "spacer" }), button("+ Add", add));
  return el("div", { class: "field entry-list" }, heading, rows);
}

/** @param {number} place */
function letter(place) {
  return place < 26 ? String.fromCharCode(65 + place) : String(place + 1);
}

/** @param {number} place */
export function badge(place) {
  return el("span", { class: `letter hue-${place % 6}` }, letter(place));
}

/**
 * @param {number} place
 * @param {string} label
 */
export function named(place, label) {
  return el("span", { class: "named", title: label }, badge(place), el("span", {}, label));
}

/**
 * @param {Child} title
 * @param {Child} aside
 * @param {Child[]} children
 */
export function card(title, aside, ...children) {
  const heading = el("header", {}, el("h2", {}, title), el("div", { class: "row muted" }, aside));
  return el("section", { class: "card" }, heading, ...children);
}

/** @param {string} command */
export function commandBox(command) {
  const box = el("div", { class: "command" }, el("code", {}, command));
  mountCopy(box, { text: command, label: "Copy command" });
  return box;
}

/**
 * @param {string} route
 * @param {import("./server.js").Params} params
 */
export function saveLinks(route, params) {
  const links = Object.entries({ html: "Report", csv: "CSV", tex: "LaTeX", svg: "Chart" }).map(([ending, label]) =>
    el("a", { href: `/api/${route}/report.${ending}?${query(params)}`, download: true }, label),
  );
  return el("p", { class: "row" }, el("span", { class: "muted" }, "Save"), ...links);
}

/** @param {string[]} warnings */
export function warningList(warnings) {
  return warnings.map((text) => el("p", { class: "warning" }, el("b", { "aria-hidden": "true" }, "!"), text));
}

/**
 * @param {"match" | "evals"} tab
 * @param {Element} side
 * @param {Element} main
 */
export function arenaPage(tab, side, main) {
  const tabs = el(
    "nav",
    { class: "segmented", "aria-label": "Arena" },
    el("a", { href: "/arena", class: tab === "match" && "chosen" }, "Results"),
    el("a", { href: "/arena?tab=evals", class: tab === "evals" && "chosen" }, "Evaluations"),
  );
  return el("div", { class: "arena" }, el("aside", {}, tabs, side), main);
}

/** A place that follows one job at a time, and goes to its result. */
export class JobPlace {
  element = el("div", { class: "widget" });
  stop = () => {};

  /** @param {string} job */
  follow(job) {
    this.stop();
    this.element.replaceChildren();
    this.stop = mountJob(this.element, { job });
  }
}

/**
 * Replace what an element holds, and keep the keyboard on the control with the same `data-key`.
 * @param {Element} element
 * @param {Child[]} children
 */
export function redraw(element, ...children) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const key = element.contains(focused) && focused?.dataset.key;
  fill(element, ...children);
  if (key) /** @type {HTMLElement | null} */ (element.querySelector(`[data-key="${key}"]`))?.focus();
}

/** All the children of a node, sortable. Of very many, the source sends the first in the chosen order. */

import { button, el, fill, grouped, percent, showDialog } from "./dom.js";

/** @import {Controls, DrawnNode} from "./types.js" */

const COLUMNS = /** @type {const} */ ({ index: "Order", rank: "Value", size: "Nodes" });
const MOST_ROWS = 200;

/**
 * @param {DrawnNode} parent
 * @param {Controls} controls
 * @param {boolean} own
 */
export async function showChildTable(parent, controls, own) {
  const table = el("table", { class: "data children" });
  const titles = controls.summary.mcts ? { ...COLUMNS, size: "Visits" } : COLUMNS;

  /**
   * @param {keyof typeof COLUMNS} order
   * @param {boolean} descending
   */
  async function sortBy(order, descending) {
    /** @type {DrawnNode[]} */
    const children = await controls.source.ask("children", { node: parent.id, order, descending, own });
    const sorted = children.toSorted((a, b) => (descending ? -1 : 1) * Math.sign((a[order] ?? 0) - (b[order] ?? 0)));
    const largest = sorted.reduce((most, child) => Math.max(most, child.size), 1);
    const [index, ...others] = /** @type {(keyof typeof COLUMNS)[]} */ (Object.keys(COLUMNS)).map((key) => {
      const arrow = key === order ? (descending ? " ↓" : " ↑") : "";
      const resort = () => sortBy(key, key === order ? !descending : key !== "index");
      return el("th", { class: "number" }, button(titles[key] + arrow, resort, { class: "quiet", value: key }));
    });
    const rows = sorted
      .slice(0, MOST_ROWS)
      .map((child) =>
        el(
          "tr",
          { onclick: () => (dialog.close(), controls.select(child.id)) },
          el("td", { class: "number" }, grouped(child.index + 1)),
          el("td", {}, el("button", { class: "link" }, child.move)),
          el(
            "td",
            { class: "muted" },
            [child.best && "best", child.cuts && "caused the cutoff", child.tries && "re-search"]
              .filter(Boolean)
              .join(", "),
          ),
          el("td", { class: "number" }, child.states.at(-1)?.value ?? "unfinished"),
          el("td", { class: "number meter", style: `--share: ${percent(child.size / largest)}` }, grouped(child.size)),
        ),
      );
    fill(
      table,
      el("thead", {}, el("tr", {}, index, el("th", {}, "Move"), el("th"), ...others)),
      el("tbody", {}, ...rows),
    );
    /** @type {HTMLElement | null} */ (table.querySelector(`button[value=${order}]`))?.focus();
  }

  const more =
    parent.children > MOST_ROWS &&
    `The first ${MOST_ROWS} of ${grouped(parent.children)}, in the order that you choose.`;
  const dialog = showDialog(
    parent.parent == null ? "Moves at the root" : `Moves after ${parent.move}`,
    more && el("p", { class: "muted" }, more),
    table,
  );
  await sortBy("index", false);
}

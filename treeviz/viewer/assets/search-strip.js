/** The searches of a trace, with marks on those that have findings or a sharp fall in value. */

import { el, fill, grouped, iconButton } from "./dom.js";
import { ICONS } from "./player.js";

/** @import {Controls} from "./types.js" */

const MOST_CELLS = 24;

/**
 * Of many searches, a cell stands for a run, and opens the first marked one in it.
 * @param {Controls} controls
 * @param {number} count
 * @param {Promise<Record<number, string>>} flagged
 */
export function searchStrip({ source, summary, openSearch }, count, flagged) {
  const cells = el("div", { class: "cells" });
  const number = el("input", { type: "number", min: 0, max: count - 1, value: summary.search, "aria-label": "Search" });
  number.onchange = () => number.value && number.checkValidity() && openSearch(number.valueAsNumber);
  const asking = source.ask("searches");

  /** @param {Record<number, string>} levels */
  async function draw(levels) {
    /** @type {{text: string, falls?: boolean}[]} */
    const searches = await asking;
    const size = Math.ceil(count / MOST_CELLS);
    const runs = Array.from({ length: Math.ceil(count / size) }, (_, cell) =>
      searches.slice(cell * size, (cell + 1) * size).map((search, at) => ({ ...search, index: cell * size + at })),
    );
    const drawn = runs.map((run) => {
      const erring = run.find(({ index }) => levels[index] === "error");
      const marked = erring ?? run.find(({ falls }) => falls) ?? run.find(({ index }) => levels[index]);
      const { index, text, falls } = marked ?? run[0];
      const look = erring ? "error" : falls ? "falls" : marked ? "advice" : "";
      const attributes = {
        class: look,
        title: `Search ${index}: ${text}${falls ? ". The value falls sharply" : ""}`,
        "aria-pressed": String(run.some((search) => search.index === summary.search)),
        tabindex: -1,
        onclick: () => openSearch(index),
      };
      return el("button", attributes, { error: "!", falls: "↓", advice: "i", "": "" }[look]);
    });
    fill(cells, ...drawn);
  }

  draw({}).then(() => flagged.then(draw, () => {}));
  return el(
    "div",
    { class: "search-strip" },
    el("label", {}, "Search ", number, ` of 0 to ${grouped(count - 1)}`),
    iconButton(ICONS.back, "Previous search ([)", () => openSearch(summary.search - 1)),
    cells,
    iconButton(ICONS.forward, "Next search (])", () => openSearch(summary.search + 1)),
  );
}

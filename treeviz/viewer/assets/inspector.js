/** The tabs beside the tree. */

import { el, fill, grouped, markChosen, segmented } from "./dom.js";

/** @import {Controls, Frame, Panel} from "./types.js" */

const LOG_LINES = 40;

/**
 * The steps that led up to this one, the latest first.
 * @param {Controls} controls
 * @returns {Panel}
 */
export function logPanel(controls) {
  const element = el("div", { class: "log" });
  return {
    element,
    async update({ window, step, own }) {
      const { windowSteps } = controls.summary;
      const first = Math.max(0, step - LOG_LINES);
      const earlier = first < window.start && (await controls.source.ask("window", { step: window.start - 1, own }));
      const lines = [];
      for (let at = step; at >= first; at--) {
        const { title, parts } = (at < window.start ? /** @type {typeof window} */ (earlier) : window).narrations[
          at % windowSteps
        ];
        const text = parts.map((part) => (typeof part === "string" ? part : part.text)).join("");
        const heading = el("strong", {}, `${grouped(at)} ${title}. `);
        lines.push(el("button", { class: "quiet", onclick: () => controls.seek(at) }, heading, text));
      }
      fill(element, ...lines);
    },
  };
}

export class Inspector {
  /** @type {Frame | null} */
  #frame = null;
  #busy = false;

  /**
   * @param {Record<string, Panel>} panels by title
   * @param {string | null | undefined} tab
   * @param {(tab: string) => unknown} onChoose
   */
  constructor(panels, tab, onChoose) {
    const titles = Object.keys(panels);
    this.panels = panels;
    this.onChoose = onChoose;
    this.tab = tab && titles.includes(tab) ? tab : titles[0];
    this.tabs = segmented(
      Object.fromEntries(titles.map((title) => [title, title])),
      this.tab,
      (title) => this.open(title),
      "tabs",
    );
    this.body = el("div", { class: "panel" }, panels[this.tab].element);
    this.element = el("aside", { class: "inspector" }, this.tabs, this.body);
  }

  /** @param {string} tab */
  open(tab) {
    this.tab = tab;
    markChosen(this.tabs, tab);
    fill(this.body, this.panels[tab].element);
    this.onChoose(tab);
    if (this.#frame) this.update(this.#frame);
  }

  /**
   * A panel may have to ask the server, so stepping does not wait for it: it skips to the latest frame.
   * @param {Frame} frame
   */
  async update(frame) {
    this.#frame = frame;
    if (this.#busy) return;
    const tab = this.tab;
    this.#busy = true;
    try {
      await this.panels[tab].update(frame);
    } finally {
      this.#busy = false;
    }
    if (this.#frame !== frame || this.tab !== tab) this.update(this.#frame);
  }
}

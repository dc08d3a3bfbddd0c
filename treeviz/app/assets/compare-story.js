/** What both sides do at a step, what is to be said of the selected node, and the board. */

import { boardView } from "../../viewer/assets/board.js";
import { button, el, fill } from "../../viewer/assets/dom.js";
import { sentence } from "../../viewer/assets/narration.js";

/** @import {Part, Source} from "../../viewer/assets/types.js" */

/** @typedef {{title: string, parts: Part[], waits?: boolean}} Telling */
/** @typedef {{node: number, sides: Telling[], visited: number[], conflict?: string}} PairNarration */

/** @param {string} letter */
export const sideLetter = (letter) => el("span", { class: `side-letter side-${letter}` }, letter);

export class Story {
  /** @type {{node: number, isSelected: boolean} | null} */
  #wanted = null;
  #isAsking = false;

  /**
   * @param {Source} source
   * @param {{select: (node: number) => unknown, seek: (step: number) => unknown}} explorer
   */
  constructor(source, explorer) {
    this.source = source;
    this.explorer = explorer;
    this.text = el("div", { class: "pair-story scrolls", "aria-live": "polite" });
    this.board = el("div", { class: "pair-board", hidden: true });
  }

  /** @param {string[]} findings */
  showFindings(findings) {
    const hint =
      "These are the finished trees. Press Play or → to watch both searches step by step, or click a node to open it.";
    fill(this.text, ...findings.map((finding) => el("p", {}, finding)), el("p", { class: "muted" }, hint));
  }

  /** @param {PairNarration} narration */
  showStep({ sides, conflict }) {
    const isSame = JSON.stringify(sides[0]) === JSON.stringify(sides[1]);
    const rows = (isSame ? ["AB"] : ["A", "B"]).map((letters, side) => {
      const { title, parts, waits } = sides[side];
      const told = sentence(parts, (node) => this.explorer.select(node));
      return el(
        "div",
        { class: `told${waits ? " waits" : ""}` },
        el("span", {}, ...[...letters].map(sideLetter)),
        el("p", {}, el("strong", {}, `${title}. `), ...told),
      );
    });
    fill(this.text, conflict && el("p", { class: "problem" }, conflict), ...rows);
  }

  /**
   * Stepping never waits for this: while one answer is on its way, only the latest wish is kept.
   * @param {number} node
   * @param {boolean} isSelected
   */
  async follow(node, isSelected) {
    this.#wanted = { node, isSelected };
    if (this.#isAsking) return;
    this.#isAsking = true;
    try {
      for (let asked = null; asked !== this.#wanted;) {
        asked = this.#wanted;
        const { board, sentence: verdict } = await this.source.ask("node", { step: asked.node });
        if (board) this.board.hidden = false;
        fill(this.board, board && boardView(board));
        if (asked === this.#wanted && asked.isSelected) this.#showSelected(asked.node, verdict);
      }
    } finally {
      this.#isAsking = false;
    }
  }

  /**
   * @param {number} node
   * @param {string} verdict
   */
  #showSelected(node, verdict) {
    const watch = button("Watch from here", () => this.explorer.seek(Math.max(1, node)));
    fill(this.text, el("h2", {}, "Selected"), el("p", {}, verdict), el("div", {}, watch));
  }
}

/** The whole search along its steps: an icicle of where the work went or, for MCTS, the root's visit shares. */

import { clipped, el, fill, percent, svg } from "./dom.js";

/** @import {Controls, Panel} from "./types.js" */

const SMALLEST_NAMED_SHARE = 0.2;

/**
 * @param {{row: number, start: number, stop: number, label: string, work: string, merged?: boolean}[]} blocks
 * @param {Controls} controls
 */
function icicle(blocks, { summary }) {
  return blocks.map(({ row, start, stop, label, work, merged }) => {
    const style = `--row: ${row}; left: ${percent(start / summary.steps)}; width: ${percent((stop - start) / summary.steps)}`;
    const title = label ? `${label}: ${work}` : work;
    return el(
      "span",
      { class: merged ? "block merged" : "block", style, title, "data-row": row, "data-start": !merged && start },
      el("b", {}, label),
    );
  });
}

/** @param {{move: string, shares: number[]}[]} moves */
function visitShares(moves) {
  let floor = moves[0]?.shares.map(() => 0) ?? [];
  const chart = svg("svg", { viewBox: `0 0 ${Math.max(1, floor.length - 1)} 1`, preserveAspectRatio: "none" });
  const names = moves.map(({ move, shares }, place) => {
    const ceiling = floor.map((low, at) => low + shares[at]);
    const points = [...ceiling.map((y, x) => `${x},${y}`), ...floor.map((y, x) => `${x},${y}`).reverse()];
    const [share, middle] = [shares[shares.length - 1], (floor[floor.length - 1] + ceiling[floor.length - 1]) / 2];
    const name = `${clipped(move, 12)}: ${Math.round(100 * share)}%`;
    chart.append(
      svg(
        "polygon",
        { points: points.join(" "), class: `band-${place ? 1 + (place % 2) : 0}` },
        svg("title", {}, name),
      ),
    );
    floor = ceiling;
    return (
      share > SMALLEST_NAMED_SHARE && el("span", { class: "share", style: `top: ${percent(middle)}` }, `move ${name}`)
    );
  });
  return [chart, ...names];
}

/**
 * @param {Controls} controls
 * @returns {Panel}
 */
export function overview(controls) {
  const { steps, mcts } = controls.summary;
  const playhead = el("span", { class: "playhead" });
  const plot = el("div", { class: mcts ? "plot shares" : "plot" });
  plot.onclick = (event) => {
    const { start } =
      /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest(".block"))?.dataset ?? {};
    const { left, width } = plot.getBoundingClientRect();
    controls.seek(start ? Number(start) : Math.floor(((event.clientX - left) / width) * steps));
  };
  let asked = false;
  return {
    element: el("div", { class: "overview" }, el("span", { class: "muted" }, mcts ? "Root visits" : "Work"), plot),
    async update({ step }) {
      playhead.style.left = percent((step + 0.5) / steps);
      if (asked) return;
      asked = true;
      const { blocks, shares } = await controls.source.ask("overview");
      fill(plot, ...(blocks ? icicle(blocks, controls) : visitShares(shares)), playhead);
    },
  };
}

/** Draws a position: a game's own picture, or the text that a program recorded. */

import { el, svg } from "./dom.js";

/** @import {Board, Picture, Cell} from "./types.js" */

const CELL = 40;
const MARGIN = 18;
const CHESS_PIECE = /[♔-♟]/;

/**
 * @param {Cell} cell
 * @param {Picture["style"]} style
 */
function drawCell({ row, column, text, owner, is_last, height }, style) {
  const [x, y, tall] = [column * CELL, row * CELL, height * CELL];
  const round = style === "marks" ? 6 : CELL / 2;
  /** @param {number} inset @param {string} look */
  const plate = (inset, look) =>
    svg("rect", {
      class: look,
      x: x + inset,
      y: y + inset,
      width: CELL - 2 * inset,
      height: tall - 2 * inset,
      rx: round,
    });
  return svg(
    "g",
    { class: `cell ${owner == null ? "vacant" : `owner-${owner}`}${(row + column) % 2 ? " odd" : ""}` },
    plate(style === "marks" ? 2 : 4, "plate"),
    is_last && plate(1, "last"),
    text && svg("text", { x: x + CELL / 2, y: y + tall / 2 }, text),
  );
}

/**
 * Makes the next cell of each legal move a button. A move may take several clicks, such as from and to.
 * @param {SVGGElement[]} cells
 * @param {Picture["clicks"]} clicks
 * @param {(move: string) => unknown} onMove
 * @param {number[]} [chosen] the cells clicked so far
 */
function offerMoves(cells, clicks, onMove, chosen = []) {
  const open = clicks.filter((click) => chosen.every((place, order) => click.cells[order] === place));
  const complete = open.find((click) => click.cells.length === chosen.length);
  if (complete && chosen.length) return void onMove(complete.move);
  cells.forEach((cell, place) => {
    const next = open.filter((click) => click.cells[chosen.length] === place);
    const begins = clicks.some((click) => click.cells[0] === place);
    const choose = () => offerMoves(cells, clicks, onMove, next.length ? [...chosen, place] : [place]);
    const isButton = next.length > 0 || begins;
    cell.classList.toggle("offered", next.length > 0);
    cell.classList.toggle("chosen", chosen.includes(place));
    cell.onclick = isButton ? choose : null;
    cell.onkeydown = (event) => void (isButton && ["Enter", " "].includes(event.key) && choose());
    cell.role = isButton ? "button" : null;
    cell.ariaLabel = next.length ? `Play ${next.map((click) => click.move).join(" or ")}` : null;
    if (isButton) cell.tabIndex = 0;
    else cell.removeAttribute("tabindex");
    if (next.length === 1) cell.dataset.move = next[0].move;
    else delete cell.dataset.move;
  });
}

/**
 * @param {Picture} picture
 * @param {(move: string) => unknown} [onMove]
 */
function drawPicture(picture, onMove) {
  const left = picture.row_labels.length ? MARGIN : 0;
  const [width, height] = [picture.columns * CELL, picture.rows * CELL];
  const tall = height + (picture.column_labels.length ? MARGIN : 0);
  const cells = picture.cells.map((cell) => drawCell(cell, picture.style));
  if (onMove) offerMoves(cells, picture.clicks, onMove);
  /** @param {string} text @param {number} x @param {number} y */
  const label = (text, x, y) => svg("text", { class: "coordinate", x, y }, text);
  return svg(
    "svg",
    {
      class: `board ${picture.cells.some((cell) => CHESS_PIECE.test(cell.text)) ? "chess" : picture.style}`,
      viewBox: `${-left - 3} -3 ${width + left + 6} ${tall + 6}`,
      style: `--columns: ${picture.columns}`,
      role: "group",
      "aria-label": "Board",
    },
    svg("rect", { class: "table", x: -3, y: -3, width: width + 6, height: height + 6, rx: 10 }),
    ...cells,
    ...picture.row_labels.map((text, row) => label(text, -MARGIN / 2 - 3, (row + 0.5) * CELL)),
    ...picture.column_labels.map((text, column) => label(text, (column + 0.5) * CELL, height + MARGIN / 2 + 4)),
  );
}

/**
 * @param {Board} board
 * @param {{onMove?: (move: string) => unknown, flipped?: boolean}} [options] `flipped` puts the last line first
 */
export function boardView(board, { onMove, flipped = false } = {}) {
  if ("cells" in board) return drawPicture(board, onMove);
  // Each line is pieces of text, of which every second one has changed since the parent.
  const lines = board.lines.map((pieces) =>
    el("div", {}, ...pieces.map((piece, place) => (place % 2 ? el("mark", {}, piece) : piece))),
  );
  return el("pre", { class: "board text" }, ...(flipped ? lines.reverse() : lines));
}

/** The courses of edges, and what is written on them. */

import { clipped, svg } from "./dom.js";
import { HALF_HEIGHT, LONGEST_MOVE, plate } from "./shapes.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {d: string, angle: number}} Course a path, and the place and slope of its label */

const CORNER = 7;
const DROP = { least: 22, most: 34 };
const NOTE_HEIGHT = 21;

/**
 * A textbook's edge. Edges fan out from under the parent's window, if it has one.
 * @param {Point} from
 * @param {Point} to
 * @param {boolean} hasNote
 * @returns {Course}
 */
export function straight(from, to, hasNote) {
  const [top, bottom] = [from.y + HALF_HEIGHT, to.y - HALF_HEIGHT];
  const fork = top + (hasNote ? NOTE_HEIGHT : 0);
  const angle = (Math.atan2(from.x - to.x, bottom - fork) * 180) / Math.PI;
  const label = { x: from.x + 0.6 * (to.x - from.x), y: fork + 0.6 * (bottom - fork) };
  return { d: `M${from.x} ${top}V${fork}L${to.x} ${bottom}`, angle, ...label };
}

/**
 * An edge that drops from a rail which all siblings share, so that a wide row stays legible.
 * @param {Point} from
 * @param {Point} to
 * @returns {Course}
 */
export function railed(from, to) {
  const [top, bottom] = [from.y + HALF_HEIGHT, to.y - HALF_HEIGHT];
  const rail = bottom - Math.round(Math.max(DROP.least, Math.min(DROP.most, 0.6 * (bottom - top - NOTE_HEIGHT))));
  const turn = Math.sign(to.x - from.x) * Math.min(CORNER, Math.abs(to.x - from.x) / 2);
  const d = `M${from.x} ${top}V${rail}H${to.x - turn}Q${to.x} ${rail} ${to.x} ${rail + CORNER}V${bottom}`;
  return { d, angle: 0, x: to.x, y: (rail + bottom) / 2 - 1 };
}

/**
 * An edge of its own all the way, so that its width can be seen.
 * @param {Point} from
 * @param {Point} to
 * @returns {Course}
 */
export function curved(from, to) {
  const [top, bottom] = [from.y + HALF_HEIGHT + NOTE_HEIGHT - 2, to.y - HALF_HEIGHT - 12];
  const d = `M${from.x} ${top}C${from.x} ${bottom} ${to.x} ${top} ${to.x} ${bottom}v12`;
  return { d, angle: 0, x: to.x, y: bottom + 3 };
}

/**
 * @param {1 | 2} count two for a cutoff, one for a skip on a guess
 * @param {Course} course
 */
export function drawSlashes(count, { x, y, angle }) {
  const d = count === 2 ? "M-7 0l14 -5M-7 5l14 -5" : "M-7 3l14 -5";
  return svg("path", { class: "slash", d, transform: `translate(${x} ${y}) rotate(${angle})` });
}

/**
 * @param {string} move
 * @param {string} look
 * @param {Point} place
 */
export function drawMove(move, look, { x, y }) {
  const name = clipped(move, LONGEST_MOVE);
  return svg("g", { class: `move ${look}`, transform: `translate(${x} ${y})` }, plate(name), svg("text", {}, name));
}

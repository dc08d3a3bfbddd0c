/** The three pictures of one merged window: A's, B's, and the two overlaid. */

/** @import {DrawnNode} from "../../viewer/assets/types.js" */

/**
 * What the sides share, and how each draws the node. A side that never searched it has the size 0.
 * @typedef {DrawnNode & {sizes: number[], looks: Pick<DrawnNode, "shape" | "states" | "skip">[], conflicts?: boolean}} MergedNode
 */

/** @type {WeakMap<object, Map<number, DrawnNode>[]>} */
const pictures = new WeakMap();

/**
 * @param {MergedNode} node
 * @param {number} side
 * @returns {DrawnNode}
 */
function sideNode(node, side) {
  const [own, other] = [node.looks[side], node.looks[1 - side]];
  // States that never come keep room for the other side's labels, so that both halves get the same layout.
  const room = other.states.map((state) => ({ ...state, step: Infinity }));
  const isSkipped = own.shape === "skipped";
  const ghost = /** @type {DrawnNode["ghost"]} */ (other.shape);
  return {
    ...node,
    ...own,
    size: node.sizes[side],
    states: [...own.states, ...room],
    ...(isSkipped && other.shape !== "skipped"
      ? { ghost: ["max", "min", "chance"].includes(other.shape) ? ghost : "leaf" }
      : {}),
    ...(node.conflicts ? { badge: "≠", tone: "conflict" } : {}),
  };
}

/**
 * A shared node shows A's numbers, unless B looked deeper or has the exact value.
 * @param {MergedNode} node
 * @returns {DrawnNode}
 */
function overlaidNode(node) {
  const [a, b] = node.sizes;
  const [lastA, lastB] = node.looks.map((look) => look.states.at(-1));
  const prefersB = b > 0 && (a === 0 || (a === 1 && b > 1) || Boolean(lastA?.hollow && !lastB?.hollow));
  const look = node.looks[Number(prefersB)];
  const only = a && b ? null : a ? "A" : b ? "B" : null;
  const both = `A ${lastA?.value}, B ${lastB?.value}`;
  return {
    ...node,
    ...look,
    size: Math.max(a, b),
    states: look.states.map((state) => ({ ...state, window: undefined, value: a && b ? both : state.value })),
    tone: only ? `only-${only}` : node.conflicts ? "error" : a ? "shared" : undefined,
    badge: only ?? (node.conflicts ? "≠" : undefined),
  };
}

/**
 * @param {Map<number, DrawnNode>} merged
 * @returns {Map<number, DrawnNode>[]} A's nodes, B's, and the overlay's
 */
export function picturesOf(merged) {
  let found = pictures.get(merged);
  if (!found) {
    const nodes = /** @type {MergedNode[]} */ ([...merged.values()]);
    /** @type {((node: MergedNode) => DrawnNode)[]} */
    const painters = [(node) => sideNode(node, 0), (node) => sideNode(node, 1), overlaidNode];
    found = painters.map((paint) => new Map(nodes.map((node) => [node.id, paint(node)])));
    pictures.set(merged, found);
  }
  return found;
}

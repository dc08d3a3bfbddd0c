/** Reading a window's nodes. */

/** @import {DrawnNode, NodeState, Scene} from "./types.js" */

/** @type {WeakMap<Scene["nodes"], Map<number | null, DrawnNode[]>>} */
const families = new WeakMap();

/**
 * Those of a node's children that the window holds, in order.
 * @param {Scene["nodes"]} nodes
 * @param {number | null} id
 */
export function childrenOf(nodes, id) {
  let byParent = families.get(nodes);
  if (!byParent) {
    families.set(nodes, (byParent = new Map()));
    for (const node of [...nodes.values()].sort((a, b) => a.index - b.index)) {
      if (!byParent.has(node.parent)) byParent.set(node.parent, []);
      byParent.get(node.parent)?.push(node);
    }
  }
  return byParent.get(id) ?? [];
}

/**
 * From the highest ancestor that the window holds, down to the node.
 * @param {Scene["nodes"]} nodes
 * @param {number} id
 */
export function lineTo(nodes, id) {
  const line = [];
  for (let node = nodes.get(id); node; node = node.parent == null ? undefined : nodes.get(node.parent)) line.push(node);
  return line.reverse();
}

/**
 * The best child, its best child, and so on.
 * @param {Scene["nodes"]} nodes
 * @param {number} id
 */
export function bestLine(nodes, id) {
  const line = [];
  for (let best; (best = childrenOf(nodes, id).find((child) => child.best)); id = best.id) line.push(best);
  return line;
}

/**
 * @param {DrawnNode} node
 * @param {number} step
 * @returns {NodeState | undefined} none before the node is reached
 */
export function stateAt(node, step) {
  return step < node.open ? undefined : node.states.findLast((state) => state.step <= step);
}

/**
 * Whether the tree is one of MCTS, whose nodes have visits.
 * @param {Scene} scene
 */
export const hasWeights = ({ nodes, current }) =>
  nodes.get(current)?.states.some((state) => state.weight != null) ?? false;

/**
 * The gravest finding at a node or, if it is collapsed, anywhere under it.
 * @param {DrawnNode} node
 * @param {Scene["flags"]} flags
 * @param {boolean} collapsed
 */
export function flagOf(node, flags = [], collapsed = true) {
  const found = flags.filter(
    ({ step }) => step === node.id || (collapsed && !node.skip && step >= node.open && step <= node.close),
  );
  return (found.find(({ level }) => level === "error") ?? found[0])?.level;
}

/** The Replay screen: the shared replay, with its view kept in the address. */

import { el } from "../../viewer/assets/dom.js";
import { Replay } from "../../viewer/assets/replay.js";
import { go, query, remember, sourceOf } from "./server.js";

/**
 * @param {HTMLElement} element
 * @param {{trace: string, search: number, searches: number, title: string, notice?: string, embedded?: boolean}} props
 *   an `embedded` replay is part of another screen, and leaves the address alone
 */
export async function mount(element, { trace, search, embedded, ...described }) {
  const params = Object.fromEntries(new URLSearchParams(embedded ? "" : location.search));
  /** @param {string} name */
  const whole = (name) => (/^\d+$/.test(params[name]) ? Number(params[name]) : undefined);
  const screen = location.pathname;
  const waiting = el("p", { class: "empty muted" }, "Opening the search…");
  element.append(waiting);
  const replay = await Replay.open(element, {
    ...described,
    source: sourceOf(trace, search),
    state: { ...params, step: whole("step"), node: whole("node") },
    onChange: (state) =>
      !embedded && element.isConnected && location.pathname === screen && remember({ trace, search, ...state }),
    onSearch: (other, state) => {
      const kept = Object.fromEntries(new URLSearchParams(location.search));
      go(`/replay?${query({ ...kept, trace, search: other, step: null, node: null, ...state })}`);
    },
  }).finally(() => waiting.remove());
  return () => replay.destroy();
}

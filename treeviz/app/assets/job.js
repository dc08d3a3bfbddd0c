/** The progress of a job on the server, with Cancel. */

import { button, el } from "../../viewer/assets/dom.js";
import { ask, go } from "./server.js";

/**
 * @param {HTMLElement} element
 * @param {{job: string}} props
 */
export function mount(element, { job }) {
  const bar = el("progress");
  const text = el("span", { role: "status" });
  const cancel = button("Cancel", () => ask("job", { job, cancel: true }));
  element.append(el("div", { class: "job" }, bar, text, cancel));
  let shown = true;

  async function follow() {
    const status = await ask("job", { job });
    if (!shown) return;
    text.textContent = status.text;
    text.classList.toggle("problem", status.failed);
    if (status.share != null) bar.value = status.share;
    bar.hidden = cancel.hidden = !status.running;
    if (status.running) follow();
    else if (status.address) go(status.address);
  }

  follow();
  return () => void (shown = false);
}

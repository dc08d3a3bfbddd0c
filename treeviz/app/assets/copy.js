/** A button that puts text on the clipboard. */

import { button } from "../../viewer/assets/dom.js";

/**
 * @param {HTMLElement} element
 * @param {{text: string, label?: string}} props
 */
export function mount(element, { text, label = "Copy" }) {
  const copy = button(label, async () => {
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = label), 1500);
  });
  element.append(copy);
}

/** Scrolls the card that holds it into view. */

/** @param {HTMLElement} element */
export function mount(element) {
  element.closest(".card")?.scrollIntoView();
}

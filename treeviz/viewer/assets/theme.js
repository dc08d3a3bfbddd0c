/** Light or dark: the system's choice, until the button is used. */

import { iconButton } from "./dom.js";

const HALF_DISC = "M8 1a7 7 0 0 0 0 14A7 7 0 0 0 8 1zm0 1.5a5.5 5.5 0 0 1 0 11z";
const root = document.documentElement;

/** A sandboxed frame, as in a notebook, may not use storage. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

function toggle() {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  storage()?.setItem("treeviz-theme", root.dataset.theme);
}

root.dataset.theme = storage()?.getItem("treeviz-theme") ?? "";

export const themeButton = () => iconButton(HALF_DISC, "Light or dark", toggle);

/** @param {HTMLElement} element */
export function mount(element) {
  element.append(themeButton());
}

/** Sends trace files to the server: chosen in the Open dialog, or dropped anywhere on the page. */

import { el } from "../../viewer/assets/dom.js";
import { ask, go, query } from "./server.js";

/**
 * @param {File} file
 * @returns {Promise<string>} the name by which an address refers to the trace
 */
export async function upload(file) {
  await ask("upload-check", { size: file.size });
  return ask("upload", { name: file.name }, file);
}

/**
 * One file opens in Replay, two in Compare.
 * @param {Iterable<File>} files
 */
async function openFiles(files) {
  const names = [];
  document.body.classList.add("opening");
  try {
    for (const file of [...files]) names.push(await upload(file));
  } finally {
    document.body.classList.remove("opening");
  }
  if (names.length) go(`/${names.length === 2 ? "compare" : "replay"}?${query({ trace: names[0], b: names[1] })}`);
}

export function acceptDrops() {
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    window.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") openFiles(event.dataTransfer.files);
    });
  }
}

/** @param {HTMLElement} element */
export function mount(element) {
  const input = el("input", { type: "file", multiple: true, onchange: () => openFiles(input.files ?? []) });
  element.append(
    el(
      "label",
      { class: "drop-zone" },
      el("strong", {}, "Choose a trace, or drop one anywhere on the page"),
      el("span", { class: "muted" }, "A .tvz file, JSON Lines or a text log. Two files open in Compare."),
      input,
    ),
  );
}

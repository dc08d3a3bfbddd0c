/** The app's server and address, as screens use them. */

import { el } from "../../viewer/assets/dom.js";

const ADDRESS_DELAY_MS = 150;
const MESSAGE_MS = 12000;

/** @typedef {Record<string, string | number | boolean | null | undefined>} Params */

/** @type {Params} */
let unwritten = {};
let addressTimer = 0;

/** @param {Params} params */
export function query(params) {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== false);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/**
 * Read one of the server's JSON routes.
 * @param {string} question
 * @param {Params} [params]
 * @param {Blob | string} [body]
 * @returns {Promise<any>}
 */
export async function ask(question, params = {}, body = undefined) {
  const response = await fetch(`/api/${question}?${query(params)}`, body ? { method: "POST", body } : {}).catch(() => {
    throw new Error("treeviz has stopped. Start it again in the terminal, then reload this page.");
  });
  const reply = await response.json();
  if ("error" in reply) throw new Error(reply.error);
  return reply.answer;
}

/**
 * One search of a trace that the server holds.
 * @param {string} trace
 * @param {number | null} search
 * @returns {import("../../viewer/assets/types.js").Source}
 */
export function sourceOf(trace, search) {
  return { ask: (question, params) => ask(`replay/${question}`, { trace, search, ...params }) };
}

/**
 * @param {string} id of a dcc.Store
 * @param {unknown} data
 */
export function tellDash(id, data) {
  /** @type {any} */ (window).dash_clientside.set_props(id, { data });
}

/**
 * Keep part of the view in the address. Browsers limit how often it may change, so it is written after a pause.
 * @param {Params} params
 */
export function remember(params) {
  Object.assign(unwritten, params);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(currentAddress, ADDRESS_DELAY_MS);
}

/** The address, brought up to date. */
export function currentAddress() {
  const params = query({ ...Object.fromEntries(new URLSearchParams(location.search)), ...unwritten });
  const address = params ? `${location.pathname}?${params}` : location.pathname;
  unwritten = {};
  history.replaceState(null, "", address);
  tellDash("address", address);
  return address;
}

/** Lay out the screen of the browser's address. */
export function visit() {
  unwritten = {};
  if (location.pathname === "/") history.replaceState(null, "", document.querySelector(".brand")?.getAttribute("href"));
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.querySelector(".message")?.remove();
  for (const tab of document.querySelectorAll("#top nav a")) {
    tab.classList.toggle("chosen", tab.getAttribute("href") === location.pathname);
  }
  tellDash("visit", { address: currentAddress(), at: performance.now() });
}

/** @param {string} address */
export function go(address) {
  currentAddress();
  history.pushState(null, "", address);
  visit();
}

/** @param {string} text */
export function showMessage(text) {
  document.querySelector(".message")?.remove();
  const message = el("div", { class: "message", role: "alert", popover: "manual" }, text);
  message.onclick = () => message.remove();
  document.body.append(message);
  message.showPopover();
  setTimeout(() => message.remove(), MESSAGE_MS);
}

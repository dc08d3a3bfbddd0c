/** Reads the data that an offline file holds. */

/** @param {string} packed JSON, gzipped, in base 64 */
export function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).json();
}

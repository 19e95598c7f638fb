// Errors and warnings. They float over the map, so that no scrolling hides them.

import { byId, element } from "./dom.js";
import { count } from "./words.js";

const MAX_WARNINGS = 3;
const errors = new Map();

/** Each part of the page has at most one error. Without a message, it has none. */
export function reportError(part, message) {
  if (message) errors.set(part, message);
  else errors.delete(part);
  show(byId("error"), [...new Set(errors.values())]);
}

export function reportWarnings(messages) {
  const others = messages.length - MAX_WARNINGS;
  show(byId("warnings"), others > 1 ? [...messages.slice(0, MAX_WARNINGS), `And ${count(others)} more.`] : messages);
}

function show(box, messages) {
  box.hidden = !messages.length;
  if (box.textContent !== messages.join("")) box.replaceChildren(...messages.map((text) => element("p", {}, text)));
}

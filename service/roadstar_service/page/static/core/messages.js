// Errors and warnings. They float over the map, so that no scrolling hides them.

import { byId, element } from "./dom.js";

const errors = new Map();
const shown = new Map(); // Each box's latest text, so that one that was dismissed stays away until it has news.

/** Each part of the page has at most one error. Without a message, it has none. */
export function reportError(part, message) {
  if (message) errors.set(part, message);
  else errors.delete(part);
  show(byId("error"), [...new Set(errors.values())]);
}

export const reportWarnings = (messages) => show(byId("warnings"), messages);

function show(box, messages) {
  if (shown.get(box) === messages.join()) return;
  shown.set(box, messages.join());
  const dismiss = element("button", { className: "dismiss", ariaLabel: "Dismiss", onclick: () => (box.hidden = true) });
  box.replaceChildren(...messages.map((text) => element("p", {}, text)), dismiss);
  box.hidden = !messages.length;
}

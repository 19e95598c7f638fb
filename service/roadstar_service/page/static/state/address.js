// Keeping the user's choices in the URL's fragment, which browsers send to no server, and so in the history.

import { reportError } from "../core/messages.js";
import { onChange, state, update } from "./state.js";

let fields;
let savedChoices;

function written(names) {
  const parts = names.flatMap((name) => {
    const { write, fallback, isAlwaysWritten } = fields[name];
    const text = write(state[name]);
    return isAlwaysWritten || text !== write(fallback) ? `${name}=${encodeURIComponent(text)}` : [];
  });
  return `#${parts.join("&").replace(/%2C|%3B|%2F|%3A/g, decodeURIComponent)}`;
}

const choices = () => written(Object.keys(fields).filter((name) => name !== "view"));

/** Each choice is a step of the history. A whole drag is one, and moving the map is none. */
function save() {
  if (state.isDragging) return;
  const address = written(Object.keys(fields));
  if (choices() !== savedChoices) {
    savedChoices = choices();
    history.pushState(null, "", address);
    reportError("address");
  } else if (address !== location.hash) {
    history.replaceState(null, "", address);
  }
}

function load() {
  const given = new URLSearchParams(location.hash.slice(1));
  const unread = [];
  for (const [name, { fallback, read }] of Object.entries(fields)) {
    const value = given.get(name) ? read(given.get(name)) : undefined;
    if (value === null) unread.push(name.replaceAll("_", " "));
    state[name] = value ?? fallback;
  }
  savedChoices = choices();
  const message = `This map cannot use the address's ${unread.join(", ")}, so it shows the default.`;
  reportError("address", unread.length && message);
  update({ tool: null, next: 0, isDragging: false });
}

/** Takes the state from the address, and from then on keeps the two alike. */
export function followAddress(addressFields) {
  fields = addressFields;
  load();
  onChange(save);
  addEventListener("popstate", load);
}

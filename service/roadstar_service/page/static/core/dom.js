// Building the page. Strings only ever become text nodes, so no name on the map can be markup.

export const byId = (id) => document.getElementById(id);

/** A child that is false, null or empty is left out. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const note = (...children) => element("span", { className: "note" }, ...children);
export const option = (value, text) => element("option", { value }, text);
export const removeButton = (name, onclick) =>
  element("button", { className: "quiet", ariaLabel: `Remove ${name}`, onclick }, "✕");

/** A screen reader would say the same text again if it were set again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

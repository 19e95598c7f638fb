// The API's messages in the page's words: it speaks of fields, and the page of what is on the screen.

import { capitalised, distance, letter } from "./words.js";

export const CLASS_NAMES = {
  toll: "tolls",
  motorway: "motorways",
  ferry: "ferries",
  tunnel: "tunnels",
  unpaved: "unpaved roads",
  steps: "steps",
};

const POINT = /\b(?:points|times)\[(\d+)\]|^point\b/g;
const REWRITES = [
  [/the avoided area avoid\.areas\[(\d+)\]/g, (_, index) => `avoided area ${Number(index) + 1}`],
  [/lies on a road that is closed by (avoided area)/, "lies in $1"],
  [/Its own is closed by (avoided area)/, "It lies in $1"],
  [/Its own is closed/, "Its own road is closed"],
  [/the avoided class (\w+)/g, (_, name) => `the choice to avoid ${CLASS_NAMES[name]}`],
  [/; `\w+` sets the limit/, ""],
  [/Leave `algorithm` and `heuristic` on auto, avoid less/, "Avoid less"],
  [/would turn round at a `pass_through` point, or /, ""],
  [/^(depart_at|arrive_by): /, "The time: "],
  [/^[a-z_.]+(\[\d+\]\S*)?: /, ""],
  [/\. point /g, ". Point "],
  [/(\.\d{6})\d+/g, "$1"],
  [/`([^`]*)`/g, (_, name) => name.replaceAll("_", " ")],
  [/\b\d{1,3}(,\d{3})+ m\b/g, (text) => distance(Number(text.replace(/\D/g, "")))],
];

/** `label` says what the page calls a point, given its position in the request. */
export function plainly(message, label = letter) {
  const named = message.replace(POINT, (_, index) => `point ${label(Number(index ?? 0))}`);
  return capitalised(REWRITES.reduce((text, [pattern, words]) => text.replace(pattern, words), named));
}

/** The position of the first point that a message names. */
export const namedPoint = (message) => Number([...message.matchAll(POINT)][0]?.[1] ?? 0);

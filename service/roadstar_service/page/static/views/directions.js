// Turn-by-turn steps, with their signs and lanes, under a heading for each leg.

import { element, note, svgElement } from "../core/dom.js";
import { distance } from "../core/words.js";
import { map, toLatLng } from "../map/map.js";
import { state } from "../state/state.js";
import { markSpot, unmarkSpot } from "./lines.js";

const STEP_ZOOM = 17;
const MIRRORED = "matrix(-1 0 0 1 24 0)";
// As for traffic on the right, and for turns to the right.
const ARROWS = {
  straight: "M12 20V5M7 10l5-5 5 5",
  "slight right": "M8 20v-7l8-8M10 5h6v6",
  right: "M6 20v-7a3 3 0 0 1 3-3h10M15 6l4 4-4 4",
  "sharp right": "M7 20V5l11 11M18 10v6h-6",
  uturn: "M17 20V9a4.5 4.5 0 0 0-9 0v8M4 13l4 4 4-4",
  roundabout: "M17 7a7 7 0 0 0-12 5M8 10l-3 3-3-3M7 17a7 7 0 0 0 12-5M16 14l3-3 3 3",
  depart: "M12 7a5 5 0 1 0 .1 0",
  arrive: "M6 21V4h12l-3 4 3 4H6",
};

function arrow(name, drivingSide) {
  const goesRound = ["uturn", "roundabout"].includes(name);
  const isMirrored = goesRound ? drivingSide === "left" : name.includes("left");
  const d = ARROWS[name.replace("left", "right")] ?? ARROWS.straight;
  const path = svgElement("path", { d, ...(isMirrored && { transform: MIRRORED }) });
  return svgElement("svg", { viewBox: "0 0 24 24", class: "arrow", "aria-hidden": true }, path);
}

function laneRow({ lanes, driving_side }) {
  const lane = ({ indications, valid }) =>
    element("span", { className: valid ? "lane valid" : "lane" }, ...indications.map((to) => arrow(to, driving_side)));
  const numbers = lanes.flatMap(({ valid }, index) => (valid ? index + 1 : []));
  const ariaLabel = `Use lane ${numbers.join(" or ")} of ${lanes.length}, from the left`;
  return element("span", { className: "lanes", role: "img", ariaLabel }, ...lanes.map(lane));
}

function signRow({ exit_number, destination_ref, destination }) {
  const plates = Object.entries({ exit: exit_number, ref: destination_ref, destination })
    .filter(([, text]) => text)
    .map(([className, text]) => element("span", { className }, text.replace(/;\s*/g, " · ")));
  return plates.length > 0 && element("span", { className: "sign" }, ...plates);
}

/** The list is one stop of the Tab key, and the arrow keys move within it. */
function moveFocus(event) {
  const row = event.currentTarget.parentNode;
  const neighbour = { ArrowDown: row.nextSibling, ArrowUp: row.previousSibling }[event.key];
  if (!neighbour) return;
  event.preventDefault();
  neighbour.firstChild.focus();
}

function stepRow(step, index) {
  const { type, modifier, location } = step.maneuver;
  const mark = () => markSpot(location);
  const properties = {
    tabIndex: index ? -1 : 0,
    onkeydown: moveFocus,
    onclick: () => map.setView(toLatLng(location), Math.max(map.getZoom(), STEP_ZOOM)),
    onmouseenter: mark,
    onfocus: mark,
    onmouseleave: unmarkSpot,
    onblur: unmarkSpot,
  };
  const instruction = element("span", { className: "instruction", lang: state.language }, step.instruction);
  const button = element(
    "button",
    properties,
    arrow(type in ARROWS ? type : (modifier ?? "straight"), step.driving_side),
    element("span", { className: "words" }, instruction, signRow(step), step.lanes && laneRow(step)),
    note(step.distance_m && distance(step.distance_m)),
  );
  return element("li", {}, button);
}

const stepList = (steps) => element("ol", { className: "steps", ariaLabel: "Steps" }, ...steps.map(stepRow));

/** Each part has a `title`, `figures` and `steps`. A lone one needs no heading. */
export function showDirections(box, parts) {
  const headed = ({ title, figures, steps }) =>
    element("details", { className: "leg", open: true }, element("summary", {}, title, note(figures)), stepList(steps));
  unmarkSpot();
  box.replaceChildren(...(parts.length === 1 ? [stepList(parts[0].steps)] : parts.map(headed)));
}

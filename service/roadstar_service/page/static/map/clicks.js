// What a click on the map means. Nothing that is drawn there handles its own.

import { byId } from "../core/dom.js";
import { letter } from "../core/words.js";
import { ask, movePoint, pickTool, shownPoints, state, update, watch } from "../state/state.js";
import { addCorner, AREA_KINDS, areaHint, undoCorner } from "./areas.js";
import { identifyRoad, roadCard } from "./identify.js";
import { map, toPoint } from "./map.js";

const DOUBLE_CLICK_MS = 280;

const putDownTool = () => update({ tool: null });
const areaTool = { hint: areaHint, act: addCorner };

/** By the name in `state.tool`. */
const TOOLS = {
  stop: {
    hint: () => "Click the map to add a stop",
    act: (point) => ask({ points: state.points.toSpliced(-1, 0, point), tool: null, next: 0 }),
  },
  identify: {
    hint: () => "Click a road for its name and way id",
    act(point) {
      putDownTool();
      identifyRoad(point);
    },
  },
  ...Object.fromEntries(Object.keys(AREA_KINDS).map((kind) => [kind, areaTool])),
};

export const toolHint = () => state.tool && TOOLS[state.tool.name].hint();
export const pointHint = () => `Click the map to place ${letter(state.next)}, or drag a pin`;

/** With no tool, a click closes a road's card, takes an alternative, or places the start and the end in turn. */
function actAt(point, target) {
  const { alternative } = target.dataset;
  const { length } = shownPoints();
  if (state.tool) TOOLS[state.tool.name].act(point);
  else if (roadCard.isOpen()) roadCard.close();
  else if (alternative) update({ alternative: Number(alternative) });
  else if (length) movePoint(state.next, point, { next: state.next === 0 ? length - 1 : 0 });
}

let waiting = null; // A plain click, until it is known not to be half of a double one.

function settleWaiting({ isDropped = false } = {}) {
  const click = waiting;
  waiting = null;
  clearTimeout(click?.timer);
  if (click && !isDropped) actAt(click.point, click.target);
}

function onClick({ latlng, originalEvent: { target, detail: clicks } }) {
  const point = toPoint(latlng);
  const isSecondHalf = clicks > 1;
  if (state.tool) return actAt(point, target);
  if (isSecondHalf && waiting) map.setZoomAround(latlng, map.getZoom() + 1);
  settleWaiting({ isDropped: isSecondHalf });
  if (!isSecondHalf) waiting = { point, target, timer: setTimeout(settleWaiting, DOUBLE_CLICK_MS) };
}

function renderTool() {
  const name = state.tool?.name;
  for (const button of document.querySelectorAll("[data-tool]")) button.ariaPressed = button.dataset.tool === name;
  byId("cancel-tool").hidden = !name;
  byId("map").classList.toggle("has-tool", Boolean(name));
}

function listenToKeys() {
  byId("map").addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target === byId("map")) actAt(toPoint(map.getCenter()), target);
    if (key === "Backspace") undoCorner();
  });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    putDownTool();
    roadCard.close();
  });
  // The crosshair shows where Enter would click, and so is in the way of a pointer.
  addEventListener("keydown", () => document.body.classList.add("uses-keys"), { capture: true });
  addEventListener("pointerdown", () => document.body.classList.remove("uses-keys"), { capture: true });
}

function takeUpTool(name) {
  settleWaiting(); // That click was made with no tool.
  pickTool({ name, ...(name in AREA_KINDS && { corners: [] }) });
  if (state.tool) byId("map").focus({ preventScroll: true });
}

export function listenToClicks() {
  map.on("click", onClick);
  map.on("contextmenu", ({ latlng }) => identifyRoad(toPoint(latlng)));
  listenToKeys();
  for (const button of document.querySelectorAll("[data-tool]")) button.onclick = () => takeUpTool(button.dataset.tool);
  byId("cancel-tool").onclick = putDownTool;
  watch(["tool"], renderTool);
  watch(["mode", "profile", "ways"], () => roadCard.close());
}

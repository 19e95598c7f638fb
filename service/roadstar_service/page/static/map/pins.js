// The trip's points on the map, which a pointer drags and the arrow keys nudge.

import { element } from "../core/dom.js";
import { letter } from "../core/words.js";
import { movePoint, shownPoints, state, update, watch } from "../state/state.js";
import { map, toLatLng, toPoint } from "./map.js";

const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE_PIXELS = 12;
let pins = [];

export const pinClass = (index, count) => `pin ${index === 0 ? "start" : index === count - 1 ? "end" : ""}`;
export const keepInSight = (point) => map.panInside(toLatLng(point), { padding: [30, 30] });
const drop = () => state.isDragging && update({ isDragging: false });

/** A key that is held down is one drag. */
function nudge(event, index) {
  if (!NUDGES[event.key]) return;
  L.DomEvent.stop(event);
  const pixel = map.project(pins[index].getLatLng()).add(L.point(NUDGES[event.key]).multiplyBy(NUDGE_PIXELS));
  movePoint(index, toPoint(map.unproject(pixel)), { isDragging: state.isDragging || event.repeat });
  keepInSight(state.points[index]);
}

function makePin(point, index, { length }) {
  const html = element("span", {}, letter(index));
  const icon = L.divIcon({ className: pinClass(index, length), html, iconSize: [30, 30] });
  const pin = L.marker(toLatLng(point), { icon, draggable: true, autoPan: true }).addTo(map);
  pin.on("drag", () => movePoint(index, toPoint(pin.getLatLng()), { isDragging: true }));
  pin.on("dragend", drop);
  Object.assign(pin.getElement(), {
    ariaLabel: `Point ${letter(index)}. Arrow keys move it.`,
    onkeydown: (event) => nudge(event, index),
    onkeyup: drop,
    onblur: drop,
  });
  return pin;
}

function render() {
  const points = shownPoints();
  if (points.length !== pins.length) {
    for (const pin of pins) pin.remove();
    pins = points.map(makePin);
  }
  pins.forEach((pin, index) => {
    const isThere = String(toPoint(pin.getLatLng())) === String(points[index]); // As is one that is being dragged.
    if (!isThere) pin.setLatLng(toLatLng(points[index]));
  });
}

export const showPins = () => watch(["points", "mode"], render);

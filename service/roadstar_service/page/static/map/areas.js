// Areas to avoid or discourage: drawing one corner by corner, and showing them all.

import { byId, element } from "../core/dom.js";
import { capitalised } from "../core/words.js";
import { ask, state, update, watch } from "../state/state.js";
import { map, toLatLng } from "./map.js";

/** By the field of the state that lists them. The tool that draws one has that name too. */
export const AREA_KINDS = {
  areas: { adjective: "avoided", verb: "avoid", color: "#d22d3d" },
  discouraged_areas: { adjective: "discouraged", verb: "discourage", color: "#b86e00" },
};
const MIN_CORNERS = 3;
const CLOSING_PIXELS = 12;
const shapes = L.layerGroup();

export const areaName = (kind, index) => `${AREA_KINDS[kind].adjective} area ${index + 1}`;
const styleOf = (kind) => ({ color: AREA_KINDS[kind].color, weight: 2, fillOpacity: 0.14, interactive: false });
const canFinish = () => state.tool?.corners?.length >= MIN_CORNERS;

export const areaHint = () =>
  canFinish()
    ? "Click more corners, or the first to finish"
    : `Click the corners of the area to ${AREA_KINDS[state.tool.name].verb}`;

/** A click on the first corner closes the area, and so does a second click on the latest. */
export function addCorner(point) {
  const { corners } = state.tool;
  const pixel = (corner) => map.latLngToLayerPoint(toLatLng(corner));
  const isOn = (corner) => corner && pixel(corner).distanceTo(pixel(point)) < CLOSING_PIXELS;
  if (!isOn(corners[0]) && !isOn(corners.at(-1))) update({ tool: { ...state.tool, corners: [...corners, point] } });
  else if (canFinish()) finish();
}

function finish() {
  const { name, corners } = state.tool;
  ask({ [name]: [...state[name], corners], tool: null });
}

function drawArea(kind, ring, index) {
  const area = L.polygon(ring.map(toLatLng), { ...styleOf(kind), className: "area" });
  const label = element("span", {}, capitalised(areaName(kind, index)));
  shapes.addLayer(area);
  const top = toLatLng(ring.reduce((best, corner) => (corner[1] > best[1] ? corner : best)));
  shapes.addLayer(L.tooltip(top, { content: label, permanent: true, direction: "top", className: "area-label" }));
}

function drawDraft({ name, corners }) {
  const style = styleOf(name);
  shapes.addLayer(L.polygon(corners.map(toLatLng), { ...style, dashArray: "5 5" }));
  for (const corner of corners) {
    shapes.addLayer(L.circleMarker(toLatLng(corner), { ...style, radius: 5, fillColor: "#fff", fillOpacity: 1 }));
  }
}

function render() {
  shapes.clearLayers();
  for (const kind of Object.keys(AREA_KINDS)) state[kind].forEach((ring, index) => drawArea(kind, ring, index));
  if (state.tool?.corners?.length) drawDraft(state.tool);
  byId("finish-area").hidden = !state.tool?.corners;
  byId("finish-area").disabled = !canFinish();
}

export function showAreas() {
  shapes.addTo(map);
  byId("finish-area").onclick = finish;
  watch(["tool", ...Object.keys(AREA_KINDS)], render);
}

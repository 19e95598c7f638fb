// Which part of the world the map shows. While `state.view` is null, the next answer decides.

import { shownPoints, state, update, watch } from "../state/state.js";
import { boundsOf, graphBounds, isNearGraph, map, toLatLng, toPoint } from "./map.js";

const MAX_FRAMING_ZOOM = 17;
const NARROW_PIXELS = 760;
const DESKTOP_PIXELS = L.point(1600, 1100);

/** A point that is far off the graph would take the map with it. */
const framedPoints = () => shownPoints().filter(isNearGraph);

function fit(bounds, maxZoom = MAX_FRAMING_ZOOM) {
  const margin = Math.min(60, map.getSize().x / 10);
  const underHint = [margin, Math.max(margin, 60)];
  map.fitBounds(bounds, { paddingTopLeft: underHint, paddingBottomRight: [margin, margin], maxZoom, animate: false });
}

/** Shows the pins, and the bounds of an answer if there is one. */
export function frame(answerBounds) {
  const bounds = boundsOf(framedPoints()).extend(answerBounds);
  fit(bounds.isValid() ? bounds : graphBounds());
}

/** A link may come from a desktop, so a narrow screen widens its view until it has the pins that were seen there. */
function widenForPins({ zoom, centre }) {
  const middle = map.project(toLatLng(centre), zoom);
  const half = DESKTOP_PIXELS.divideBy(2);
  const desktop = L.bounds(middle.subtract(half), middle.add(half));
  const seen = framedPoints().filter((point) => desktop.contains(map.project(toLatLng(point), zoom)));
  if (seen.some((point) => !map.getBounds().contains(toLatLng(point)))) fit(boundsOf([centre, ...seen]), zoom);
}

const showView = ({ zoom, centre }) => map.setView(toLatLng(centre), zoom, { animate: false });
const currentView = () => ({ zoom: Number(map.getZoom().toFixed(2)), centre: toPoint(map.getCenter()) });

export function followView() {
  if (state.view) showView(state.view);
  else frame();
  if (state.view && innerWidth <= NARROW_PIXELS) widenForPins(state.view);

  let shown = state.view;
  map.on("moveend", () => {
    shown = currentView();
    update({ view: shown });
  });
  watch(["view"], () => state.view && state.view !== shown && showView(state.view));
}

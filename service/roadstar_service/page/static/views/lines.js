// Routes on the map, and the spot that shows which part of one the panel is about.

import { map, REACH_PIXELS, toLatLng } from "../map/map.js";

const spot = L.circleMarker([0, 0], {
  radius: 7,
  color: "#182033",
  fillColor: "#fff",
  fillOpacity: 1,
  interactive: false,
  className: "spot",
});

export const markSpot = (point) => spot.setLatLng(toLatLng(point)).addTo(map).bringToFront();
export const unmarkSpot = () => spot.remove();

function casedLine(layers, route, options) {
  const line = route.geometry.coordinates.map(toLatLng);
  L.polyline(line, { color: "#fff", weight: 10 }).addTo(layers);
  L.polyline(line, { ...options, weight: 6 }).addTo(layers);
  return line;
}

export const drawRoute = (layers, route) => casedLine(layers, route, { color: "#2456e6", className: "route" });

/** Under an unseen line that is easy to hit, whose number tells `clicks.js` which route it is. */
export function drawAlternative(layers, route, number) {
  const line = casedLine(layers, route, { color: "#9db2ee", className: "alternative" });
  const target = L.polyline(line, { opacity: 0, weight: 2 * REACH_PIXELS }).addTo(layers);
  target.getElement().dataset.alternative = number;
}

export const drawDotted = (layers, points) =>
  L.polyline(points.map(toLatLng), { color: "#5b6579", weight: 2, dashArray: "1 5", interactive: false }).addTo(layers);

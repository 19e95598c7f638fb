// Routes on the map, and the spot that shows which part of one the panel is about.

import { map, toLatLng } from "../map/map.js";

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
  return [
    L.polyline(line, { ...options, color: "#fff", weight: 10, className: "" }).addTo(layers),
    L.polyline(line, { ...options, weight: 6 }).addTo(layers),
  ];
}

export const drawRoute = (layers, route) =>
  casedLine(layers, route, { color: "#2456e6", className: "route", interactive: false });

/** Its number tells `clicks.js` what lies under the pointer. */
export function drawAlternative(layers, route, number) {
  for (const line of casedLine(layers, route, { color: "#9db2ee", className: "alternative" })) {
    line.getElement().dataset.alternative = number;
  }
}

export const drawDotted = (layers, points) =>
  L.polyline(points.map(toLatLng), { color: "#5b6579", weight: 2, dashArray: "1 5", interactive: false }).addTo(layers);

// How each class of road looks.

import { map } from "./map.js";

const street = (width) => ({ width, fill: "#ffffff", edge: "#c3c8cc" });
const trail = (edge) => ({ width: 1.3, edge, dashes: [4, 3] });
// Widths are pixels at zoom 15.
const STYLES = {
  motorway: { width: 6.5, fill: "#f6b98a", edge: "#d9905a" },
  trunk: { width: 6, fill: "#f8cb96", edge: "#d9a263" },
  primary: { width: 5.5, fill: "#fbe0a2", edge: "#d2b26a" },
  secondary: { width: 5, fill: "#fdf3c8", edge: "#c6bb8c" },
  tertiary: { width: 4.5, fill: "#ffffff", edge: "#adb3b9" },
  unclassified: street(3),
  residential: street(3),
  living_street: street(2.5),
  pedestrian: street(2.5),
  service: street(1.6),
  ferry: trail("#5b9bd5"),
  cycleway: trail("#4c9f8b"),
  track: trail("#b39b78"),
};
const PATH = trail("#b5a9a0");

export function paintRoads(surface, roads) {
  const zoom = map.getZoom();
  const growth = 2 ** ((zoom - 15) * (zoom > 15 ? 0.6 : 0.42));
  const styled = roads.map(({ road_class, lines }) => ({ ...(STYLES[road_class] ?? PATH), lines })).reverse();
  const hasFill = ({ fill, width }) => fill && width * growth >= 2;
  for (const road of styled) {
    const width = road.dashes ? Math.min(road.width * growth, 2) : road.width * growth;
    surface.stroke(road.lines, road.edge, hasFill(road) ? width + 1.5 : Math.max(width * 0.75, 0.6), road.dashes);
  }
  for (const road of styled.filter(hasFill)) surface.stroke(road.lines, road.fill, road.width * growth);
}

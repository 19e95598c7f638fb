// How traffic looks. It lies over the route, so a closure must not pass for a part of that.

import { map } from "./map.js";

const COLOURS = { slow: "#f08c00", jammed: "#dc2626", closed: "#26141a" };
const SIGN_RADIUS = 8;
const SIGN_SPACING = 70; // Pixels, of the grid in which a cell has one sign at most.

export function paintTraffic(surface, reports) {
  const width = Math.max(2, Math.min(5, map.getZoom() - 10.5));
  for (const { traffic, lines } of reports.toReversed()) {
    if (traffic === "closed") paintClosures(surface, lines, width + 2);
    else surface.stroke(lines, COLOURS[traffic], width);
  }
}

/** Striped like a barrier, with a no-entry sign. */
function paintClosures(surface, lines, width) {
  surface.stroke(lines, COLOURS.closed, width + 2);
  surface.stroke(lines, "#ffffff", width);
  surface.stroke(lines, COLOURS.jammed, width, [6, 6]);
  const cellOf = (pixel) => String(pixel.map((place) => Math.floor(place / SIGN_SPACING)));
  const middles = lines.map((line) => middleOf(surface, line));
  for (const pixel of new Map(middles.map((each) => [cellOf(each), each])).values()) paintSign(surface.context, pixel);
}

function middleOf(surface, line) {
  const after = 2 * Math.floor(line.length / 4);
  const [start, end] = [surface.pixel(line, after - 2), surface.pixel(line, after)];
  return [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];
}

function paintSign(context, [x, y]) {
  context.setLineDash([]);
  Object.assign(context, { fillStyle: COLOURS.jammed, strokeStyle: "#ffffff", lineWidth: 2 });
  context.beginPath();
  context.arc(x, y, SIGN_RADIUS, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
  context.strokeRect(x - SIGN_RADIUS / 2, y - 0.5, SIGN_RADIUS, 1);
}

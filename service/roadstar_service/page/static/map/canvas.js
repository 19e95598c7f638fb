// Drawing a hundred thousand points at a time, which is too many for Leaflet's own shapes.

import { element } from "../core/dom.js";
import { map, unwrapped } from "./map.js";

const MARGIN = 0.2; // Of the viewport, on each side, so that a short pan uncovers no blank.

/** A line in Web Mercator, as x, y, x, y… on a world one unit wide. */
export function projected(line) {
  const flat = [];
  for (const [lon, lat] of line) {
    flat.push(unwrapped(lon) / 360 + 0.5, 0.5 - Math.asinh(Math.tan((lat * Math.PI) / 180)) / (2 * Math.PI));
  }
  return flat;
}

/** A cleared canvas that shows the world at `scale` pixels to the unit, from the pixel (`left`, `top`). */
export class Surface {
  constructor(canvas, width, height, scale, left, top) {
    const density = Math.min(devicePixelRatio, 2);
    Object.assign(canvas, { width: width * density, height: height * density });
    Object.assign(this, { context: canvas.getContext("2d"), width, height, scale, left, top });
    this.context.scale(density, density);
    this.context.lineJoin = "round";
  }

  pixel(line, index) {
    return [line[index] * this.scale - this.left, line[index + 1] * this.scale - this.top];
  }

  stroke(lines, colour, width, dashes = []) {
    const { context, scale, left, top } = this;
    Object.assign(context, {
      strokeStyle: colour,
      lineWidth: width,
      lineCap: dashes.length || width <= 1 ? "butt" : "round",
    });
    context.setLineDash(dashes);
    // Browsers fill many short paths faster than one that is very long.
    for (let first = 0; first < lines.length; first += 64) {
      context.beginPath();
      for (const line of lines.slice(first, first + 64)) {
        context.moveTo(line[0] * scale - left, line[1] * scale - top);
        for (let i = 2; i < line.length; i += 2) context.lineTo(line[i] * scale - left, line[i + 1] * scale - top);
      }
      context.stroke();
    }
  }
}

/** The part of the map that canvases cover. */
export function coverage() {
  const view = map.getPixelBounds();
  const margin = view.getSize().multiplyBy(MARGIN).round();
  const [corner, far] = [view.min.subtract(margin), view.max.add(margin)];
  return { corner, size: far.subtract(corner), bounds: L.latLngBounds(map.unproject(corner), map.unproject(far)) };
}

/** A canvas over the map. Leaflet moves and scales it during a gesture, and afterwards `paint` fills it anew. */
export function canvasLayer(pane, paint) {
  const canvas = element("canvas");
  const overlay = L.svgOverlay(canvas, coverage().bounds, { pane }).addTo(map);
  function repaint() {
    const { corner, size, bounds } = coverage();
    overlay.setBounds(bounds);
    paint(new Surface(canvas, size.x, size.y, 256 * 2 ** map.getZoom(), corner.x, corner.y));
  }
  map.on("moveend", repaint);
  return repaint;
}

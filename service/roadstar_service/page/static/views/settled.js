// Drawing the roads that a search settled, in the order that it settled them.

import { element } from "../core/dom.js";
import { Surface } from "../map/canvas.js";
import { map } from "../map/map.js";
import { fetchRoadLines } from "../map/roads.js";

export const ON_DARK = ["#ffe27a", "#ff9a4d", "#f0508c", "#a05cf0", "#4f8dff"];
export const ON_LIGHT = ["#f0a800", "#f2681f", "#d92674", "#8a36d6", "#2f5fe0"];
export const STILL = -Infinity; // A `startedAt` so long ago that all is drawn at once.
const SHADES = 48;
const PLAY_MS = 1800;
const BACKDROP_PIXELS = 500;
const playing = new WeakMap();

function shade(ramp, share) {
  const place = share * (ramp.length - 1);
  const index = Math.min(Math.floor(place), ramp.length - 2);
  const channel = (colour, start) => parseInt(colour.slice(start, start + 2), 16);
  const mix = (start) =>
    channel(ramp[index], start) * (index + 1 - place) + channel(ramp[index + 1], start) * (place - index);
  return `rgb(${[1, 3, 5].map(mix).map(Math.round)})`;
}

export const stopPlaying = (surface) => cancelAnimationFrame(playing.get(surface.context));

/** Each frame adds only what is new. It began at `startedAt`, so that a repainted map can carry on. */
export function play(surface, lines, { ramp, width, startedAt, onEnd }) {
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const boundary = (step) => Math.round((lines.length * step) / SHADES);
  let step = 0;
  function frame() {
    const due = isStill ? SHADES : Math.min(SHADES, (SHADES * (performance.now() - startedAt)) / PLAY_MS);
    for (; step < due; step++) {
      surface.stroke(lines.slice(boundary(step), boundary(step + 1)), shade(ramp, step / (SHADES - 1)), width);
    }
    if (step < SHADES) playing.set(surface.context, requestAnimationFrame(frame));
    else onEnd?.();
  }
  stopPlaying(surface);
  frame();
}

/** The box round some projected lines: left, top, right, bottom. */
export function boxRound(lines) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const line of lines) {
    line.forEach((value, index) => {
      box[index % 2] = Math.min(box[index % 2], value);
      box[2 + (index % 2)] = Math.max(box[2 + (index % 2)], value);
    });
  }
  return box;
}

export function boundsOfBox([left, top, right, bottom]) {
  const corner = (x, y) => map.unproject(L.point(x, y).multiplyBy(256), 0);
  return L.latLngBounds(corner(left, top), corner(right, bottom));
}

/** A surface that shows a box in the middle of a canvas. */
export function framing(canvas, [left, top, right, bottom]) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const scale = Math.min(0.94 * Math.min(width / (right - left), height / (bottom - top)), 2 ** 26);
  const corner = [(scale * (left + right) - width) / 2, (scale * (top + bottom) - height) / 2];
  return new Surface(canvas, width, height, scale, ...corner);
}

/** A picture of the roads in a square round a box, wide enough to fill a card of any usual shape. */
export async function makeBackdrop([left, top, right, bottom], signal) {
  const side = Math.min(1, 1.8 * Math.max(right - left, bottom - top, 1e-5));
  const [x, y] = [(left + right - side) / 2, (top + bottom - side) / 2];
  const area = { bounds: boundsOfBox([x, y, x + side, y + side]), size: { x: BACKDROP_PIXELS } };
  const lines = await fetchRoadLines(area, signal);
  const [canvas, scale] = [element("canvas"), BACKDROP_PIXELS / side];
  new Surface(canvas, BACKDROP_PIXELS, BACKDROP_PIXELS, scale, x * scale, y * scale).stroke(lines, "#343f63", 0.7);
  return { canvas, x, y, side };
}

export function drawBackdrop(surface, { canvas, x, y, side }) {
  surface.context.drawImage(canvas, ...surface.pixel([x, y], 0), side * surface.scale, side * surface.scale);
}

export function drawTrip(surface, line, width) {
  const { context } = surface;
  surface.stroke([line], "#ffffff", width);
  for (const [index, colour] of [
    [0, "#19b36e"],
    [line.length - 2, "#f0475a"],
  ]) {
    context.beginPath();
    context.arc(...surface.pixel(line, index), 4, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: colour, lineWidth: 1.5 });
    context.fill();
    context.stroke();
  }
}

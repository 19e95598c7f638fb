// A route's height profile. Pointing at it marks that place on the map.

import { element, note, svgElement } from "../core/dom.js";
import { count, dotted } from "../core/words.js";
import { toLatLng } from "../map/map.js";
import { markSpot, unmarkSpot } from "./lines.js";

const MIN_RANGE_M = 30; // So that a flat route does not look like mountains.
const LEVEL_RANGE_M = 4; // A route within this needs no picture.
const HEADROOM = 0.1;

const metres = (height) => `${count(Math.round(height))} m`;

/** The points whose height is known, each with its share of the way along the line. */
function samplesOf({ geometry: { coordinates }, elevations_m }) {
  const along = [0];
  for (let index = 1; index < coordinates.length; index++) {
    along.push(along.at(-1) + toLatLng(coordinates[index]).distanceTo(toLatLng(coordinates[index - 1])));
  }
  const length = along.at(-1) || 1;
  const samples = coordinates.map((point, index) => ({ point, x: along[index] / length, height: elevations_m[index] }));
  return samples.filter(({ height }) => height !== null);
}

function chart(samples, [lowest, highest]) {
  const range = Math.max(highest - lowest, MIN_RANGE_M);
  const y = (height) => 1 - HEADROOM - ((1 - 2 * HEADROOM) * (height - lowest)) / range;
  const line = samples.map(({ x, height }) => `${x.toFixed(4)},${y(height).toFixed(3)}`).join(" ");
  return svgElement(
    "svg",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": "Heights on the way" },
    svgElement("polygon", { points: `${samples[0].x},1 ${line} ${samples.at(-1).x},1` }),
    svgElement("polyline", { points: line }),
  );
}

export function showHeights(figure, route) {
  const samples = route?.elevations_m ? samplesOf(route) : [];
  figure.hidden = samples.length < 2;
  if (figure.hidden) return;
  const heights = samples.map(({ height }) => height).sort((one, other) => one - other);
  const extremes = [heights[0], heights.at(-1)];
  if (extremes[1] - extremes[0] < LEVEL_RANGE_M) return figure.replaceChildren(note(`Level, at ${metres(heights[0])}`));
  const span = extremes.map(metres).join(" to ");
  const reading = note(span);
  const picture = chart(samples, extremes);
  picture.onpointermove = ({ clientX }) => {
    const { left, width } = picture.getBoundingClientRect();
    const sample = samples.find(({ x }) => x >= (clientX - left) / width) ?? samples.at(-1);
    reading.textContent = metres(sample.height);
    markSpot(sample.point);
  };
  picture.onpointerleave = () => {
    reading.textContent = span;
    unmarkSpot();
  };
  const climb = note(dotted(`${metres(route.ascent_m)} up`, `${metres(route.descent_m)} down`));
  figure.replaceChildren(picture, element("figcaption", {}, climb, reading));
}

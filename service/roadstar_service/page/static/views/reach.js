// The Isochrones view: what lies within reach of the first point.

import { post } from "../core/api.js";
import { byId, element } from "../core/dom.js";
import { exactDistance, exactDuration } from "../core/words.js";
import { boundsOf, map, toLatLng } from "../map/map.js";
import { roadOptions, timeOptions } from "../state/options.js";
import { state } from "../state/state.js";

const COLOURS = ["#0d9467", "#1d8fc4", "#5a5fe0", "#a445c9"];
const layers = L.layerGroup().addTo(map);
let reply = null;

const within = ({ properties: { limit_s, limit_m } }) =>
  `Within ${limit_s ? exactDuration(limit_s) : exactDistance(limit_m)}`;

function show(newReply) {
  reply = newReply;
  layers.clearLayers();
  byId("bands").replaceChildren();
  const features = reply?.features ?? [];
  const rings = features.map(({ geometry }) => geometry.coordinates.flat().map((ring) => ring.map(toLatLng)));
  features.forEach((feature, index) => {
    const style = { color: COLOURS[index], interactive: false, pane: "findings" };
    // Under the even-odd rule the previous area is a hole in this one, so colours never mix.
    const band = [...rings[index], ...(rings[index - 1] ?? [])];
    if (rings[index].length) {
      L.polygon(band, { ...style, stroke: false, fillOpacity: 0.26, className: "band" }).addTo(layers);
      L.polygon(rings[index], { ...style, weight: 1.5, fill: false }).addTo(layers);
    }
    const swatch = element("i");
    swatch.style.background = COLOURS[index];
    byId("bands").append(element("li", {}, swatch, within(feature)));
  });
}

export const reachView = {
  request() {
    const [name, unit] = state.metric === "time" ? ["limits_s", 60] : ["limits_m", 1000];
    const limits = COLOURS.map((_, index) => (state.limit * unit * (index + 1)) / COLOURS.length);
    const { points, direction } = state;
    return {
      path: "v1/isochrone",
      body: { point: points[0], [name]: limits, direction, ...roadOptions(), ...timeOptions() },
    };
  },
  run: async ({ path, body }, { signal }) => show(await post(path, body, { signal })),
  clear: () => show(null),
  bounds: () => reply && boundsOf(reply.features.at(-1).geometry.coordinates.flat(2)),
  headline: () => reply && `${within(reply.features.at(-1))} of A`,
  warnings: () => reply?.warnings,
};

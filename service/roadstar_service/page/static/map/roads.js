// Fetching the graph's own roads and the traffic on them. Each reply also tells whether the server has news.

import { get } from "../core/api.js";
import { byId } from "../core/dom.js";
import { latestOnly } from "../core/jobs.js";
import { state, update, watch } from "../state/state.js";
import { canvasLayer, coverage, projected } from "./canvas.js";
import { drawLabels } from "./labels.js";
import { map, wrapped } from "./map.js";
import { paintRoads } from "./road-styles.js";
import { paintTraffic } from "./traffic.js";

const POLL_MS = 5000;

function viewport({ bounds, size }) {
  const span = bounds.getEast() - bounds.getWest();
  const [west, east] = span >= 360 ? [-180, 180] : [bounds.getWest(), bounds.getEast()].map(wrapped);
  const bbox = [west, bounds.getSouth(), east, bounds.getNorth()].map((degrees) => degrees.toFixed(6));
  return { profile: state.profile, bbox, width_px: Math.ceil(size.x * Math.min(1, 360 / span)) };
}

const drawable = ({ properties, geometry }) => ({ ...properties, lines: geometry.coordinates.map(projected) });
const having = (property, features) => features.filter(({ properties }) => properties[property]).map(drawable);

/** The projected lines of the roads in some bounds, for a picture of some size. */
export async function fetchRoadLines(area, signal) {
  const { features } = await get("v1/roads", viewport(area), { signal });
  return having("road_class", features).flatMap(({ lines }) => lines);
}

/** A base map has its own roads, so then only the traffic is drawn. */
export function showRoads(hasBaseMap) {
  const shown = { roads: [], traffic: [], place: null };
  const repaintRoads = canvasLayer("roads", (surface) => paintRoads(surface, shown.roads));
  const repaintLabels = canvasLayer("labels", (surface) => drawLabels(surface, shown.roads));
  const repaintTraffic = canvasLayer("traffic", (surface) => paintTraffic(surface, shown.traffic));
  let poll;

  const refresh = latestOnly("roads", async (signal) => {
    clearTimeout(poll);
    const wanted = viewport(coverage());
    const place = JSON.stringify([wanted, state.build]);
    const needsRoads = place !== shown.place && !hasBaseMap;
    const reply = await get("v1/roads", { ...wanted, traffic_only: !needsRoads }, { signal });
    if (needsRoads) {
      shown.roads = having("road_class", reply.features);
      repaintRoads();
      repaintLabels();
    }
    shown.place = place;
    shown.traffic = having("traffic", reply.features);
    byId("traffic-key").hidden = !shown.traffic.length;
    repaintTraffic();
    update({ build: reply.build, trafficVersion: reply.traffic_version });
    poll = setTimeout(() => document.hidden || refresh(), POLL_MS);
  });

  watch(["profile", "build"], refresh);
  map.on("moveend", refresh);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}

// Why the best route is best, where an alternative is quicker or shorter: its cost also holds preferences.

import { CLASS_NAMES } from "../core/plain.js";
import { distance, duration, listed } from "../core/words.js";
import { graph, state } from "../state/state.js";

const MAIN_ROADS = /^(motorway|trunk|primary|secondary|tertiary)/;
const NOTABLE_METRES = 50;
const NOTABLE_ASCENT_METRES = 10;
const METRICS = {
  time: { field: "duration_s", amount: duration, worse: "slower", least: "quickest" },
  distance: { field: "distance_m", amount: distance, worse: "longer", least: "shortest" },
};

function mainRoadMetres({ legs }) {
  const stretches = legs.flatMap(({ details }) => details).filter(({ road_class }) => MAIN_ROADS.test(road_class));
  return stretches.reduce((sum, { distance_m }) => sum + distance_m, 0);
}

/** What the traveller minds, and the best route has notably less of. */
function savings(best, other) {
  const isDriving = graph.profiles[state.profile].travel_mode === "driving";
  const classes = new Set([...state.discourage, ...(isDriving ? ["unpaved"] : ["unpaved", "tunnel", "steps"])]);
  const minded = [...classes].map((name) => [CLASS_NAMES[name], (route) => route.class_distances_m[name]]);
  if (!isDriving) minded.unshift(["main roads", mainRoadMetres]);
  const saved = minded
    .map(([name, metres]) => [name, metres(other) - metres(best)])
    .filter(([, metres]) => metres >= NOTABLE_METRES)
    .map(([name, metres]) => `${distance(metres)} of ${name}`);
  const ascent = other.ascent_m - best.ascent_m;
  return !isDriving && ascent >= NOTABLE_ASCENT_METRES ? [...saved, `${Math.round(ascent)} m of climbing`] : saved;
}

/** A sentence, or nothing if the first route is also the least by its metric. */
export function whyBest([best, ...others]) {
  const { field, amount, worse, least } = METRICS[state.metric];
  const [rival] = others.toSorted((one, other) => one[field] - other[field]);
  const excess = rival ? best[field] - rival[field] : 0;
  if (excess < 1) return "";
  const saved = savings(best, rival);
  const isDiscouraging = state.discourage.length || state.discouraged_areas.length;
  const general = isDiscouraging ? "has less of what you discourage" : "has roads and turns that suit this profile better";
  return `${amount(excess)} ${worse} than the ${least}, but it ${saved.length ? `spares ${listed(saved)}` : general}.`;
}

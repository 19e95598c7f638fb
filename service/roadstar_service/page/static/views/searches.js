// The searches that are compared, and measuring one.

import { post, timePost } from "../core/api.js";
import { projected } from "../map/canvas.js";

export const SEARCHES = [
  ["dijkstra", "Dijkstra", "No guess: it spreads every way", { algorithm: "dijkstra" }],
  ["bidirectional", "Bidirectional", "Dijkstra from both ends", { algorithm: "bidirectional", heuristic: "zero" }],
  ["great_circle", "Great-circle A*", "Guesses by the straight line", { heuristic: "great_circle" }],
  ["landmarks", "ALT", "A* that guesses by landmarks", { heuristic: "landmarks" }],
  ["weighted", "Weighted A*", "ALT × 1.5: may cost up to 50% more", { heuristic: "landmarks", weight: 1.5 }],
  ["greedy", "Greedy", "The straight line alone: no promise", { algorithm: "greedy", heuristic: "great_circle" }],
  ["hierarchy", "Hierarchy A*", "Knows the cost to go", { heuristic: "hierarchy" }],
  ["ch", "Hierarchy alone", "Leaps along shortcuts", { algorithm: "ch" }],
].map(([id, name, idea, options]) => ({ id, name, idea, options }));

const TIMINGS = 3;
const SLOW_MS = 200; // One timing of a longer search is steady enough.

/** Its route, its time, and the projected `line` of the route and `lines` of the roads that it settled. */
export async function measure({ options }, { path, body }, signal) {
  const { trace, ...route } = await post(path, { ...body, ...options, trace: true }, { signal });
  const time = () => timePost(path, { ...body, ...options, geometry: "none" }, { signal });
  let milliseconds = await time();
  for (let round = 1; round < TIMINGS && milliseconds <= SLOW_MS; round++) {
    milliseconds = Math.min(milliseconds, await time());
  }
  return { route, milliseconds, lines: trace.coordinates.map(projected), line: projected(route.geometry.coordinates) };
}

/** Of the searches with a result, those that settled least. */
export function leastWork(results) {
  const settled = (id) => results.get(id).route?.search.settled ?? Infinity;
  const least = Math.min(...[...results.keys()].map(settled));
  return results.size === SEARCHES.length ? SEARCHES.filter(({ id }) => settled(id) === least) : [];
}

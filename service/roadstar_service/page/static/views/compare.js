// The Compare view: one trip under each search, as a table, as a gallery, and one at a time on the map.

import { PassingError } from "../core/api.js";
import { byId } from "../core/dom.js";
import { plainly } from "../core/plain.js";
import { count, listed } from "../core/words.js";
import { canvasLayer } from "../map/canvas.js";
import { map, toLatLng } from "../map/map.js";
import { roadOptions } from "../state/options.js";
import { state, update } from "../state/state.js";
import { fillGallery, frameGallery, setUpGallery, showGallery } from "./gallery.js";
import { fillTable, focusRow, markWatchedRow, setUpTable } from "./search-table.js";
import { leastWork, measure, SEARCHES } from "./searches.js";
import { boundsOfBox, boxRound, ON_LIGHT, play, STILL, stopPlaying } from "./settled.js";

const ROUTE_STYLE = { color: "#182033", weight: 1.5, interactive: false, className: "route" };
const FEW_LINES = 500;

const routeLayer = L.layerGroup().addTo(map);
let results = new Map(); // By the search's id. They are all of one trip, under one traffic.
let watched = {};
let repaintMap;

const chosenSearch = () => SEARCHES.find(({ id }) => id === state.search);
const anyRoute = () => [...results.values()].find(({ route }) => route)?.route;

function paintMap(surface) {
  stopPlaying(surface);
  const { result, startedAt } = watched;
  if (!result?.route) return;
  const least = result.lines.length < FEW_LINES ? 6 : 1.5; // A search that barely strays must show under its route.
  const width = Math.max(least, Math.min(6, map.getZoom() - 10.5));
  play(surface, result.lines, { ramp: ON_LIGHT, width, startedAt });
}

function showWatched(startedAt = performance.now()) {
  const result = results.get(state.search);
  if (result === watched.result) return;
  watched = { result, startedAt };
  routeLayer.clearLayers();
  if (result?.route) L.polyline(result.route.geometry.coordinates.map(toLatLng), ROUTE_STYLE).addTo(routeLayer);
  repaintMap();
}

function show(newResults, startedAt) {
  results = newResults;
  fillTable(results);
  fillGallery(results, startedAt);
  showWatched(startedAt);
}

/** A search that the server refuses has that for its result, since the others may still run. */
async function attempt(search, request, signal) {
  try {
    return await measure(search, request, signal);
  } catch (error) {
    if (signal.aborted || error instanceof PassingError) throw error;
    return { error: plainly(error.message), cause: error };
  }
}

/** While a pin moves, only the search on the map is run. New traffic replaces all results at once, and plays none. */
async function run(request, { signal, isRefresh }) {
  const isOneSearch = state.isDragging && chosenSearch();
  const startedAt = isOneSearch || isRefresh ? STILL : undefined;
  const found = new Map();
  let isFramed = isOneSearch;
  for (const search of isOneSearch ? [chosenSearch()] : SEARCHES) {
    const result = await attempt(search, request, signal);
    if (result.route && !isFramed) await frameGallery(result, signal);
    isFramed ||= result.route;
    found.set(search.id, result);
    if (!isRefresh) show(new Map(found), startedAt);
  }
  show(found, startedAt);
  if (!anyRoute()) throw [...found.values()].at(-1).cause;
}

function render() {
  const isOpen = state.mode === "compare";
  showGallery(isOpen && !state.search && !state.tool);
  byId("all-searches").hidden = !(isOpen && state.search && !state.tool);
  markWatchedRow();
  showWatched();
}

function watchSearch(id) {
  update({ search: state.search === id ? "" : id, view: null });
  focusRow(id);
}

function setUp() {
  repaintMap = canvasLayer("findings", paintMap);
  setUpTable(watchSearch);
  setUpGallery(watchSearch);
  byId("all-searches").onclick = () => update({ search: "" });
}

function headline() {
  const { route } = watched.result ?? {};
  if (route) return `${chosenSearch().name} settled ${count(route.search.settled)}`;
  const names = leastWork(results).map(({ name }) => name);
  return names.length > 0 && `Least work: ${listed(names)}`;
}

export const compareView = {
  setUp,
  request: () => ({
    path: "v1/route",
    body: { points: state.points, ...roadOptions(), ...(state.isDragging && chosenSearch()?.options) },
  }),
  copiedOptions: () => ({ ...(chosenSearch() ?? SEARCHES[0]).options, trace: true }),
  run,
  render,
  clear: () => show(new Map()),
  bounds: () => watched.result?.route && boundsOfBox(boxRound([watched.result.line, ...watched.result.lines])),
  headline,
  warnings: () => anyRoute()?.warnings,
  hint: () => chosenSearch() && `${chosenSearch().name}: settled roads, from yellow to blue`,
};

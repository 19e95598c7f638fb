// The GPS trace view: a track from a GPX file, matched to the roads.

import { post } from "../core/api.js";
import { byId, element, note, option } from "../core/dom.js";
import { reportError } from "../core/messages.js";
import { count, distance, dotted } from "../core/words.js";
import { canvasLayer, projected } from "../map/canvas.js";
import { boundsOf, isNearGraph, map } from "../map/map.js";
import { describingOptions, given } from "../state/options.js";
import { state, update, watch } from "../state/state.js";
import { showDirections } from "./directions.js";
import { readTracks } from "./gpx.js";
import { showHeights } from "./heights.js";
import { drawRoute } from "./lines.js";

const TIMEOUT_MS = 120_000; // A long trace may take most of a minute.
const FURTHER_WARNINGS = {
  left_out: () => "All that are left out are red.",
  split: (number) => `It is split ${number > 1 ? `${count(number)} more times` : "once more"}.`,
};
const layers = L.layerGroup().addTo(map);
let reply = null;
let filesOpened = 0;
let repaintFixes;

const shownTrack = () => (state.mode === "match" ? state.tracks[state.track] : undefined);
const matchedMetres = () => reply.matchings.reduce((sum, { distance_m }) => sum + distance_m, 0);
const confidenceOf = ({ confidence }) => `confidence ${Math.round(100 * confidence)}%`;

/** The recorded points. Those that found no place on a road are red. */
function paintFixes(surface) {
  const dots = (shownTrack()?.points ?? []).map((point) => projected([point, point]));
  const leftOut = dots.filter((_, index) => reply?.tracepoints[index] === null);
  surface.stroke(dots, "#ffffff", 7);
  surface.stroke(dots, "#182033", 4);
  surface.stroke(leftOut, "#d22d3d", 6);
}

/** The first of each kind, since a long trace may have hundreds. */
function warnings() {
  return Object.entries(FURTHER_WARNINGS).flatMap(([kind, words]) => {
    const [first, ...others] = reply?.warnings.filter(({ code }) => code === kind) ?? [];
    return first ? { detail: others.length ? `${first.detail} ${words(others.length)}` : first.detail } : [];
  });
}

function summary() {
  const { matchings, tracepoints } = reply;
  const placed = `${count(tracepoints.filter(Boolean).length)} of ${count(tracepoints.length)} points matched`;
  const parts = matchings.length > 1 ? `in ${matchings.length} parts` : confidenceOf(matchings[0]);
  return [element("strong", {}, distance(matchedMetres())), note(dotted(placed, parts))];
}

const part = (matching, index) => ({
  title: `Part ${index + 1}`,
  figures: dotted(distance(matching.distance_m), confidenceOf(matching)),
  steps: matching.legs.flatMap(({ steps }) => steps),
});

function show(newReply) {
  reply = newReply;
  const matchings = reply?.matchings ?? [];
  layers.clearLayers();
  for (const matching of matchings) drawRoute(layers, matching);
  byId("matched").replaceChildren(...(reply ? summary() : []));
  showHeights(byId("match-heights"), matchings.length === 1 ? matchings[0] : null);
  showDirections(byId("parts"), matchings.map(part));
  repaintFixes();
}

/** A file that cannot be read leaves the one before it in place. */
async function open(file) {
  reportError("file");
  try {
    const tracks = await readTracks(file);
    filesOpened += 1;
    update({ mode: "match", tracks, track: 0, view: null, tool: null });
  } catch (error) {
    reportError("file", `${file.name} cannot be used: ${error.message}.`);
  }
}

function acceptDrops() {
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    open(file);
  });
}

function listTracks() {
  byId("track").replaceChildren(...state.tracks.map(({ name }, index) => option(index, name)));
  byId("tracks").hidden = !state.tracks.length;
}

function setUp() {
  repaintFixes = canvasLayer("traffic", paintFixes);
  acceptDrops();
  byId("choose-file").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    open(target.files[0]);
    target.value = ""; // So that the same file can be chosen again.
  };
  byId("track").onchange = ({ target }) => update({ track: Number(target.value), view: null });
  watch(["tracks"], listTracks);
  watch(["mode", "points", "profile", "track"], () => reportError("file"));
}

const options = () => ({ profile: state.profile, ...describingOptions() });

function request() {
  if (!shownTrack()) return null;
  const { points, times } = shownTrack();
  return { path: "v1/match", body: given({ points, times, ...options() }) };
}

export const matchView = {
  setUp,
  request,
  question: () => [filesOpened, state.track, options()],
  run: async ({ path, body }, { signal }) => show(await post(path, body, { signal, timeoutMs: TIMEOUT_MS })),
  clear: () => show(null),
  pointLabel: (index) => count(index + 1),
  bounds: () => shownTrack() && boundsOf(shownTrack().points.filter(isNearGraph)),
  headline: () => reply && `${distance(matchedMetres())} matched`,
  warnings,
  ignoresTraffic: true,
  hint: () => !shownTrack() && "Drop a GPX file here to match it to the roads",
};

// The compared searches as pictures, all at one scale.

import { byId, element } from "../core/dom.js";
import { count } from "../core/words.js";
import { map } from "../map/map.js";
import { leastWork, SEARCHES } from "./searches.js";
import { boxRound, drawBackdrop, drawTrip, framing, makeBackdrop, ON_DARK, play, STILL, stopPlaying } from "./settled.js";

const WHOLE_WORLD = [0, 0, 1, 1];
const SMALL_CARD_PIXELS = 200;
const cards = new Map();
let scene = null; // The `box` that every card shows, and the `backdrop` of roads in it.

function paintCard({ canvas, result }, startedAt = performance.now()) {
  if (byId("gallery").hidden) return;
  const surface = framing(canvas, scene?.box ?? WHOLE_WORLD);
  stopPlaying(surface);
  if (!result?.route || !scene) return;
  drawBackdrop(surface, scene.backdrop);
  const width = surface.width < SMALL_CARD_PIXELS ? 1.1 : 1.6;
  play(surface, result.lines, { ramp: ON_DARK, width, startedAt, onEnd: () => drawTrip(surface, result.line, 1) });
}

function paintAll(startedAt) {
  for (const card of cards.values()) paintCard(card, startedAt);
}

/** Frames the cards on a result, which should be that of the widest search. */
export async function frameGallery({ line, lines }, signal) {
  const box = boxRound([line, ...lines]);
  scene = { box, backdrop: await makeBackdrop(box, signal) };
}

/** Plays each result that is new, from `startedAt`. */
export function fillGallery(results, startedAt) {
  for (const search of SEARCHES) {
    const card = cards.get(search.id);
    const result = results.get(search.id);
    card.button.classList.toggle("fewest", leastWork(results).includes(search));
    if (result === card.result) continue;
    card.result = result;
    card.tally.textContent = result?.route ? count(result.route.search.settled) : result ? "failed" : "";
    paintCard(card, startedAt);
  }
}

export function showGallery(isShown) {
  const wasHidden = byId("gallery").hidden;
  byId("gallery").hidden = !isShown;
  byId("map").inert = isShown;
  if (wasHidden) paintAll();
}

export function setUpGallery(watchSearch) {
  for (const { id, name, idea } of SEARCHES) {
    const tally = element("span", { className: "count" });
    const canvas = element("canvas");
    const parts = [element("strong", {}, name), tally, element("small", {}, idea), canvas];
    const button = element("button", { className: "card", onclick: () => watchSearch(id) }, ...parts);
    cards.set(id, { button, tally, canvas });
    byId("gallery-key").before(button);
  }
  byId("ramp").style.backgroundImage = `linear-gradient(90deg, ${ON_DARK})`;
  byId("replay").onclick = () => paintAll();
  map.on("resize", () => paintAll(STILL));
}

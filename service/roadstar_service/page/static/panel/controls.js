// The panel's plain controls, each tied to a field of the state.

import { byId, option } from "../core/dom.js";
import { capitalised, count, dotted } from "../core/words.js";
import { MAX_LIMIT } from "../state/fields.js";
import { ask, graph, onChange, state, update } from "../state/state.js";

const MIN_POINTS_TO_ORDER = 3;

/** What a choice in each list changes. A null view has the answer framed. */
const CHOICES = {
  profile: (profile) => ask({ profile }),
  metric: (metric) => ask({ metric }),
  order: (order) => ask({ order }),
  direction: (direction) => ask({ direction, view: null }),
  language: (language) => update({ language }),
};

const languageName = (tag) => capitalised(new Intl.DisplayNames(tag, { type: "language" }).of(tag));

function render() {
  for (const name of [...Object.keys(CHOICES), "limit"]) byId(name).value = state[name];
  for (const radio of document.getElementsByName("mode")) radio.checked = radio.value === state.mode;
  for (const part of document.querySelectorAll("[data-modes]")) part.hidden = !part.dataset.modes.includes(state.mode);
  byId("ordering").hidden = state.mode !== "route" || state.points.length < MIN_POINTS_TO_ORDER;
  byId("limit-text").value = `${state.limit} ${state.metric === "time" ? "min" : "km"}`;
  byId("graph").textContent = dotted(`${count(graph.profiles[state.profile].junctions)} junctions`, graph.source);
}

export function showControls(fields) {
  const named = (values, name) => values.map((value) => option(value, name(value)));
  byId("profile").append(...named(Object.keys(graph.profiles), capitalised));
  byId("metric").append(...named(["time", "distance"].filter(fields.metric.read), capitalised));
  byId("language").append(...named(graph.languages, languageName));
  for (const [name, choose] of Object.entries(CHOICES)) byId(name).onchange = ({ target }) => choose(target.value);
  byId("modes").onchange = ({ target }) => update({ mode: target.value, view: null, tool: null, next: 0 });
  Object.assign(byId("limit"), {
    max: MAX_LIMIT,
    oninput: ({ target }) => update({ limit: target.valueAsNumber, isDragging: true }),
    onchange: () => update({ isDragging: false, view: null }),
    onpointerup: () => update({ isDragging: false }), // A drag back to where it began is no change.
  });
  byId("controls").hidden = false;
  onChange(render);
}

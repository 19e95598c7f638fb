// When to travel: at no time in particular, now, or by a time of departure or arrival.

import { byId } from "../core/dom.js";
import { hasLayer } from "../state/options.js";
import { ask, state, watch } from "../state/state.js";

const MS_PER_MINUTE = 60_000;

function browserTime() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * MS_PER_MINUTE).toISOString().slice(0, 16);
}

function choose() {
  const kind = byId("when").value;
  const time = byId("time").value || browserTime();
  const chosen = { "": {}, now: { depart_at: "now" } }[kind] ?? { [kind]: time };
  ask({ depart_at: "", arrive_by: "", ...chosen });
}

function render() {
  const time = state.depart_at || state.arrive_by;
  const isNamed = time && time !== "now";
  byId("when").value = isNamed ? (state.depart_at ? "depart_at" : "arrive_by") : time;
  byId("time-field").hidden = !isNamed;
  if (isNamed && byId("time").value !== time) byId("time").value = time;
}

export function showTiming() {
  byId("when").disabled = !hasLayer("time zones");
  if (byId("when").disabled) byId("when").title = "Build this graph again to route by the clock.";
  byId("when").onchange = choose;
  // While it is being typed, a time is blank or out of range.
  byId("time").onchange = ({ target }) => target.validity.valid && choose();
  watch(["depart_at", "arrive_by"], render);
}

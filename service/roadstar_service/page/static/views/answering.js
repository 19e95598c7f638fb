// Keeping the answer in step with the state, whichever view is open.
//
// A view words a `request()`, can `run` it and `clear` the result, and will `render` any other change of the state.
// Of its result it gives the `bounds()`, a `headline()` and any `warnings()`. It may also have a `hint()`, and a
// `question()` that stands for a request too long to compare at every change.

import { byId, setText } from "../core/dom.js";
import { latestOnly } from "../core/jobs.js";
import { reportWarnings } from "../core/messages.js";
import { namedPoint, plainly } from "../core/plain.js";
import { pointHint, toolHint } from "../map/clicks.js";
import { frame } from "../map/framing.js";
import { onChange, shownPoints, state, update } from "../state/state.js";
import { compareView } from "./compare.js";
import { matchView } from "./match.js";
import { reachView } from "./reach.js";
import { routeView } from "./route.js";

export const VIEWS = { route: routeView, reach: reachView, match: matchView, compare: compareView };
export const currentView = () => VIEWS[state.mode];

let wanted = {}; // The question that the state asks, and the version of the server's data.
let answered = null;
let shownView = null;

async function runView(view, options) {
  const request = view.request();
  if (view !== shownView) shownView?.clear();
  shownView = view;
  if (request) await view.run(request, options);
  else view.clear();
}

const answer = latestOnly("answer", async (signal) => {
  const [asked, view] = [wanted, currentView()];
  const isRefresh = asked.question === answered?.question;
  try {
    await runView(view, { signal, isRefresh });
  } catch (error) {
    if (signal.aborted) throw error;
    view.clear();
    // The next click should mend the point that has no road, and leave the good ones.
    if (error.code === "no_road_nearby" && asked === wanted) update({ next: namedPoint(error.message) });
    throw Object.assign(error, { message: plainly(error.message, view.pointLabel) });
  } finally {
    if (!signal.aborted) answered = asked;
    render();
  }
});

function askIfChanged() {
  const view = currentView();
  const question = JSON.stringify([state.mode, (view.question ?? view.request)()]);
  const version = view.ignoresTraffic ? state.build : `${state.build} ${state.trafficVersion}`;
  if (question === wanted.question && version === wanted.version) return;
  wanted = { question, version };
  answer();
}

function render() {
  askIfChanged();
  const view = currentView();
  const isAnswered = answered === wanted;
  const headline = view.headline() || "";
  for (const each of Object.values(VIEWS)) each.render?.();
  byId("results").ariaBusy = !isAnswered;
  byId("download").disabled = !headline;
  byId("copy").disabled = !view.request();
  reportWarnings((view.warnings?.() ?? []).map(({ detail }) => plainly(detail, view.pointLabel)));
  setText(byId("headline"), headline);
  setText(byId("hint"), toolHint() || view.hint?.() || (shownPoints().length ? pointHint() : ""));
  byId("prompt").hidden = !byId("gallery").hidden || !byId("hint").textContent;
  if (isAnswered && !state.view) frame(view.bounds());
}

export function showAnswers() {
  for (const view of Object.values(VIEWS)) view.setUp?.();
  byId("fit").onclick = () => frame(currentView().bounds());
  onChange(render);
}

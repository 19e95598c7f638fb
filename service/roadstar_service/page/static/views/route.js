// The Route view: the best route, its alternatives, and the legs of the one that is chosen.

import { post } from "../core/api.js";
import { byId, element, note } from "../core/dom.js";
import { clock, count, day, distance, dotted, duration, letter } from "../core/words.js";
import { boundsOf, map } from "../map/map.js";
import { describingOptions, roadOptions, timeOptions } from "../state/options.js";
import { state, update } from "../state/state.js";
import { showDirections } from "./directions.js";
import { showHeights } from "./heights.js";
import { drawAlternative, drawDotted, drawRoute } from "./lines.js";
import { whyBest } from "./reasons.js";

const ALGORITHMS = { ch: "The contraction hierarchy", astar: "A*", bidirectional: "Bidirectional A*" };
const ORDERS = { last: { roundtrip: false, end: "last" }, any: { roundtrip: false }, round: {} };
const ALTERNATIVES = 2;

const layers = L.layerGroup().addTo(map);
let reply = null;
let points = []; // Those that were asked for.
let chosen = null;

const allRoutes = () => (reply ? [reply, ...reply.alternatives] : []);

/** The position in the request of a waypoint. A round trip's last is its first again. */
const pointAt = (index) => (reply.order ? reply.order[index % reply.order.length] : index);

function times({ departure, arrival }) {
  if (!departure) return "";
  const arrivalDay = day(arrival) === day(departure) ? "" : `${day(arrival)} `;
  return `${day(departure)}: leave at ${clock(departure)}, arrive ${arrivalDay}at ${clock(arrival)}`;
}

function routeCard(route, index, routes) {
  const kind = index ? "Alternative" : "Best route";
  const visits = reply.order && reply.waypoints.map((_, stop) => letter(pointAt(stop))).join(" → ");
  const roads = route.legs.length === 1 && route.legs[0].summary;
  return element(
    "button",
    { onclick: () => update({ alternative: index }) },
    element("strong", {}, duration(route.duration_s)),
    element("span", {}, distance(route.distance_m)),
    times(route) && element("span", { className: "times" }, times(route)),
    note(visits ? `Best order: ${visits}` : roads ? `${kind}, by ${roads}` : kind),
    !index && whyBest(routes) && element("span", { className: "note reason" }, whyBest(routes)),
  );
}

const legPart = (leg, index) => ({
  title: `${letter(pointAt(index))} to ${letter(pointAt(index + 1))}`,
  figures: dotted(duration(leg.duration_s), distance(leg.distance_m), leg.arrival && `at ${clock(leg.arrival)}`),
  steps: leg.steps ?? [],
});

function render() {
  const routes = allRoutes();
  const route = routes[state.alternative] ?? reply;
  if (route === chosen) return;
  chosen = route;
  layers.clearLayers();
  showDirections(byId("legs"), route?.legs.map(legPart) ?? []);
  showHeights(byId("route-heights"), route);
  if (!route) return;
  routes.forEach((other, index) => {
    byId("routes").children[index].ariaPressed = other === route;
    if (other !== route) drawAlternative(layers, other, index);
  });
  drawRoute(layers, route);
  reply.waypoints.forEach(({ location }, index) => drawDotted(layers, [location, points[pointAt(index)]]));
}

function show(newReply) {
  reply = newReply;
  byId("routes").replaceChildren(...allRoutes().map(routeCard));
  const { algorithm, settled } = reply?.search ?? {};
  byId("search").textContent = reply ? `${ALGORITHMS[algorithm]} settled ${count(settled)} vertices.` : "";
  render();
}

function request() {
  const hasStops = state.points.length > 2;
  const order = hasStops && ORDERS[state.order];
  const choices = !hasStops && { alternatives: ALTERNATIVES, details: true };
  // While a pin moves, only the line is asked for.
  const extras = !state.isDragging && { ...describingOptions(), ...choices };
  return {
    path: order ? "v1/trip" : "v1/route",
    body: { points: state.points, ...order, ...roadOptions(), ...timeOptions(), ...extras },
  };
}

export const routeView = {
  request,
  async run({ path, body }, { signal }) {
    const found = await post(path, body, { signal });
    points = body.points;
    show(found);
  },
  render,
  clear: () => show(null),
  bounds: () => reply && boundsOf(allRoutes().flatMap(({ geometry }) => geometry.coordinates)),
  headline: () =>
    chosen &&
    dotted(duration(chosen.duration_s), distance(chosen.distance_m), chosen.arrival && `at ${clock(chosen.arrival)}`),
  warnings: () => reply?.warnings,
};

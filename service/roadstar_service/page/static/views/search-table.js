// The compared searches as a table: the work, the time and the cost of each.

import { byId, element } from "../core/dom.js";
import { count } from "../core/words.js";
import { state } from "../state/state.js";
import { leastWork, SEARCHES } from "./searches.js";

const rows = new Map();
const cell = (...content) => element("td", {}, ...content);

export function setUpTable(watchSearch) {
  for (const { id, name, idea } of SEARCHES) {
    const button = element("button", { onclick: () => watchSearch(id), title: idea }, name);
    const bar = element("div", { className: "bar" });
    const row = element("tr", {}, element("th", { scope: "row" }, button, bar));
    rows.set(id, { row, button, bar });
    byId("searches").tBodies[0].append(row);
  }
}

export const focusRow = (id) => rows.get(id).button.focus({ preventScroll: true });

export function markWatchedRow() {
  for (const [id, { button }] of rows) button.ariaPressed = id === state.search;
}

function figures({ route: { search, cost }, milliseconds }, { leastCost, didLeast }) {
  const excess = cost > leastCost && element("small", {}, `+${(100 * (cost / leastCost - 1)).toFixed(1)}%`);
  return [
    cell(count(search.settled), didLeast && element("small", { className: "fewest" }, "fewest")),
    cell(`${milliseconds.toFixed(1)} ms`),
    cell(`${count(Math.round(cost))} ${state.metric === "time" ? "s" : "m"}`, excess),
  ];
}

/** `results` are all of one trip, by the search's id. Each has a `route` or an `error`. */
export function fillTable(results) {
  const routes = [...results.values()].flatMap(({ route }) => route ?? []);
  const leastCost = Math.min(...routes.map(({ cost }) => cost));
  const mostSettled = Math.max(1, ...routes.map(({ search }) => search.settled));
  for (const search of SEARCHES) {
    const { row, bar } = rows.get(search.id);
    const result = results.get(search.id) ?? {};
    const didLeast = leastWork(results).includes(search);
    const cells = result.route ? figures(result, { leastCost, didLeast }) : [element("td", { colSpan: 3 }, result.error)];
    while (row.cells.length > 1) row.deleteCell(1);
    row.append(...cells);
    bar.style.width = result.route ? `max(2px, ${(95 * result.route.search.settled) / mostSettled}%)` : 0;
  }
}

// The page's one state. Controls change it, and the address, the map and the panel follow it.

/** What `/v1/info` says of the graph. */
export const graph = {};

/** Besides these, it has the fields of the address: see `address.js`. */
export const state = {
  tool: null, // What a click on the map does in place of moving a point: see `clicks.js`.
  next: 0, // The point that a click moves.
  isDragging: false, // A pin or a slider is on its way.
  tracks: [], // Those of a GPX file, and the one that is shown.
  track: 0,
  build: "", // The server's graph and its traffic, as last seen.
  trafficVersion: 0,
};

const listeners = [];
export const onChange = (listener) => listeners.push(listener);

export function update(changes) {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

/** A change that leads to other routes, so that the choice among the old ones lapses. */
export const ask = (changes) => update({ alternative: 0, ...changes });

/** Calls `listener` whenever one of the named fields has been given another value. */
export function watch(names, listener) {
  let seen = null;
  onChange(() => {
    const values = names.map((name) => state[name]);
    if (seen?.every((value, index) => value === values[index])) return;
    seen = values;
    listener();
  });
}

/** The points that the current view uses. */
export const shownPoints = () => state.points.slice(0, { reach: 1, match: 0 }[state.mode]);
export const movePoint = (index, point, changes) => ask({ points: state.points.with(index, point), ...changes });

/** Picking the tool in hand puts it down. */
export const pickTool = (tool) => update({ tool: state.tool?.name === tool.name ? null : tool });

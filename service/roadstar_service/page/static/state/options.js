// The state as options of the API.

import { graph, state } from "./state.js";

export const DISCOURAGING_FACTOR = 3;

const polygon = (ring) => ({ type: "Polygon", coordinates: [[...ring, ring[0]]] });
const isEmpty = (value) => !value || (typeof value === "object" && !Object.keys(value).length);

/** Leaves out what is false or empty, so that a copied request says no more than it must. */
export const given = (options) => Object.fromEntries(Object.entries(options).filter(([, value]) => !isEmpty(value)));

export const hasLayer = (name) => graph.layers.includes(name);

/** Which roads may be used, and what they cost. */
export function roadOptions() {
  const factor = DISCOURAGING_FACTOR;
  return given({
    profile: state.profile,
    metric: state.metric,
    avoid: given({
      classes: state.avoid,
      areas: state.areas.map(polygon),
      ways: state.ways,
      except_for_stops: state.except_for_stops,
    }),
    discourage: given({
      classes: Object.fromEntries(state.discourage.map((name) => [name, factor])),
      areas: state.discouraged_areas.map((ring) => ({ area: polygon(ring), factor })),
    }),
  });
}

export const timeOptions = () => given({ depart_at: state.depart_at, arrive_by: state.arrive_by });

/** What to tell of a route besides its line. */
export const describingOptions = () =>
  given({ steps: true, language: state.language !== "en" && state.language, elevation: hasLayer("elevation") });

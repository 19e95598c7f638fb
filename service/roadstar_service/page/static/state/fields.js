// The fields of the address: for each, its default, and how to read and write it.

import { CLASS_NAMES } from "../core/plain.js";
import { graph } from "./state.js";

export const MAX_LIMIT = 60;
const MAX_ZOOM = 22;
const MAX_ALTERNATIVE = 3;

/** "lon,lat" as a point, or null. */
export function parsePoint(text) {
  const point = text
    .trim()
    .split(/\s*,\s*|\s+/)
    .map((part) => (part ? Number(part) : NaN));
  return point.length === 2 && Math.abs(point[0]) <= 180 && Math.abs(point[1]) <= 90 ? point : null;
}

function parseView(text) {
  const [zoom, place = ""] = text.split("/");
  const centre = parsePoint(place);
  return zoom && zoom >= 0 && zoom <= MAX_ZOOM && centre ? { zoom: Number(zoom), centre } : null;
}

// `read` gives null for text that makes no sense.
const field = (fallback, read, write = String) => ({ fallback, read, write });
const choice = (...choices) => field(choices[0], (text) => (choices.includes(text) ? text : null));
const matching = (pattern) => field("", (text) => (pattern.test(text) ? text : null));
const whole = (fallback, least, most) =>
  field(fallback, (text) => (/^-?\d+$/.test(text) && text >= least && text <= most ? Number(text) : null));

function list({ read, write }, separator, least = 1) {
  function readAll(text) {
    const items = text.split(separator).map(read);
    return items.length >= least && !items.includes(null) ? items : null;
  }
  return field([], readAll, (items) => items.map(write).join(separator));
}

export function addressFields({ modes, searches, limit }) {
  const point = field(null, parsePoint);
  const classes = list(choice(...Object.keys(CLASS_NAMES)), ",");
  const areas = list(list(point, ";", 3), "/");
  const time = matching(/^(now|\d{4}-\d\d-\d\dT\d\d:\d\d)$/);
  const [profile] = Object.values(graph.profiles);
  return {
    mode: choice(...modes),
    points: { ...list(point, ";", 2), fallback: graph.example, isAlwaysWritten: true },
    profile: choice(...Object.keys(graph.profiles)),
    metric: choice(...["time", "distance"].filter((metric) => profile.metrics.includes(metric))),
    depart_at: time,
    arrive_by: time,
    order: choice("", "last", "any", "round"),
    avoid: classes,
    areas,
    ways: list(whole(0, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER), ","),
    except_for_stops: field(false, (text) => (text === "true" ? true : null)),
    discourage: classes,
    discouraged_areas: areas,
    language: choice("en", ...graph.languages),
    alternative: whole(0, 0, MAX_ALTERNATIVE),
    limit: whole(limit, 1, MAX_LIMIT),
    direction: choice("outbound", "inbound"),
    search: choice("", ...searches),
    view: field(null, parseView, (view) => (view ? `${view.zoom}/${view.centre}` : "")),
  };
}

// GPX files: reading the tracks of one, and trimming one that the server wrote.

import { count } from "../core/words.js";
import { parsePoint } from "../state/fields.js";

const MAX_MEGABYTES = 50;

const parse = (text) => new DOMParser().parseFromString(text.trimStart(), "application/xml");
const named = (node, name) => [...node.getElementsByTagNameNS("*", name)];
const childText = (node, name) => [...node.children].find((child) => child.localName === name)?.textContent.trim();

function readTrack(node, fallbackName) {
  const fixes = named(node, `${node.localName}pt`);
  const points = fixes.map((fix) => parsePoint(`${fix.getAttribute("lon")},${fix.getAttribute("lat")}`));
  const name = childText(node, "name") || fallbackName;
  if (points.includes(null)) {
    throw new Error(`point ${count(points.indexOf(null) + 1)} of ${name} has no valid longitude and latitude`);
  }
  const times = fixes.map((fix) => childText(fix, "time") || null);
  return { name, points, times: times.some(Boolean) && times };
}

/** Each track or route of two points or more. An error says what is wrong with the file. */
export async function readTracks(file) {
  if (file.size > MAX_MEGABYTES * 1e6) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
  const gpx = parse(await file.text());
  if (gpx.documentElement.localName !== "gpx") throw new Error("it is not a GPX file");
  if (named(gpx, "parsererror").length) throw new Error("it is cut short, or its XML is damaged");
  const nodes = [...named(gpx, "trk"), ...named(gpx, "rte")];
  const tracks = nodes.map((node, index) => readTrack(node, nodes.length > 1 ? `track ${index + 1}` : file.name));
  const usable = tracks.filter(({ points }) => points.length > 1);
  if (!usable.length) throw new Error("it has no track or route with two points or more");
  return usable;
}

/** The server writes a track for each alternative, and the steps of the best route alone. */
export function withOneTrack(text, number) {
  const gpx = parse(text);
  const tracks = named(gpx, "trk");
  const kept = tracks[number] ?? tracks[0];
  const others = [...tracks.filter((track) => track !== kept), ...(kept === tracks[0] ? [] : named(gpx, "rte"))];
  for (const node of others) node.remove();
  return new XMLSerializer().serializeToString(gpx);
}

// The Leaflet map, and the way between its coordinates and the API's.

import { byId, element } from "../core/dom.js";
import { graph } from "../state/state.js";

const NEAR_GRAPH_DEGREES = 0.1;

export const map = L.map("map", {
  zoomControl: false,
  attributionControl: false,
  doubleClickZoom: false, // `clicks.js` decides this, and the next.
  closePopupOnClick: false,
  fadeAnimation: false,
  zoomSnap: 0.25,
  minZoom: 1,
  maxZoom: 19,
});
let middleLon = 0;

export const wrapped = (lon) => lon - 360 * Math.round(lon / 360);
/** The copy of a longitude that is nearest to the graph, so that one across the antimeridian stays in one piece. */
export const unwrapped = (lon) => middleLon + wrapped(lon - middleLon);
export const toLatLng = ([lon, lat]) => L.latLng(lat, unwrapped(lon));
export const toPoint = ({ lng, lat }) => [wrapped(lng), lat].map((degrees) => Number(degrees.toFixed(6)));
export const boundsOf = (points) => L.latLngBounds(points.map(toLatLng));

export function graphBounds() {
  const [west, south, east, north] = graph.bounds;
  return L.latLngBounds([south, west], [north, east < west ? east + 360 : east]);
}

export function isNearGraph(point) {
  const { lat, lng } = toLatLng(point);
  const margin = NEAR_GRAPH_DEGREES;
  return graphBounds().intersects(L.latLngBounds([lat - margin, lng - margin], [lat + margin, lng + margin]));
}

export function setUpMap(baseMap) {
  middleLon = graphBounds().getCenter().lng;
  ["roads", "findings", "labels"].forEach((name, index) => {
    Object.assign(map.createPane(name).style, { zIndex: 300 + 10 * index, pointerEvents: "none" });
  });
  Object.assign(map.createPane("traffic").style, { zIndex: 450, pointerEvents: "none" }); // Over the route.
  if (baseMap.url) L.tileLayer(baseMap.url, { maxZoom: 19 }).addTo(map);
  L.control.zoom({ position: "topright" }).addTo(map);
  Object.assign(L.control({ position: "topright" }), { onAdd: () => byId("identify") }).addTo(map);
  L.DomEvent.disableClickPropagation(byId("identify"));
  L.control.scale({ imperial: false }).addTo(map);
  addCredits(graph.attribution, baseMap.attribution);
}

/** Leaflet's own control would read the credits as HTML. */
function addCredits(...credits) {
  const link = (href, text) => element("a", { href, target: "_blank", rel: "noreferrer" }, text);
  const parts = credits
    .filter(Boolean)
    .flatMap((text) => [
      " | ",
      text.includes("OpenStreetMap") ? link("https://www.openstreetmap.org/copyright", text) : text,
    ]);
  const box = element(
    "div",
    { className: "leaflet-control-attribution" },
    link("https://leafletjs.com", "Leaflet"),
    ...parts,
  );
  L.DomEvent.disableClickPropagation(box);
  Object.assign(L.control({ position: "bottomright" }), { onAdd: () => box }).addTo(map);
  byId("gallery-credit").textContent = credits[0];
}

// Telling which road lies at a place: its name, and the way id that traffic reports and `avoid` call it by.

import { get } from "../core/api.js";
import { element, note } from "../core/dom.js";
import { ask, state } from "../state/state.js";
import { map, toLatLng } from "./map.js";

function describe({ waypoints: [road], warnings }) {
  // The server looks past a closed road to an open one, but its warning names the first.
  const closed = /traffic closure on way (-?\d+)/.exec(warnings.find(({ code }) => code === "on_closed_road")?.detail);
  if (closed) return { name: "Closed by a traffic report", way: Number(closed[1]) };
  return { name: road.name || "A road with no name", way: road.way_id, location: road.location };
}

function card({ name, way }) {
  function onclick() {
    map.closePopup();
    ask({ ways: [...state.ways, way] });
  }
  const avoid = element("button", { onclick, disabled: state.ways.includes(way) }, "Avoid this road");
  return element("div", { className: "road" }, element("strong", {}, name), note(`Way ${way}`), avoid);
}

export async function identifyRoad(point) {
  const popup = L.popup({ minWidth: 150 });
  try {
    const road = describe(await get("v1/nearest", { point, profile: state.profile, snapping: "any" }));
    popup.setLatLng(toLatLng(road.location ?? point)).setContent(card(road));
  } catch (error) {
    const words = error.code === "no_road_nearby" ? "There is no road near here." : error.message;
    popup.setLatLng(toLatLng(point)).setContent(element("span", {}, words));
  }
  popup.openOn(map);
  popup.getElement().role = "status";
}

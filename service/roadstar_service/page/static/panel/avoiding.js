// Which roads to avoid, and which only to discourage.

import { byId, element, removeButton } from "../core/dom.js";
import { CLASS_NAMES } from "../core/plain.js";
import { capitalised } from "../core/words.js";
import { areaName } from "../map/areas.js";
import { DISCOURAGING_FACTOR } from "../state/options.js";
import { ask, state, watch } from "../state/state.js";

/** Each group is named for the field that lists its classes, and has fields that list single things. */
const GROUPS = {
  avoid: { areas: (_, index) => areaName("areas", index), ways: (way) => `way ${way}` },
  discourage: { discouraged_areas: (_, index) => areaName("discouraged_areas", index) },
};

const boxesOf = (group) => [...byId(group).querySelectorAll(".classes input")];
const counted = (items, noun) => (items.length ? [`${items.length} ${noun}${items.length > 1 ? "s" : ""}`] : []);

function classChip(group, value) {
  function onchange() {
    const checked = boxesOf(group).filter((box) => box.checked);
    ask({ [group]: checked.map((box) => box.value) });
  }
  return element("label", {}, element("input", { type: "checkbox", value, onchange }), capitalised(CLASS_NAMES[value]));
}

function itemChips(group, field, nameOf) {
  return state[field].map((item, index) => {
    const name = nameOf(item, index);
    function remove() {
      ask({ [field]: state[field].toSpliced(index, 1) });
      byId(group).querySelector("[data-tool]").focus();
    }
    return element("li", {}, capitalised(name), removeButton(name, remove));
  });
}

function summary() {
  const names = (classes) => classes.map((name) => CLASS_NAMES[name]);
  const avoided = [...names(state.avoid), ...counted(state.areas, "area"), ...counted(state.ways, "way")];
  const discouraged = [...names(state.discourage), ...counted(state.discouraged_areas, "area")];
  const parts = [avoided.join(", "), discouraged.length && `discourage ${discouraged.join(", ")}`];
  return parts.filter(Boolean).join("; ") || "nothing";
}

function render() {
  for (const [group, lists] of Object.entries(GROUPS)) {
    for (const box of boxesOf(group)) box.checked = state[group].includes(box.value);
    const chips = Object.entries(lists).flatMap(([field, nameOf]) => itemChips(group, field, nameOf));
    byId(group).querySelector("ul").replaceChildren(...chips);
  }
  byId("except-for-stops").checked = state.except_for_stops;
  byId("avoided").textContent = summary();
}

export function showAvoiding() {
  for (const group of Object.keys(GROUPS)) {
    const chips = Object.keys(CLASS_NAMES).map((name) => classChip(group, name));
    byId(group).querySelector(".classes").append(...chips);
  }
  byId("factor").textContent = DISCOURAGING_FACTOR;
  byId("except-for-stops").onchange = ({ target }) => ask({ except_for_stops: target.checked });
  const fields = Object.entries(GROUPS).flatMap(([group, lists]) => [group, ...Object.keys(lists)]);
  watch([...fields, "except_for_stops"], render);
}

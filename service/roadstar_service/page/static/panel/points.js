// The trip's points as fields of the panel.

import { byId, element, note, removeButton } from "../core/dom.js";
import { reportError } from "../core/messages.js";
import { letter } from "../core/words.js";
import { isNearGraph } from "../map/map.js";
import { keepInSight, pinClass } from "../map/pins.js";
import { parsePoint } from "../state/fields.js";
import { ask, movePoint, shownPoints, state, update, watch } from "../state/state.js";

let rows = [];

class Row {
  constructor(index, count) {
    this.index = index;
    this.name = `Point ${letter(index)}`;
    this.field = element("input", {
      type: "text",
      ariaLabel: this.name,
      placeholder: "longitude, latitude",
      spellcheck: false,
      onfocus: () => update({ next: index, tool: null }),
      onchange: () => this.read(),
    });
    this.remark = note();
    const pin = element("span", { className: pinClass(index, count), ariaHidden: "true" }, letter(index));
    const remove = count > 2 && removeButton(this.name, () => this.remove());
    this.node = element("li", {}, pin, this.field, remove, this.remark);
  }

  /** Text that is no point stays in its field, with its error, until the point is set. */
  show(point) {
    if (point === this.point) return;
    this.point = point;
    this.field.value = point.join(", ");
    this.remark.textContent = "";
    this.report();
  }

  report(message) {
    this.field.ariaInvalid = Boolean(message);
    reportError(this.name, message);
  }

  read() {
    const text = this.field.value;
    const typed = parsePoint(text);
    // Most maps on the web put the latitude first.
    const swapped = parsePoint(text.trim().replace(/^([^\s,]+)[\s,]+([^\s,]+)$/, "$2,$1"));
    const isSwapped = swapped && isNearGraph(swapped) && !(typed && isNearGraph(typed));
    const point = isSwapped ? swapped : typed;
    if (!point) return this.report(`${this.name} must be a longitude and a latitude, such as ${this.point.join(", ")}.`);
    movePoint(this.index, point);
    if (isSwapped) this.remark.textContent = "The latitude came first, so the two were swapped.";
    if (isNearGraph(point)) keepInSight(point);
  }

  remove() {
    ask({ points: state.points.toSpliced(this.index, 1), next: 0 });
    byId("add-stop").focus();
  }
}

function render() {
  const points = shownPoints();
  if (points.length !== rows.length) {
    for (const row of rows) row.report();
    rows = points.map((_, index) => new Row(index, points.length));
    byId("points").replaceChildren(...rows.map(({ node }) => node));
  }
  rows.forEach((row, index) => {
    row.show(points[index]);
    row.node.classList.toggle("next", index === state.next && !state.tool);
  });
}

export function showPointFields() {
  byId("reverse").onclick = () => ask({ points: state.points.toReversed() });
  watch(["points", "mode", "next", "tool"], render);
}

// Street names, each on a straight stretch of its street, where it covers no other.

const CELL = 14; // Pixels, of the grid that records where labels lie.
const MIN_STRAIGHTNESS = 0.985; // The least ratio of a stretch's chord to its length.

export function drawLabels(surface, roads) {
  const { context } = surface;
  const taken = new Set();
  Object.assign(context, {
    font: "11px system-ui, sans-serif",
    textAlign: "center",
    textBaseline: "middle",
    fillStyle: "#4b5464",
    strokeStyle: "#ffffff",
    lineWidth: 3,
  });
  for (const { name, lines } of roads.filter((road) => road.name)) {
    const width = context.measureText(name).width + 12;
    for (const { x, y, angle } of places(surface, lines, width)) {
      const cells = cellsUnder(x, y, angle, width);
      if (cells.some((cell) => taken.has(cell))) continue;
      for (const cell of cells) taken.add(cell);
      context.save();
      context.translate(x, y);
      context.rotate(angle);
      context.strokeText(name, 0, 0);
      context.fillText(name, 0, 0);
      context.restore();
      break;
    }
  }
}

/** The middles of the stretches that are long and straight enough, from the middle of the map outwards. */
function places(surface, lines, width) {
  const found = [];
  for (const line of lines) {
    let [start, previous, length] = [surface.pixel(line, 0), surface.pixel(line, 0), 0];
    for (let index = 2; index < line.length; index += 2) {
      const end = surface.pixel(line, index);
      const [across, down] = [end[0] - start[0], end[1] - start[1]];
      length += Math.hypot(end[0] - previous[0], end[1] - previous[1]);
      previous = end;
      const isStraight = Math.hypot(across, down) >= MIN_STRAIGHTNESS * length;
      if (isStraight && length < width) continue;
      if (isStraight) found.push({ x: start[0] + across / 2, y: start[1] + down / 2, angle: Math.atan(down / across) });
      [start, length] = [end, 0];
    }
  }
  const offCentre = ({ x, y }) => Math.hypot(x - surface.width / 2, y - surface.height / 2);
  return found.sort((one, other) => offCentre(one) - offCentre(other));
}

function cellsUnder(x, y, angle, width) {
  const cells = [];
  for (let along = -width / 2; along <= width / 2; along += CELL / 2) {
    for (const aside of [-CELL / 2, CELL / 2]) {
      const column = (x + along * Math.cos(angle) - aside * Math.sin(angle)) / CELL;
      const row = (y + along * Math.sin(angle) + aside * Math.cos(angle)) / CELL;
      cells.push(`${Math.floor(column)},${Math.floor(row)}`);
    }
  }
  return cells;
}

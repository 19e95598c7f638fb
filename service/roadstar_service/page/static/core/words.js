// Numbers and names as people read them.

export const count = (number) => number.toLocaleString("en");
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const letter = (index) => (index < 26 ? String.fromCharCode(65 + index) : String(index + 1));
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

export function exactDuration(seconds) {
  const parts = { h: Math.floor(seconds / 3600), min: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  const shown = Object.entries(parts).filter(([, amount]) => amount);
  return shown.map(([unit, amount]) => `${amount} ${unit}`).join(" ") || "0 s";
}

/** To the second under ten minutes, and else to the minute. */
export const duration = (seconds) => exactDuration(seconds < 600 ? Math.round(seconds) : 60 * Math.round(seconds / 60));

export const exactDistance = (metres) => (metres < 1000 ? `${metres} m` : `${count(metres / 1000)} km`);

export function distance(metres) {
  const step = metres < 1000 ? 1 : metres < 100_000 ? 100 : 1000;
  return exactDistance(step * Math.round(metres / step));
}

const HALF_A_MINUTE_MS = 30_000;

/** A time of the API, to the nearest minute. It goes by the clock of its own place, and not by the browser's. */
function written(time, parts) {
  const asIfUtc = Date.parse(`${time.slice(0, "2027-03-01T08:00:00".length)}Z`);
  return new Date(asIfUtc + HALF_A_MINUTE_MS).toLocaleString("en-GB", { timeZone: "UTC", ...parts });
}

export const clock = (time) => written(time, { timeStyle: "short" });
export const day = (time) => written(time, { weekday: "short", day: "numeric", month: "short" });

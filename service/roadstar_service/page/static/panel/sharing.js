// Taking an answer away: its request as a command, or its route as a GPX file.

import { asCurl, post } from "../core/api.js";
import { byId, element } from "../core/dom.js";
import { reportError } from "../core/messages.js";
import { plainly } from "../core/plain.js";
import { onChange, state } from "../state/state.js";
import { currentView } from "../views/answering.js";
import { withOneTrack } from "../views/gpx.js";

function command() {
  const view = currentView();
  const { path, body } = view.request();
  return asCurl(path, { ...body, ...view.copiedOptions?.() });
}

/** The command is shown too, since browsers keep the clipboard from pages that are not on HTTPS or localhost. */
async function copy() {
  const box = Object.assign(byId("command"), { textContent: command(), hidden: false });
  try {
    await navigator.clipboard.writeText(box.textContent);
    byId("copied").textContent = "Copied.";
  } catch {
    getSelection().selectAllChildren(box);
    byId("copied").textContent = "Copy the selected text.";
  }
}

function forgetOutdatedCommand() {
  const box = byId("command");
  if (box.hidden || (currentView().request() && box.textContent === command())) return;
  box.hidden = true;
  byId("copied").textContent = "";
}

async function download() {
  const { path, body } = currentView().request();
  const { alternative } = state;
  try {
    const text = withOneTrack(await post(`${path}.gpx`, body, { read: "text" }), alternative);
    const href = URL.createObjectURL(new Blob([text], { type: "application/gpx+xml" }));
    element("a", { href, download: "route.gpx" }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    reportError("download", `The route could not be saved. ${plainly(error.message)}`);
  }
}

export function offerSharing() {
  byId("copy").onclick = copy;
  byId("download").onclick = download;
  addEventListener("click", () => reportError("download"), { capture: true });
  onChange(forgetOutdatedCommand);
}

// Starting the page.

import { get } from "./core/api.js";
import { latestOnly } from "./core/jobs.js";
import { showAreas } from "./map/areas.js";
import { listenToClicks } from "./map/clicks.js";
import { followView } from "./map/framing.js";
import { graphBounds, setUpMap } from "./map/map.js";
import { showPins } from "./map/pins.js";
import { showRoads } from "./map/roads.js";
import { showAvoiding } from "./panel/avoiding.js";
import { showControls } from "./panel/controls.js";
import { showPointFields } from "./panel/points.js";
import { offerSharing } from "./panel/sharing.js";
import { showTiming } from "./panel/timing.js";
import { followAddress } from "./state/address.js";
import { addressFields } from "./state/fields.js";
import { graph, update } from "./state/state.js";
import { showAnswers, VIEWS } from "./views/answering.js";
import { SEARCHES } from "./views/searches.js";

const SMALL_MAP_METRES = 15_000;

/** The outermost isochrone, such that it lies within the map. */
function defaultLimit() {
  const bounds = graphBounds();
  return bounds.getSouthWest().distanceTo(bounds.getNorthEast()) < SMALL_MAP_METRES ? 4 : 12;
}

const start = latestOnly("start", async () => {
  const [info, baseMap] = await Promise.all([get("v1/info"), get("page/base-map.json")]);
  Object.assign(graph, info);
  const searches = SEARCHES.map(({ id }) => id);
  const fields = addressFields({ modes: Object.keys(VIEWS), searches, limit: defaultLimit() });
  followAddress(fields);

  setUpMap(baseMap);
  followView();
  showRoads(Boolean(baseMap.url));
  showPins();
  showAreas();
  listenToClicks();

  showControls(fields);
  showPointFields();
  showTiming();
  showAvoiding();
  offerSharing();
  showAnswers();
  update({ build: info.build, trafficVersion: info.traffic_version });
});

start();

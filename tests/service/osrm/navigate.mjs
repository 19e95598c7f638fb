// Ferrostar parses the reply at a URL, and travels its route. This prints what it read, said and showed.
import * as ferrostar from "@stadiamaps/ferrostar";

const STRIDE_M = 4;
const reply = new Uint8Array(await (await fetch(process.argv[2])).arrayBuffer());
const [route] = new ferrostar.RouteAdapter(process.argv[2], "auto").parseResponse(reply);
const controller = new ferrostar.NavigationController(route, {
  stepAdvance: { DistanceToEndOfStep: { distance: STRIDE_M, minimumHorizontalAccuracy: 25 } },
  routeDeviationTracking: "None",
  snappedLocationCourseFiltering: "Raw",
});

const [said, shown] = [new Map(), new Set()];
const line = [route.geometry[0], ...route.geometry]; // The simulation jumps over the first segment.
let simulation = ferrostar.locationSimulationFromCoordinates(line, STRIDE_M / 2, "None");
let state = controller.getInitialState(simulation.current_location);
while (state.Navigating && simulation.remaining_locations.length) {
  const { spokenInstruction, visualInstruction } = state.Navigating;
  if (spokenInstruction) said.set(String(spokenInstruction.utteranceId), spokenInstruction.text);
  if (visualInstruction) shown.add(visualInstruction.primaryContent.text);
  simulation = ferrostar.advanceLocationSimulation(simulation);
  state = controller.updateUserLocation(simulation.current_location, state);
}
console.log(JSON.stringify({ steps: route.steps, said: [...said.values()], shown: [...shown] }));

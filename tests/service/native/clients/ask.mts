// Uses the types that openapi-typescript makes of /openapi.json, and prints what it is told.
import createClient from "openapi-fetch";
import type { components, paths } from "./roadstar.js";

declare const process: { argv: string[] };
type Schemas = components["schemas"];

const api = createClient<paths>({ baseUrl: process.argv[2], headers: { Authorization: "Bearer sesame" } });
const [start, end] = (await api.GET("/v1/info")).data!.example;
const trip: [number, number][] = [[start[0], start[1]], [end[0], end[1]]];

const route = await api.POST("/v1/route", { body: { points: trip, steps: true, avoid: { classes: ["ferry"] } } });
const between = await api.GET("/v1/route", { params: { query: { from: start.join(), to: end.join() } } });
const table = await api.POST("/v1/table", { body: { sources: trip } });
const isochrone = await api.POST("/v1/isochrone", { body: { point: trip[0], limits_m: [500] } });
const refused = await api.POST("/v1/route", { body: { points: [trip[0], { lon: 0, lat: 0 }] } });
const traffic = await api.PATCH("/v1/traffic", { body: { profile: "*", speeds: [{ way: -1, kmh: null }] } });

// @ts-expect-error A code is one of a few words.
const wrongCode: Schemas["Problem"]["code"] = "no_such_code";
// @ts-expect-error So is the type of a manoeuvre.
const wrongType: Schemas["Maneuver"]["type"] = "somersault";

console.log(JSON.stringify({
  durations_s: [route.data?.duration_s, between.data?.duration_s, table.data?.durations_s[0][1]],
  maneuver: route.data?.legs[0].steps?.[0].maneuver.type,
  area: isochrone.data?.features[0].geometry.type,
  code: refused.error?.code,
  profiles: traffic.data?.profiles,
}));

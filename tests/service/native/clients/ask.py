"""Uses the package that openapi-python-client makes of /openapi.json, and prints what it is told."""

import json
import sys

from generated import AuthenticatedClient, models
from generated.api.default import amend_traffic, info, isochrone, route, route_between, table

client = AuthenticatedClient(sys.argv[1], token="sesame", httpx_args={"trust_env": False})
trip = start, end = info.sync(client=client).example

avoid = models.Avoid(classes=[models.AvoidClassesItem.FERRY])
best = route.sync(client=client, body=models.RouteQuery(points=trip, steps=True, avoid=avoid))
between = route_between.sync(client=client, from_="{},{}".format(*start), to="{},{}".format(*end))
cells = table.sync(client=client, body=models.TableQuery(sources=trip))
areas = isochrone.sync(client=client, body=models.IsochroneQuery(point=start, limits_m=[500]))
refused = route.sync(client=client, body=models.RouteQuery(points=[start, [0, 0]]))
update = models.TrafficUpdate(profile="*", speeds=[models.Speed(way=-1, kmh=None)])

told = {
    "durations_s": [best.duration_s, between.duration_s, cells.durations_s[0][1]],
    "maneuver": best.legs[0].steps[0].maneuver.type_.value,
    "area": areas.features[0].geometry.type_,
    "code": refused.code.value,
    "profiles": amend_traffic.sync(client=client, body=update).profiles,
}
print(json.dumps(told))

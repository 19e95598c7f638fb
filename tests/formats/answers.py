"""Opening a stored sample, and asking it for what must stay the same. Wording may improve, so none is kept."""

import json
import shutil
from pathlib import Path

from roadstar import Router
from roadstar_service.operations.live import LiveEngine
from roadstar_service.operations.metrics import Metrics
from roadstar_service.traffic.store import TrafficStore

_SIGNS = ("destination", "destination_ref", "exit_number", "exit_name", "feature")


def archive(name):
    return Path(__file__).with_name(f"{name}.tar.xz")


def unpacked(name, folder):
    shutil.unpack_archive(archive(name), folder, filter="data")
    return folder


def stored(path):
    return json.loads(path.read_text(encoding="utf-8"))


def routers(folder):
    """Without and with the stored traffic."""
    plain = Router.open(folder / "graph")
    live = LiveEngine(folder / "graph", plain._engine, TrafficStore(folder / "traffic"), Metrics())
    return plain, Router(live.engine())


def answer(router, request):
    """Stored samples hold these keys, so none may change its meaning."""
    route = router.route(**request, geometry="polyline6", details=True, steps=True)
    (leg,) = route.legs
    return {
        "totals": [route.cost, route.duration_s, route.distance_m],
        "geometry": route.geometry,
        "ways": [part.way_id for part in leg.details],
        "speed_limits": [part.speed_limit_kmh for part in leg.details],
        "times": route.departure and [route.departure.isoformat(), route.arrival.isoformat()],
        "climb": [route.ascent_m, route.descent_m],
        "heights": None if route.elevations_m is None else route.elevations_m.tolist(),
        "signs": [[name, text] for step in leg.steps for name in _SIGNS if (text := getattr(step, name))],
        "lanes": [[lane.indications, lane.valid] for step in leg.steps for lane in step.lanes or ()],
        "sides": sorted({step.driving_side for step in leg.steps}),
    }

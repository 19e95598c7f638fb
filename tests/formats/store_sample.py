"""Store a graph and a traffic state in the current formats, with the answers that they must keep giving.

Run it once for each new format version, and never again for one that has been released:

    python -m tests.formats.store_sample
"""

import json
import shutil
import tempfile
from itertools import pairwise
from pathlib import Path

from roadstar import NoRouteError, Router
from roadstar.storage.schema import FORMAT_VERSION
from roadstar.traffic.reports import merged
from roadstar.updates.reading import read_document
from roadstar_preprocessing import build
from roadstar_service.operations.live import LiveEngine
from roadstar_service.operations.metrics import Metrics
from roadstar_service.traffic.schema import ReportLists
from roadstar_service.traffic.store import TrafficStore
from tests.support.random_map import RandomMap

OPTIONS = [
    {},
    {"profile": "foot", "metric": "distance"},
    {"heuristic": "landmarks", "vehicle": {"height_m": 1.2}},
    {"heuristic": "great_circle", "avoid": {"classes": ["toll"]}},
]


def answer(router, request):
    try:
        route = router.route(**request, geometry="polyline6", details=True)
    except NoRouteError:
        return None
    way_ids = [part.way_id for part in route.legs[0].details]
    return [route.cost, route.duration_s, route.distance_m, route.geometry, way_ids]


def routers(folder):
    """Without and with the stored traffic."""
    plain = Router.open(folder / "graph")
    return plain, Router(
        LiveEngine(folder / "graph", plain._engine, TrafficStore(folder / "traffic"), Metrics()).engine()
    )


def store_sample(scratch):
    world, folder = RandomMap(scratch, seed=2), scratch / "sample"
    build(
        scratch / "random.osm",
        folder / "graph",
        profile="car,foot",
        landmarks=2,
        attribution="A random map, made by Roadstar",
    )
    documents = b"1,2,4\n2,1,0", json.dumps({"speeds": world.random_speeds()}).encode()
    reports = ReportLists(*(merged(read_document(document, now=0).reports) for document in documents))
    store = TrafficStore(folder / "traffic")
    store.update(Router.open(folder / "graph")._engine.graph, "car", lambda _: reports)

    requests = [
        {"points": trip, **options} for trip in pairwise(world.point() for _ in range(9)) for options in OPTIONS
    ]
    cases = [
        {"request": request, "answers": [answer(router, request) for router in routers(folder)]} for request in requests
    ]
    (folder / "cases.json").write_text(json.dumps(cases))
    shutil.make_archive(Path(__file__).with_name(f"version-{FORMAT_VERSION}"), "xztar", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        store_sample(Path(temporary))

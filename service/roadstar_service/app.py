"""Putting the service together."""

import asyncio
import hashlib
from functools import cache
from pathlib import Path

import platformdirs
from starlette.types import ASGIApp, Receive, Scope, Send

from roadstar.engine import Engine
from roadstar_service.dispatcher import Dispatcher
from roadstar_service.exchange import Endpoint
from roadstar_service.gateway import Gateway
from roadstar_service.native.api import Api
from roadstar_service.native.roads import add_roads
from roadstar_service.native.routing import add_routing
from roadstar_service.native.status import add_status
from roadstar_service.native.traffic import add_traffic
from roadstar_service.operations.access import Access
from roadstar_service.operations.chores import Chores
from roadstar_service.operations.live import LiveEngine
from roadstar_service.operations.logs import AccessLog
from roadstar_service.operations.memory import release_free_memory
from roadstar_service.operations.metrics import Metrics
from roadstar_service.osrm.endpoints import OsrmDialect
from roadstar_service.settings import Settings
from roadstar_service.traffic.feed import Feed, forget_feed
from roadstar_service.traffic.store import TrafficStore


def create_app(directory: Path, engine: Engine, settings: Settings) -> ASGIApp:
    """`engine` has the graph in `directory` open."""
    metrics, store = Metrics(), _open_traffic_store(directory, settings)
    if store and not settings.traffic_feed:
        forget_feed(store, engine.graph)
    live = LiveEngine(directory, engine, store, metrics)
    dispatcher = Dispatcher(live, settings)
    api, osrm = Api(), OsrmDialect(dispatcher)
    add_routing(api, dispatcher)
    add_roads(api, dispatcher)
    add_traffic(api, live, store)
    add_status(api, dispatcher, metrics)

    chores, access_log = Chores(), AccessLog(settings.log_coordinates) if settings.access_log else None
    chores.every(1, live.follow_graph)
    chores.every(1, release_free_memory)
    if access_log:
        chores.every(0.25, access_log.flush, at_exit=True)
    if store:
        chores.every(0.25, live.expire_traffic, at_once=True)
    if store and settings.traffic_feed:
        feed = Feed(settings.traffic_feed, settings.max_traffic_bytes, store, live)
        chores.every(settings.traffic_interval_s, feed.poll, at_once=True)

    def find_endpoint(method: str, path: str) -> Endpoint | None:
        return api.endpoints.get((method, path)) or osrm.find_endpoint(path)

    site = _site_on_demand(api, dispatcher)
    return Gateway(find_endpoint, site, settings, Access(settings), metrics, access_log, chores)


def _open_traffic_store(directory: Path, settings: Settings) -> TrafficStore | None:
    """By default the state goes with the graph's path, and so carries over to a new map built there."""
    if not (settings.admin_token or settings.traffic_feed):
        return None
    key = hashlib.sha256(bytes(directory.absolute())).hexdigest()[:16]
    return TrafficStore((settings.state_dir or platformdirs.user_state_path("roadstar") / key) / "traffic")


def _site_on_demand(api: Api, dispatcher: Dispatcher) -> ASGIApp:
    """Importing FastAPI would be a quarter of the time to start, and most workers never show a page."""

    @cache
    def site() -> ASGIApp:
        from roadstar_service.site import Site

        return Site(api, dispatcher)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        await (await asyncio.to_thread(site))(scope, receive, send)

    return serve

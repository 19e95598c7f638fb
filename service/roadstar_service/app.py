"""Putting the service together. A request passes from the outside in:

compression, if it is on -> the fast lane -> CORS -> metrics and log -> FastAPI -> an endpoint -> the dispatcher

For routes, tables, traces and nearest roads, and for all of OSRM's services, the fast lane goes straight to the
endpoint. The plainest requests never get this far: the HTTP protocol hands them to the quick lane.
"""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

import platformdirs
from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware import Middleware
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Scope

from roadstar.core.errors import RoadstarError
from roadstar.engine import Engine
from roadstar_service.dispatch.dependencies import require_api_key
from roadstar_service.dispatch.dispatcher import Dispatcher
from roadstar_service.dispatch.intake import Intake
from roadstar_service.dispatch.pool import Pool
from roadstar_service.dispatch.service import Service
from roadstar_service.fast_lane import FastLane
from roadstar_service.http.access import Access
from roadstar_service.http.connections import Connections
from roadstar_service.http.cors import Cors
from roadstar_service.http.holdings import Holdings
from roadstar_service.http.protocol import CONNECTIONS_KEY
from roadstar_service.http.quick_protocol import QUICK_LANE_KEY
from roadstar_service.http.rewrites import Rewrites
from roadstar_service.native import documentation, openapi
from roadstar_service.native.endpoints import BEHIND_API_KEY, METHODS, WITHOUT_API_KEY
from roadstar_service.operations.live import LiveEngine
from roadstar_service.operations.logs import AccessLog
from roadstar_service.operations.memory import release_free_memory
from roadstar_service.operations.metrics import Metrics
from roadstar_service.operations.periodic_tasks import PeriodicTask, running
from roadstar_service.operations.recording import Recorder, RecordingMiddleware
from roadstar_service.osrm import endpoints as osrm
from roadstar_service.osrm.wire import endpoint_name
from roadstar_service.page.serving import add_page
from roadstar_service.quick_lane import QuickLane
from roadstar_service.refusals import UrlLimit, refuse, refuse_parameters, refuse_path
from roadstar_service.settings import Settings
from roadstar_service.traffic.feed import Feed, forget_feed
from roadstar_service.traffic.store import TrafficStore

_TRAFFIC_QUEUE_DEPTH = 32
_CHECK_EVERY_S = 1
_CATCH_UP_EVERY_S = 0.25  # with what users can see: metrics, the log, and reports that have expired
_GZIP_LEVEL = 1  # Higher ones take several times as long, and gain little on numbers.


def create_app(directory: Path, engine: Engine, settings: Settings) -> ASGIApp:
    """`engine` has the graph in `directory` open."""
    service = _assemble_service(directory, engine, settings)
    access_log = AccessLog(with_coordinates=settings.log_coordinates) if settings.access_log else None
    recorder = Recorder(service.metrics, access_log)
    lifespan_state: dict[str, object] = {}
    api = _create_api(service, _periodic_tasks(service, access_log), lifespan_state)
    # These two go round FastAPI, not into it, or its reply to an unexpected error would bypass them.
    framework = Cors(RecordingMiddleware(api, recorder, _endpoint_name), settings)
    if not (settings.compress or settings.log_coordinates):  # Both need a request as ASGI has it.
        lifespan_state[QUICK_LANE_KEY] = QuickLane(service, framework, recorder).answer
    lane = FastLane(framework, service, recorder)
    return GZipMiddleware(lane, compresslevel=_GZIP_LEVEL) if settings.compress else lane


def _assemble_service(directory: Path, engine: Engine, settings: Settings) -> Service:
    store = _open_traffic_store(directory, settings)
    if store and not settings.traffic_feed:
        forget_feed(store, engine.graph)
    if settings.traffic_profile:
        engine.profile_names(settings.traffic_profile)  # A wrong one stops the start.
    metrics = Metrics()
    holdings = Holdings(settings.max_held_bytes)
    pool = Pool(settings.pool_threads, settings.queue_depth, metrics.queue_depth.labels("queries"))
    traffic_pool = Pool(1, _TRAFFIC_QUEUE_DEPTH, metrics.queue_depth.labels("traffic"))
    live = LiveEngine(directory, engine, store, metrics)
    return Service(
        settings=settings,
        access=Access(settings),
        metrics=metrics,
        live=live,
        dispatcher=Dispatcher(live, settings, pool, holdings),
        query_intake=Intake(settings.max_body_bytes, holdings, pool),
        trace_intake=Intake(settings.max_trace_bytes, holdings, pool),
        traffic_store=store,
        traffic_intake=Intake(settings.max_traffic_bytes, Holdings(settings.max_held_bytes), traffic_pool),
    )


def _open_traffic_store(directory: Path, settings: Settings) -> TrafficStore | None:
    """By default the state goes with the graph's path, and so carries over to a new map built there."""
    if not (settings.admin_token or settings.traffic_feed):
        return None
    key = hashlib.sha256(bytes(directory.absolute())).hexdigest()[:16]
    return TrafficStore((settings.state_dir or platformdirs.user_state_path("roadstar") / key) / "traffic")


def _periodic_tasks(service: Service, access_log: AccessLog | None) -> list[PeriodicTask]:
    settings, live, store = service.settings, service.live, service.traffic_store

    def tidy_memory() -> None:
        release_free_memory(is_idle=not service.query_intake.pool.admitted)

    tasks = [PeriodicTask(run, every_s=_CHECK_EVERY_S) for run in (live.follow_graph, live.check_files, tidy_memory)]
    tasks.append(PeriodicTask(service.metrics.count_requests, every_s=_CATCH_UP_EVERY_S, at_exit=True))
    if access_log:
        tasks.append(PeriodicTask(access_log.flush, every_s=_CATCH_UP_EVERY_S, at_exit=True))
    if store:
        tasks.append(PeriodicTask(live.expire_traffic, every_s=_CATCH_UP_EVERY_S, at_start=True))
    if settings.admin_token:
        tasks.append(PeriodicTask(live.prepare_for_traffic, every_s=_CHECK_EVERY_S, at_start=True))
    if store and settings.traffic_feed:
        feed = Feed(settings, store, live.engine, service.metrics.feed_failures.inc)
        tasks.append(PeriodicTask(feed.poll, every_s=settings.traffic_interval_s, at_start=True))
    return tasks


def _create_api(service: Service, tasks: list[PeriodicTask], state: dict[str, object]) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, object]]:
        connections = Connections(service.settings, service.query_intake.holdings, service.metrics.count_error)
        timeouts = asyncio.create_task(connections.enforce_timeouts())
        with running(tasks):
            yield {CONNECTIONS_KEY: connections, **state}
        timeouts.cancel()

    api = FastAPI(
        title="Roadstar",
        summary="Exact road routing. A point is [lon, lat]. OSRM's services, but for tiles, are served too.",
        version=version("roadstar"),
        servers=[{"url": "."}],  # Relative, so that it works behind a path prefix.
        openapi_url=None,  # `documentation.router` serves it, with examples for the graph.
        responses=openapi.PROBLEM_RESPONSES,
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        middleware=[Middleware(UrlLimit), Middleware(Rewrites, paths={*METHODS, *documentation.PATHS})],
        exception_handlers={
            RoadstarError: refuse,
            RequestValidationError: refuse_parameters,
            HTTPException: refuse_path,
            Exception: refuse,
        },
        lifespan=lifespan,
    )
    api.state.service = service
    api_key = [Depends(require_api_key)] if service.access.needs_api_key else []
    for router in (*BEHIND_API_KEY, osrm.router):
        api.include_router(router, dependencies=api_key)
    for router in (*WITHOUT_API_KEY, documentation.router):
        api.include_router(router)
    documentation.add_swagger_files(api)
    add_page(api, service.settings)
    return api


def _endpoint_name(scope: Scope) -> str:
    method = "GET" if scope["method"] == "HEAD" else scope["method"]
    path: str = scope["path"]
    return path if method in METHODS.get(path, ()) else endpoint_name(path) or "other"

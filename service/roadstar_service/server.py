"""Running the service under uvicorn, in one process or several."""

import faulthandler
import gc
import logging
import os
import resource
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from roadstar.core.heap import use_one_heap
from roadstar.engine import Engine
from roadstar.samples.trips import example_trip
from roadstar_service.app import create_app
from roadstar_service.errors import StartupError
from roadstar_service.http.quick_protocol import QuickProtocol
from roadstar_service.operations.logs import log_as_json
from roadstar_service.operations.memory import keep_collections_short
from roadstar_service.operations.metrics import SHARED_FOLDER_VARIABLE
from roadstar_service.operations.warming import warm_up_on_all_cores
from roadstar_service.settings import Settings
from roadstar_service.supervisor import Supervisor, stop_with_supervisor

log = logging.getLogger("roadstar")
# Whenever the event loop wants the GIL back from a pool thread, it waits this long. Python's default is 5 ms.
_GIL_TURN_S = 0.0002
_RESTART_WITHIN_S = 300  # for each new worker, after SIGHUP
_MAX_OPEN_FILES = 1 << 20


def serve(directory: Path, settings: Settings) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # uvicorn drains first, and then raises the signal again.
    _allow_more_open_files()
    listener = _bind(settings.host, settings.port)
    # Also with several workers, this process goes first: it meets any error just once, and compiles for them all.
    engine = _warm_engine(directory, settings)
    app = create_app(directory, engine, settings)
    start, end = (f"{lon},{lat}" for lon, lat in example_trip(engine))
    del engine  # A rebuilt graph must be able to free this one.

    config = uvicorn.Config(
        partial(_start_worker, app if settings.workers == 1 else None, directory, settings),
        factory=True,
        workers=settings.workers,
        http=QuickProtocol,
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_worker_healthcheck=_RESTART_WITHIN_S,
        timeout_lame_duck=settings.drain_delay_s,
        timeout_graceful_shutdown=settings.drain_timeout_s,
    )
    del app
    listener.listen(config.backlog)
    address = _address(listener)
    print(f"Roadstar is serving on {address}, with its API described at {address}/docs. Try:")
    print(f"  curl '{address}/v1/route?from={start}&to={end}&geometry=polyline'", flush=True)
    log_as_json()
    if settings.workers == 1:
        uvicorn.Server(config).run([listener])
        return
    gc.collect()
    with tempfile.TemporaryDirectory(prefix="roadstar-metrics-") as shared_folder:
        os.environ[SHARED_FOLDER_VARIABLE] = shared_folder
        Supervisor(config, [listener]).run()


def _warm_engine(directory: Path, settings: Settings) -> Engine:
    use_one_heap()
    engine = Engine.open(directory, settings.cached_metrics)
    warm_up_on_all_cores(engine, directory, finishes_later=settings.workers == 1)
    return engine


def _start_worker(app: ASGIApp | None, directory: Path, settings: Settings) -> ASGIApp:
    if app is None:
        log_as_json()
        stop_with_supervisor()
        try:
            app = create_app(directory, _warm_engine(directory, settings), settings)
        except Exception:
            log.exception("This worker cannot start")
            sys.exit(1)
    faulthandler.enable()  # A crash then says where it happened.
    sys.setswitchinterval(_GIL_TURN_S)
    keep_collections_short()
    return app


def _allow_more_open_files() -> None:
    """The usual 1,024 would not be enough for the connections."""
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MAX_OPEN_FILES if ceiling == resource.RLIM_INFINITY else ceiling
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), ceiling))


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        message = f"Cannot listen on {host} port {port}: {error.strerror}. Choose another --host or --port."
        raise StartupError(message) from error
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

"""The endpoints that describe the service."""

from roadstar.examples import example_trip
from roadstar_service.dispatcher import Dispatcher
from roadstar_service.exchange import Reply, Request
from roadstar_service.native import schema
from roadstar_service.native.api import Api
from roadstar_service.native.documents import info_document
from roadstar_service.operations.metrics import CONTENT_TYPE, Metrics
from roadstar_service.replies import json_reply


def add_status(api: Api, dispatcher: Dispatcher, metrics: Metrics) -> None:
    @api.endpoint("GET", "/v1/info", gives=schema.InfoReply)
    async def info(_: Request) -> Reply:
        """The graph that is being served."""
        engine = await dispatcher.engine()
        return json_reply(info_document(engine.graph.manifest) | {"example": example_trip(engine)})

    @api.endpoint("GET", "/healthz", gives=schema.Status, audience="anyone")
    async def liveness(_: Request) -> Reply:
        """Whether the process is alive."""
        return json_reply({"status": "ok"})

    @api.endpoint("GET", "/readyz", gives=schema.Status, audience="anyone")
    async def readiness(_: Request) -> Reply:
        """Whether queries can be answered.

        The service accepts no connection until its graph is open and its kernels are warm.
        """
        await dispatcher.engine()
        return json_reply({"status": "ready"})

    @api.endpoint("GET", "/metrics", gives=None, audience="anyone", responses={"200": {"content": {"text/plain": {}}}})
    async def prometheus_metrics(_: Request) -> Reply:
        """Counts and timings of all workers, for Prometheus."""
        return Reply(200, [metrics.exposition()], ((b"content-type", CONTENT_TYPE),))

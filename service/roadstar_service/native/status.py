"""The endpoints that describe the service. Its probes are open to anyone."""

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from roadstar.samples.trips import example_trip
from roadstar_service.dispatch.dependencies import ThisService
from roadstar_service.http.replies import Reply, json_reply
from roadstar_service.native.documents import info_document
from roadstar_service.native.schema import InfoReply, Status
from roadstar_service.operations.metrics import CONTENT_TYPE

router = APIRouter()
probes = APIRouter()


@router.get("/v1/info", response_model=InfoReply)
async def info(service: ThisService) -> Reply:
    """The graph that is being served."""
    view = await service.dispatcher.view()
    served = {"traffic_version": view.traffic_version, "example": example_trip(view.engine)}
    return json_reply(info_document(view.engine.graph.manifest) | served)


@probes.get("/healthz", response_model=Status)
async def liveness() -> Reply:
    """Whether the process is alive."""
    return json_reply({"status": "ok"})


@probes.get("/readyz", response_model=Status)
async def readiness(service: ThisService) -> Reply:
    """Whether queries can be answered.

    The service accepts no connection until its graph is open and it can answer a plain route at once.
    """
    await service.dispatcher.engine()
    return json_reply({"status": "ready"})


@probes.get("/metrics", response_class=PlainTextResponse)
async def prometheus_metrics(service: ThisService) -> Reply:
    """Counts and timings of all workers, for Prometheus."""
    return Reply([service.metrics.exposition(service.live.ages())], headers=((b"content-type", CONTENT_TYPE),))

"""The endpoints that set and show traffic."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from roadstar.api.parsing import Options
from roadstar.api.traffic import TrafficUpdate
from roadstar_service.dispatch.dependencies import ThisService, require_admin_token
from roadstar_service.http.connections import client_gone
from roadstar_service.http.replies import Reply
from roadstar_service.native.openapi import request_body
from roadstar_service.native.schema import TrafficReply
from roadstar_service.native.traffic_handler import TrafficHandler

router = APIRouter(dependencies=[Depends(require_admin_token)])
_JSON_OR_CSV = request_body(TrafficUpdate, csv_columns="from_node,to_node,speed; or any columns, under a header")


class _Profiles(Options):
    profile: list[str] | None = None
    """One or more, or `*` for all."""


async def _handler(parameters: Annotated[_Profiles, Query()], service: ThisService) -> TrafficHandler:
    assert service.traffic_store, "Nobody is admitted while traffic is off."
    await service.dispatcher.engine()  # It refuses while the graph is damaged.
    client_gone.set(None)  # An update that has arrived is applied, even if its sender does not wait.
    return TrafficHandler(service.live, service.traffic_store, parameters.profile, service.settings.max_traffic_speeds)


async def _document(request: Request, service: ThisService) -> bytes:
    """The handler validates it, off the event loop, and keeps a note of any refusal."""
    return await service.traffic_intake.read_body(request)


Handler = Annotated[TrafficHandler, Depends(_handler)]
UpdateDocument = Annotated[bytes, Depends(_document)]


@router.put("/v1/traffic", response_model=TrafficReply, openapi_extra=_JSON_OR_CSV)
async def replace_traffic(handler: Handler, document: UpdateDocument, service: ThisService) -> Reply:
    """Replace the speeds and closures of some profiles."""
    return await service.traffic_intake.pool.run(lambda: handler.post(document, keeps_earlier=False))


@router.patch("/v1/traffic", response_model=TrafficReply, openapi_extra=_JSON_OR_CSV)
async def amend_traffic(handler: Handler, document: UpdateDocument, service: ThisService) -> Reply:
    """Add to the speeds and closures of some profiles."""
    return await service.traffic_intake.pool.run(lambda: handler.post(document, keeps_earlier=True))


@router.delete("/v1/traffic", response_model=TrafficReply)
async def clear_traffic(handler: Handler, service: ThisService) -> Reply:
    """Remove what was posted for some profiles, or by default for all."""
    return await service.traffic_intake.pool.run(handler.clear)


@router.get("/v1/traffic", response_model=TrafficReply)
async def traffic(handler: Handler, service: ThisService) -> Reply:
    """The traffic in force, and the latest errors."""
    return await service.traffic_intake.pool.run(handler.describe)

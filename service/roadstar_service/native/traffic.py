"""The endpoints that set and show traffic."""

from typing import Any

from roadstar.changes.reports import TrafficUpdate
from roadstar.changes.traffic import merged
from roadstar.queries.parsing import parse
from roadstar_service.exchange import Reply, Request
from roadstar_service.native.api import Api, query_string
from roadstar_service.native.parameters import ProfileParameter
from roadstar_service.native.schema import TrafficReply
from roadstar_service.operations.live import LiveEngine
from roadstar_service.operations.pool import Pool
from roadstar_service.traffic.desk import Desk
from roadstar_service.traffic.store import TrafficStore

_CSV_BODY = {"content": {"text/csv": {"schema": {"type": "string", "description": "from_node,to_node,speed"}}}}


def add_traffic(api: Api, live: LiveEngine, store: TrafficStore | None) -> None:
    pool = Pool(threads=1, queue_depth=32)  # Of its own, so that a flood of queries cannot keep a road open.
    declared: dict[str, Any] = {"parameters": ProfileParameter, "gives": TrafficReply, "audience": "admin"}

    def desk(request: Request) -> Desk:
        assert store, "The gateway admits nobody while traffic is off."
        return Desk(live, store, parse(ProfileParameter, query_string(request)).profile)

    @api.endpoint("PUT", "/v1/traffic", body=TrafficUpdate, requestBody=_CSV_BODY, **declared)
    async def replace_traffic(request: Request) -> Reply:
        """Replace a profile's speeds and closures."""
        return await pool.run(lambda: desk(request).post(request.body, lambda _, new: merged(new)))

    @api.endpoint("PATCH", "/v1/traffic", body=TrafficUpdate, requestBody=_CSV_BODY, **declared)
    async def amend_traffic(request: Request) -> Reply:
        """Add to a profile's speeds and closures."""
        return await pool.run(lambda: desk(request).post(request.body, merged))

    @api.endpoint("DELETE", "/v1/traffic", **declared)
    async def clear_traffic(request: Request) -> Reply:
        """Remove what was posted for one profile, or by default for all."""
        return await pool.run(desk(request).clear)

    @api.endpoint("GET", "/v1/traffic", **declared)
    async def traffic(request: Request) -> Reply:
        """The traffic in force, and the latest errors."""
        return await pool.run(desk(request).describe)

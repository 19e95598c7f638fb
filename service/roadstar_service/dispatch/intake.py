"""Taking in a body, within the limits of its kind of request."""

from dataclasses import dataclass
from functools import partial

from starlette.requests import Request

from roadstar_service.dispatch.pool import Pool
from roadstar_service.http.bodies import inflated, is_compressed, keep_start, receive_body
from roadstar_service.http.holdings import Holdings


@dataclass(frozen=True)
class Intake:
    max_bytes: int
    holdings: Holdings
    pool: Pool

    async def read_body(self, request: Request) -> bytes:
        """The limit holds for it as it was sent, and again once it is inflated."""
        needs_inflating = is_compressed(request)
        body = await receive_body(request, self.max_bytes, self.holdings)
        if needs_inflating:
            body = await self.pool.run(partial(inflated, body, self.max_bytes))
            self.holdings.hold_for_request(len(body))
        keep_start(request, body)
        return body

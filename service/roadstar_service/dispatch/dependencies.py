"""The FastAPI dependencies that endpoints share. They are all `async`, or each would be sent to a thread."""

from dataclasses import dataclass
from typing import Annotated, Generic

from fastapi import Depends, Request, Security
from fastapi.security import APIKeyHeader, HTTPAuthorizationCredentials, HTTPBearer

from roadstar.api.parsing import Model, parse
from roadstar.api.traces import MatchQuery
from roadstar_service.dispatch.service import Service
from roadstar_service.http.long_json import decoded_if_long
from roadstar_service.http.requests import API_KEY_HEADER

_key_in_header = APIKeyHeader(name=API_KEY_HEADER, scheme_name="apiKey", auto_error=False)
key_as_bearer = HTTPBearer(scheme_name="apiKeyAsBearer", auto_error=False)
_admin_token = HTTPBearer(scheme_name="adminToken", auto_error=False)


async def _service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ThisService = Annotated[Service, Depends(_service_of)]


async def require_api_key(
    service: ThisService,
    key: Annotated[str | None, Security(_key_in_header)],
    bearer: Annotated[HTTPAuthorizationCredentials | None, Security(key_as_bearer)],
) -> None:
    service.access.admit_user(key or (bearer.credentials if bearer else ""))


async def require_admin_token(
    service: ThisService, bearer: Annotated[HTTPAuthorizationCredentials | None, Security(_admin_token)]
) -> None:
    service.access.admit_admin(bearer.credentials if bearer else "")


@dataclass(frozen=True)
class JsonBody(Generic[Model]):
    """A body, as a validated model.

    FastAPI would read it before checking the key, validate one of any size on the event loop, and refuse
    the content type that `curl -d` sends.
    """

    model: type[Model]

    async def __call__(self, request: Request, service: ThisService) -> Model:
        intake = service.trace_intake if self.model is MatchQuery else service.query_intake
        body = await intake.read_body(request)
        return await service.dispatcher.read(
            len(body), lambda: parse(self.model, decoded_if_long(body, intake.max_bytes))
        )

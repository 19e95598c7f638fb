"""The FastAPI application: the OpenAPI document, its page, and the answer to any unknown path."""

from importlib.metadata import version
from inspect import Parameter, Signature, cleandoc
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from starlette.exceptions import HTTPException

from roadstar.examples import example_trip
from roadstar_service.dispatcher import Dispatcher
from roadstar_service.native import problems
from roadstar_service.native.api import Api, Operation
from roadstar_service.native.examples import with_examples
from roadstar_service.native.schema import Problem
from roadstar_service.page.serving import add_page

_PROBLEM_CONTENT = {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
_FAILURES: dict[int | str, dict[str, Any]] = {
    status: {
        "description": ", ".join(code for code, its in problems.STATUSES.items() if its == status),
        "content": _PROBLEM_CONTENT,
    }
    for status in problems.STATUSES.values()
}
_SECURITY_SCHEMES = {
    "adminToken": {"type": "http", "scheme": "bearer"},
    "apiKey": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
}
# Addresses are relative, so that all of this works behind a path prefix.
_RELATIVE: dict[str, Any] = {"servers": [{"url": "."}], "docs_url": None, "redoc_url": None}


def _swagger_page(_: Request) -> Response:
    return get_swagger_ui_html(openapi_url="openapi.json", title="Roadstar API")


class Site(FastAPI):
    def __init__(self, api: Api, dispatcher: Dispatcher) -> None:
        summary = "Exact road routing. A point is [lon, lat]. OSRM's route, table and nearest are served too."
        super().__init__(title="Roadstar", summary=summary, version=version("roadstar"), **_RELATIVE)
        self._api, self._dispatcher = api, dispatcher
        self.add_route("/docs", _swagger_page, include_in_schema=False)
        add_page(self, dispatcher.settings)
        self.exception_handler(HTTPException)(self._no_such_endpoint)
        for operation in api.operations:
            self._document(operation)

    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        document["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        document["components"]["securitySchemes"] = _SECURITY_SCHEMES
        return with_examples(document, example_trip(self._dispatcher.live.engine()))

    def _document(self, operation: Operation) -> None:
        def stand_in(**_: object) -> None:
            """FastAPI reads this function's signature. The gateway answers before it could be called."""

        models = {"body": operation.body, "query": operation.parameters and Annotated[operation.parameters, Query()]}
        parameters = [
            Parameter(name, Parameter.KEYWORD_ONLY, annotation=model) for name, model in models.items() if model
        ]
        vars(stand_in)["__signature__"] = Signature(parameters)
        path, answer, _, audience = operation.endpoint
        summary, _, description = cleandoc(answer.__doc__ or "").partition("\n")
        security: dict[str, object] = {
            "admin": [{"adminToken": []}],
            "users": [{"apiKey": []}] if self._dispatcher.settings.api_keys else [],
            "anyone": [],
        }
        self.add_api_route(
            path,
            stand_in,
            methods=[operation.method],
            operation_id=answer.__name__,
            summary=summary.rstrip("."),
            description=description.strip() or summary,
            response_model=operation.gives,
            responses=_FAILURES,
            openapi_extra={"security": security[audience], **operation.openapi},
        )

    async def _no_such_endpoint(self, request: Request, error: HTTPException) -> Response:
        path = request.scope["path"]
        methods = ", ".join(method for method, its_path in self._api.endpoints if its_path == path)
        code = "method_not_allowed" if error.status_code == 405 else "not_found"
        detail = f"There is no {request.method} {path[:100]}. See /docs."
        status, (body,), _ = problems.problem(error.status_code, code, detail)
        return Response(body, status, {"Allow": methods} if methods else error.headers, problems.MEDIA_TYPE)

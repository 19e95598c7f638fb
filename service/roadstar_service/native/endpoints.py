"""All endpoints of the native API, by who may call them."""

from fastapi import APIRouter
from fastapi.routing import APIRoute

from roadstar_service.native import queries, roads, status, traffic

BEHIND_API_KEY = (queries.router, roads.router, status.router)
WITHOUT_API_KEY = (traffic.router, status.probes)  # Traffic has a token of its own.


def _methods_by_path(*routers: APIRouter) -> dict[str, list[str]]:
    methods: dict[str, list[str]] = {}
    for router in routers:
        for route in router.routes:
            assert isinstance(route, APIRoute)
            methods.setdefault(route.path, []).extend(route.methods or ())
    return methods


METHODS = _methods_by_path(*BEHIND_API_KEY, *WITHOUT_API_KEY)

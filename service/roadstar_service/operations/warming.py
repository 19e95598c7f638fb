"""Getting a worker ready, so that no request waits for a kernel to compile or load."""

from roadstar.engine import Engine
from roadstar.samples.warming import warm
from roadstar_service.rendering.geometry import geometry_document
from roadstar_service.rendering.json_text import to_json


def warm_up(engine: Engine) -> None:
    for route in warm(engine):
        to_json([geometry_document(route), route.legs])  # The service has kernels of its own, for writing these.

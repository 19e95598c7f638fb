"""The parts of one running worker."""

from dataclasses import dataclass

from roadstar_service.dispatch.dispatcher import Dispatcher
from roadstar_service.dispatch.intake import Intake
from roadstar_service.http.access import Access
from roadstar_service.operations.live import LiveEngine
from roadstar_service.operations.metrics import Metrics
from roadstar_service.settings import Settings
from roadstar_service.traffic.store import TrafficStore


@dataclass(frozen=True)
class Service:
    settings: Settings
    access: Access
    metrics: Metrics
    live: LiveEngine
    dispatcher: Dispatcher
    query_intake: Intake
    trace_intake: Intake
    traffic_store: TrafficStore | None  # None while traffic is off
    traffic_intake: Intake  # With a pool and room of its own, so that a flood of queries cannot keep a road open.

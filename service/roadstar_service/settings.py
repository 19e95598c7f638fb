"""Everything that can be configured. Each field is also a ROADSTAR_* variable."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, NonNegativeInt, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from roadstar.core.errors import InvalidRequestError, explain
from roadstar.engine import CACHED_METRICS

PREFIX = "ROADSTAR_"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    graph: str | None = None
    profile: str | None = None
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    workers: PositiveInt = 1
    keep_alive_s: PositiveInt = 75
    client_timeout_s: PositiveInt = 20
    drain_delay_s: NonNegativeInt = 0
    drain_timeout_s: PositiveInt = 25

    admin_token: str = ""
    api_keys: str = ""
    cors_origins: str = "*"
    compress: bool = False
    access_log: bool = True
    log_coordinates: bool = False
    tile_url: str = ""
    tile_attribution: str = ""

    state_dir: Path | None = None
    traffic_feed: str | None = None
    traffic_profile: str | None = None
    traffic_interval_s: Annotated[float, Field(ge=0.1, le=86_400)] = 5

    max_body_bytes: PositiveInt = 5_000_000
    max_traffic_bytes: PositiveInt = 200_000_000
    max_traffic_speeds: PositiveInt = 3_000_000
    max_polygon_vertices: PositiveInt = 50_000
    cached_metrics: PositiveInt = CACHED_METRICS
    max_points: PositiveInt = 5_000
    max_trip_points: PositiveInt = 2_000
    max_trace_points: PositiveInt = 100_000
    max_line_points: PositiveInt = 5_000_000
    max_table_points: PositiveInt = 100_000
    max_table_cells: PositiveInt = 10_000_000
    max_settled: PositiveInt = 10_000_000
    pool_threads: PositiveInt = 2
    queue_depth: NonNegativeInt = 64
    max_connections: PositiveInt = 4096
    max_held_bytes: PositiveInt = 250_000_000

    @property
    def max_trace_bytes(self) -> int:
        """Room for the most points, each with all its digits and an ISO time."""
        return 2 * self.max_body_bytes


def listed(text: str) -> list[str]:
    """The items of a setting that has commas."""
    return [item.strip() for item in text.split(",") if item.strip()]


def load_settings(**flags: Any) -> Settings:
    """Flags that were given win over the environment."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        origin = f"--{name.replace('_', '-')}" if flags.get(name) is not None else PREFIX + name.upper()
        raise InvalidRequestError(origin + explain(error).removeprefix(name)) from None

"""The bulk calls of `Router`. Each imports its own code, and with that pandas, when it is first called."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Never

from roadstar.api.arguments import defaults_of, fields_of
from roadstar.api.bulk_queries import ClosestQuery, IsochronesQuery, PairsQuery
from roadstar.api.options import (
    Approaches,
    AvoidOptions,
    Bearings,
    DiscourageOptions,
    ManyPoints,
    MomentLike,
    Radiuses,
    VehicleOptions,
    WeightsLike,
)
from roadstar.api.queries import DEFAULT_RADIUS_M, IsochroneDirection, Snapping
from roadstar.bulk.call import Call
from roadstar.engine import Engine
from roadstar.graph.metric import MetricName

if TYPE_CHECKING:
    from geopandas import GeoDataFrame
    from pandas import DataFrame


class BulkRouter:
    """They use every core. With `strict=False`, a point with no road gives empty results, and the call one warning."""

    _engine: Engine

    def routes(
        self,
        origins: ManyPoints,
        destinations: ManyPoints,
        *,
        geometry: bool = True,
        walk_kmh: float | None = None,
        profile: str | None = None,
        metric: MetricName = "time",
        depart_at: MomentLike | None = None,
        arrive_by: MomentLike | None = None,
        avoid: AvoidOptions | None = None,
        discourage: DiscourageOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        strict: bool = True,
        progress: bool = False,
        **unknown: Never,
    ) -> "GeoDataFrame":
        """The `duration_s`, `distance_m` and line from each origin to the destination in the same place.

        A single point on either side goes with all of the other. A pair with no route has NaN and None.
        """
        from roadstar.bulk.routes import routes_frame

        call = Call(self._engine, PairsQuery, fields_of(defaults_of(BulkRouter.routes), locals()))
        frame = routes_frame(call)
        call.losses.warn()
        return frame

    def flows(
        self,
        origins: ManyPoints,
        destinations: ManyPoints,
        weights: WeightsLike | None = None,
        *,
        profile: str | None = None,
        metric: MetricName = "time",
        depart_at: MomentLike | None = None,
        arrive_by: MomentLike | None = None,
        avoid: AvoidOptions | None = None,
        discourage: DiscourageOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        strict: bool = True,
        progress: bool = False,
        **unknown: Never,
    ) -> "GeoDataFrame":
        """The roads that the routes of these pairs use: `u`, `v` and `key` as in `to_networkx`, `flow` and a line.

        A trip adds 1 to the flow, or its weight. `weights` may also name a column of either side.
        """
        from roadstar.bulk.flows import flows_frame

        fields = fields_of(defaults_of(BulkRouter.flows), locals())
        fields.pop("weights", None)
        call = Call(self._engine, PairsQuery, fields)
        frame = flows_frame(call, weights, (origins, destinations))
        call.losses.warn()
        return frame

    def closest(
        self,
        origins: ManyPoints,
        destinations: ManyPoints,
        k: int = 1,
        *,
        walk_kmh: float | None = None,
        profile: str | None = None,
        metric: MetricName = "time",
        depart_at: MomentLike | None = None,
        arrive_by: MomentLike | None = None,
        avoid: AvoidOptions | None = None,
        discourage: DiscourageOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        strict: bool = True,
        progress: bool = False,
        **unknown: Never,
    ) -> "DataFrame":
        """The `k` nearest destinations of each origin, nearest first, in a frame like that of `Table.to_frame`."""
        from roadstar.bulk.closest import closest_frame

        call = Call(self._engine, ClosestQuery, fields_of(defaults_of(BulkRouter.closest), locals()))
        frame = closest_frame(call)
        call.losses.warn()
        return frame

    def isochrones(
        self,
        points: ManyPoints,
        *,
        limits_s: Iterable[float] | None = None,
        limits_m: Iterable[float] | None = None,
        direction: IsochroneDirection = "outbound",
        walk_kmh: float | None = None,
        profile: str | None = None,
        metric: MetricName | None = None,
        depart_at: MomentLike | None = None,
        arrive_by: MomentLike | None = None,
        avoid: AvoidOptions | None = None,
        discourage: DiscourageOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        strict: bool = True,
        progress: bool = False,
        **unknown: Never,
    ) -> "GeoDataFrame":
        """A row for each point and limit: its `limit_s` or `limit_m`, and the area. The index is that of the point."""
        from roadstar.bulk.isochrones import isochrones_frame

        call = Call(self._engine, IsochronesQuery, fields_of(defaults_of(BulkRouter.isochrones), locals()))
        frame = isochrones_frame(call)
        call.losses.warn()
        return frame

"""What a profile's TOML file may say. `builtin/car.toml` explains each key."""

from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, Strict, model_validator

from roadstar.api.avoidance import VehicleSizes
from roadstar.core.arrays import Array
from roadstar.graph.network import SIZE_NAMES, SIZE_SCALE
from roadstar.graph.vehicles import sizes_of
from roadstar_preprocessing.profiles.modes import own_modes, vehicle_category

Speed = Annotated[float, Field(ge=0, le=500)]
PositiveSpeed = Annotated[float, Field(ge=0.1, le=500)]
Seconds = Annotated[float, Field(ge=0, le=86_400)]
Metres = Annotated[float, Field(ge=0, le=1_000_000)]
Factor = Annotated[float, Field(ge=0.1, le=100)]
TagValues = dict[str, list[str]]
TravelMode = Literal["driving", "cycling", "walking"]


def _rising(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    if any(grade >= next_grade for (grade, _), (next_grade, _) in pairwise(points)):
        raise ValueError("list the grades in rising order, from downhill to uphill")
    return points


ByGrade = Annotated[list[Annotated[tuple[float, Factor], Strict(False)]], AfterValidator(_rising)]
MaxGrade = Annotated[float, Field(gt=0)]


def at_grades(points: ByGrade, percent: ArrayLike) -> Array:
    """Straight between the points, and level beyond them."""
    grades, factors = zip(*points or [(0, 1)], strict=True)
    return np.asarray(np.interp(np.asarray(percent), grades, factors))


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class AccessRules(Section):
    keys: list[str] = ["access"]
    allowed: list[str] = ["yes", "permissive", "designated"]
    restricted: list[str] = ["destination", "private"]
    denied: list[str] = ["no"]
    closed: TagValues = {}
    needs_permission: TagValues = {}
    local_only: TagValues = {}
    seasonal: TagValues = {
        "ice_road": ["yes", "crossing"],
        "winter_road": ["yes"],
        "seasonal": ["winter", "autumn", "spring"],
        "surface": ["ice", "snow", "ice_road", "winter_road"],
    }
    restricted_preference: Factor = 2
    restricted_penalty_s: Seconds = 3600
    restricted_penalty_m: Metres = 50_000


class OneWay(Section):
    keys: list[str] = ["oneway"]
    implied: bool = True
    contraflow: TagValues = {}
    alternating_wait_s: Seconds = 0


class SpeedLimits(Section):
    top_kmh: PositiveSpeed = 500
    keys: list[str] = ["maxspeed"]
    share: Annotated[float, Field(ge=0.1, le=2)] = 1
    may_raise: bool = True
    unlimited_kmh: PositiveSpeed = 130


class Pushing(Section):
    kmh: PositiveSpeed = 4
    ways: TagValues = {}
    preference: Factor = 1
    slope_speed: ByGrade = []
    against_oneway: TagValues = {}
    against_oneway_penalty_s: Seconds = 0
    against_oneway_penalty_m: Metres = 0


class Slopes(Section):
    speed: ByGrade = []
    preference: ByGrade = []
    downhill_kmh: dict[str, dict[str, Speed]] = {}
    max_up_percent: MaxGrade | None = None
    max_down_percent: MaxGrade | None = None

    @property
    def are_minded(self) -> bool:
        return bool(self.preference or self.max_up_percent or self.max_down_percent)

    def forbid(self, percent: ArrayLike) -> Array:
        too_steep_up = np.greater(percent, self.max_up_percent or np.inf)
        return np.asarray(too_steep_up | np.less(percent, -(self.max_down_percent or np.inf)))


class Obstacles(Section):
    passable: TagValues = {}
    closed: TagValues = {}
    penalties_s: dict[str, dict[str, Seconds]] = {}
    max_kerb_m: Annotated[float, Field(ge=0)] = 0.06


class Ferries(Section):
    kmh: Speed = 0
    motor_vehicles: bool = False
    boarding_penalty_s: Seconds = 0


class TurnRules(Section):
    restriction_modes: list[str] = []
    junction_s: Seconds = 0
    kerbside_s: Seconds = 0
    across_traffic_s: Seconds = 0
    u_turn_s: Seconds = 0
    signal_s: Seconds = 0
    corner_penalty_s: Seconds = 0


class Profile(Section):
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$")]
    travel_mode: TravelMode = "driving"
    speeds: dict[str, Speed]
    speed_caps: dict[str, dict[str, Speed]] = {}
    preferences: dict[str, dict[str, Factor]] = {}
    waived_preferences: dict[str, TagValues] = {}
    barriers: dict[str, bool] = {}
    access: AccessRules = AccessRules()
    oneway: OneWay = OneWay()
    speed_limits: SpeedLimits = SpeedLimits()
    pushing: Pushing = Pushing()
    slopes: Slopes = Slopes()
    obstacles: Obstacles = Obstacles()
    ferries: Ferries = Ferries()
    turns: TurnRules = TurnRules()
    vehicle: VehicleSizes = VehicleSizes()

    @model_validator(mode="after")
    def _some_road_is_open(self) -> Self:
        if not any(self.speeds.values()):
            raise ValueError("speeds: give at least one kind of highway a speed")
        return self

    @property
    def modes(self) -> list[str]:
        """The access keys that name this traveller, the most specific first."""
        return [key for key in self.access.keys if key != "access"]

    @cached_property
    def own_modes(self) -> frozenset[str]:
        """The words that name this traveller in a value or a condition."""
        return own_modes(self.access.keys, self.travel_mode)

    @cached_property
    def sizes(self) -> dict[str, float]:
        """Those of its own vehicle, as the engine sees them; 0 where it has none."""
        scaled = sizes_of(self.vehicle.model_dump(exclude_none=True))
        return dict(zip(SIZE_NAMES, (scaled / SIZE_SCALE).tolist(), strict=True))

    @cached_property
    def toll_keys(self) -> list[str]:
        """The most specific first."""
        category = vehicle_category(self.own_modes, self.vehicle.weight_t)
        modes = self.turns.restriction_modes or [mode for mode in self.modes if mode in self.own_modes]
        return [*(f"toll:{name}" for name in (category, *modes) if name), "toll"]

    @cached_property
    def own_rules(self) -> dict[str, set[str]]:
        """By key, the values that it closes, slows or weighs."""
        rules: dict[str, set[str]] = {}
        for table in (self.speed_caps, self.preferences, self.access.closed, self.access.local_only):
            for key, listed in table.items():
                rules.setdefault(key, set()).update(listed)
        return rules

    @cached_property
    def tag_keys(self) -> set[str]:
        """The keys that this profile's own rules mention."""
        access = self.access
        keys = {*self.speed_caps, *self.preferences, *self.oneway.contraflow, *self.pushing.ways}
        keys |= {*access.closed, *access.needs_permission, *access.local_only, *access.seasonal}
        keys |= {*self.obstacles.passable, *self.obstacles.closed, *self.obstacles.penalties_s}
        keys.update(*self.waived_preferences.values(), self.slopes.downhill_kmh)
        keys |= {*self.pushing.against_oneway, *(["incline"] if self.slopes.are_minded else [])}
        keys |= {"height"} if self.obstacles.closed else set()  # of a kerb
        return keys | {*access.keys, *self.oneway.keys, *self.speed_limits.keys}

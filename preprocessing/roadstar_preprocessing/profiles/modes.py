"""OpenStreetMap's hierarchy of transport modes, and a traveller's place in it."""

from collections.abc import Collection, Iterable

MAX_LIGHT_WEIGHT_T = 3.5  # Goods vehicles above it are `hgv`.

_CHILDREN = {
    "access": "foot dog ski inline_skates ice_skates horse wheelchair portage vehicle train tram boat ship canoe",
    "vehicle": "bicycle kick_scooter carriage cycle_rickshaw hand_cart trailer motor_vehicle",
    "bicycle": "electric_bicycle mtb cargo_bike",
    "trailer": "caravan",
    "motor_vehicle": """
        motorcycle moped mofa speed_pedelec small_electric_vehicle motorcar motorhome tourist_bus coach goods hgv
        agricultural forestry auto_rickshaw nev golf_cart microcar atv ohv snowmobile
        psv hov carpool car_sharing emergency hazmat disabled military school_bus
    """,
    "hgv": "hgv_articulated bdouble roadtrain lhv",
    "psv": "bus minibus share_taxi taxi trolleybus",
    "emergency": "emergency_vehicle ambulance police fire_truck",
}
_PARENT = {child: parent for parent, children in _CHILDREN.items() for child in children.split()}
_USUAL_MODE = {"driving": "motorcar", "cycling": "bicycle", "walking": "foot"}
_BUSES = {"bus", "minibus", "coach", "tourist_bus", "school_bus", "trolleybus"}
_MAX_N2_WEIGHT_T = 12
_MAX_M2_WEIGHT_T = 5

MODES = frozenset(_PARENT)
VEHICLE_CATEGORIES = ("M1", "M2", "M3", "N1", "N2", "N3")


def own_modes(access_keys: Iterable[str], travel_mode: str) -> frozenset[str]:
    """Every mode that takes in a traveller who heeds these keys."""
    keys = set(access_keys) - {"access"}
    if keys <= {"vehicle", "motor_vehicle"}:
        keys.add(_USUAL_MODE[travel_mode])
    modes = {mode for key in keys for mode in _lineage(key)}
    # A lorry heeds `motorcar` because bans on cars bind it too. That does not make it a car.
    return frozenset(modes - {"motorcar"} if "hgv" in modes else modes)


def vehicle_category(modes: Collection[str], weight_t: float | None) -> str | None:
    """The UNECE class, by which some tolls are set: M carries passengers and N goods."""
    if "hgv" in modes or "goods" in modes:
        if weight_t is None:
            return "N3" if "hgv" in modes else "N1"
        return "N1" if weight_t <= MAX_LIGHT_WEIGHT_T else "N2" if weight_t <= _MAX_N2_WEIGHT_T else "N3"
    if not _BUSES.isdisjoint(modes):
        return "M2" if weight_t and weight_t <= _MAX_M2_WEIGHT_T else "M3"
    return "M1" if "motorcar" in modes else None


def _lineage(mode: str) -> list[str]:
    return [] if mode == "access" else [mode, *_lineage(_PARENT.get(mode, "access"))]

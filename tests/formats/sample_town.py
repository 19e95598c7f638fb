"""The town that is stored in each format: a ladder, with one thing on each rung that a graph must remember.

It lies across the border of Portugal and Spain, to have two time zones. Its roads and its hill are made up.
"""

from tests.support.drawn_map import DrawnMap
from tests.support.terrain import ridge, srtm_bytes

ATTRIBUTION = "A drawn map, made by Roadstar"
_ORIGIN = (-6.85, 40.61)
_PICTURE = r"""
    A-----B-----------C
             D
                E
                |
    a---b---c---d---e---f---g---h---i---j---k---l---F---G---H---I---J---K
    |   |   |   |   |   |   x   y   |   |   z   |   |   2   1   |   |   |
    m---n---o---p---q---r---s---t---u---v---w---L---M---N---O---P---Q---R
    |                   |                                           |
    S---T               U---V                                       Y
                        |   |
                        W---X
"""
_MOTORWAY = {"highway": "motorway", "ref": "M1"}
_LANES = {
    "turn:lanes": "through|through|slight_right",
    "destination:lanes": "Far|Far|Ladder",
    "destination:ref:lanes": "M1|M1|N2",
}
_WAYS = {
    "AB": _MOTORWAY | _LANES,
    "BC": _MOTORWAY,
    "BDE": {"highway": "motorway_link", "oneway": "yes"},
    "Ed": {"turn:lanes:forward": "left|right"},
    "abcdefgh": {"name": "High Street"},
    "hi": {"name": "High Street"},
    "ijklFGHIJK": {"name": "Border Road"},
    "mnopqrstuvwLMNOPQR": {"name": "Low Street"},
    "am": {},
    "bn": {"motor_vehicle:conditional": "no @ (Mo-Fr 07:00-09:00; PH off)"},
    "co": {"motor_vehicle:conditional": "destination @ (sunset-sunrise)"},
    "dp": {
        "maxspeed": "50",
        "maxspeed:conditional": "20 @ (22:00-06:00)",
        "maxweight:conditional": "3 @ (22:00-06:00)",
    },
    "eq": {"maxweight": "3", "maxweight:conditional": "none @ destination"},
    "fr": {"maxaxleload": "4", "hazmat": "no"},
    "gxs": {},
    "hyt": {},
    "iu": {},
    "jv": {"highway": "steps", "incline": "up"},
    "kzw": {"highway": "footway"},
    "lL": {"driving_side": "left", "destination": "Lowside", "destination:ref": "N3"},
    "FM": {"incline": "15%"},
    "G2N": {"surface": "gravel"},
    "H1O": {"highway": "cycleway"},
    "IP": {"seasonal": "wet_season"},
    "JQ": {"oneway": "yes"},
    "KR": {"motor_vehicle:conditional": "no @ (07:00-09:00)"},
    "mS": {"motor_vehicle": "no", "motor_vehicle:conditional": "yes @ (10:00-12:00)"},
    "ST": {},
    "QY": {"oneway": "yes"},
    "rU": {"highway": "footway"},
    "UVXWU": {"highway": "pedestrian", "area": "yes"},
    "Xt": {"highway": "footway"},
}
_NODES = {
    "B": {"highway": "motorway_junction", "ref": "14", "name": "Hilltop"},
    "x": {"barrier": "toll_booth"},
    "y": {"barrier": "gate", "opening_hours": "08:00-18:00"},
    "z": {"highway": "elevator"},
    "1": {"barrier": "cycle_barrier"},
    "2": {"maxweight": "3", "maxweight:conditional": "none @ destination"},
}
_RESTRICTIONS = [({"restriction:conditional": "no_right_turn @ (07:00-09:00)"}, "hi", "i", "iu")]

# Between them they have every key that release 1 lacked.
PROFILES = {
    "van": """
extends = "car"

[access.seasonal]
seasonal = ["wet_season"]

[preferences]
surface = { gravel = 20 }

[waived_preferences]
surface = { highway = ["residential"] }

[vehicle]
weight_t = 2.8
axle_load_t = 1.5
hazmat = true
""",
    "cargo-bike": """
extends = "bike"

[slopes]
speed = [[-10, 1.5], [0, 1], [4, 0.5], [10, 0.25]]
preference = [[-10, 2], [-5, 1], [3, 1], [8, 3]]
downhill_kmh = { highway = { residential = 18 } }
max_up_percent = 12
max_down_percent = 14

[pushing]
slope_speed = [[0, 1], [10, 0.5]]
against_oneway = { highway = ["residential"] }
against_oneway_penalty_s = 20
against_oneway_penalty_m = 60

[obstacles]
closed = { barrier = ["cycle_barrier"] }
passable = { cargo_bike = ["yes"] }
penalties_s = { barrier = { gate = 30 } }
max_kerb_m = 0.04

[turns]
corner_penalty_s = 9
""",
}
_TYPICAL_SPEEDS = """road_class,from_node,to_node,day,hour,kmh,factor
residential,,,Mo-Fr,16-18,,0.5
,{a},{m},Sa,10-14,6,
,{K},{R},Sa,10-14,7,
"""


def draw_town(scratch):
    """With every layer."""
    for name, text in PROFILES.items():
        (scratch / f"{name}.toml").write_text(text.lstrip(), encoding="utf-8")
    (scratch / "N40W007.hgt").write_bytes(srtm_bytes(ridge(1700, 25, 500), _ORIGIN))
    node_ids = _draw(scratch / "bare").node_ids
    (scratch / "speeds.csv").write_text(_TYPICAL_SPEEDS.format(**node_ids), encoding="utf-8")
    return _draw(
        scratch / "town",
        profile=["car", "foot", *(scratch / f"{name}.toml" for name in PROFILES)],
        typical_speeds=scratch / "speeds.csv",
        elevation=scratch / "N40W007.hgt",
    )


def _draw(folder, **options):
    parts = {"nodes": _NODES, "restrictions": _RESTRICTIONS, "origin": _ORIGIN, "scale": 2}
    return DrawnMap(folder, _PICTURE, _WAYS, **parts, attribution=ATTRIBUTION, **options)


def requests_on(town):
    """By what they need of a graph. All times are past, so that no live speed counts for them."""

    def over(rung, **options):
        return {"points": [town.at(rung[0], east=-20), town.at(rung[-1], east=-20)], **options}

    def trip(names, **options):
        return {"points": [town[name] for name in names], **options}

    monday, saturday, holiday_in_portugal = "2026-03-02T", "2026-03-07T", "2026-06-10T"
    return {
        "searches": [
            trip("aR"),
            trip("Ka", metric="distance"),
            trip("aR", heuristic="landmarks"),
            trip("Rb", heuristic="landmarks", metric="distance", profile="foot"),
            trip("mK", heuristic="great_circle"),
        ],
        "signs": [trip("Aa"), trip("Ag"), over("jv", profile="foot"), over("kw", profile="foot"), over("lL")],
        "limits": [
            over("eq"),
            *(over(rung, vehicle={"weight_t": tonnes}) for rung in ("eq", "GN") for tonnes in (2, 5)),
            {"points": [town.at("e", east=-20), town.at("e", north=-100)], "vehicle": {"weight_t": 5}},
            over("fr"),
            over("fr", vehicle={"axle_load_t": 6}),
            over("fr", vehicle={"hazmat": True}),
            over("gs"),
            over("gs", avoid={"classes": ["toll"]}),
        ],
        "walking": [trip("UX", profile="foot"), over("jv", profile="foot", avoid={"classes": ["steps"]})],
        "time zones": [trip("aK", depart_at=f"{monday}12:00"), trip("aK", arrive_by=f"{monday}12:00")],
        "clock rules": [
            *(over(rung, depart_at=f"{monday}{hour}") for rung in ("bn", "iu", "KR") for hour in ("08:30", "09:30")),
            over("bn", depart_at=f"{holiday_in_portugal}08:30"),
            over("co", depart_at=f"{holiday_in_portugal}20:00"),  # So far north, the sun is still up.
            *(over(rung, depart_at=f"{monday}{hour}") for rung in ("co", "dp", "ht") for hour in ("12:00", "23:00")),
            over("dp", depart_at=f"{monday}23:00", vehicle={"weight_t": 5}),
            over("eq", depart_at=f"{monday}23:00", vehicle={"weight_t": 5}),
            {"points": [town.at("c", east=-20), town.at("c", north=-100)], "depart_at": f"{monday}23:00"},
            trip("aT", depart_at=f"{monday}11:00"),
        ],
        "typical speeds": [
            trip("aR", depart_at=f"{monday}16:30"),
            trip("am", depart_at=f"{saturday}13:30"),
            trip("KR", depart_at=f"{saturday}10:30"),
        ],
        "elevation": [trip("gk", profile=name, elevation=True) for name in ("car", "foot", "cargo-bike")],
        "profiles": [
            *(over(rung, profile="van") for rung in ("fr", "GN", "IP")),
            *(over(rung, profile="cargo-bike") for rung in ("FM", "MF", "HO", "ht", "QJ")),
            trip("YQ", profile="cargo-bike"),
        ],
    }


def traffic_on(town):
    """A feed's document and two updates: by way and by segment, with closures, an expiry, and one that has no road."""
    fed = {"profile": ["car", "van"], "speeds": [{"way": town.way_ids["abcdefgh"], "kmh": 8}, *town.speeds(op=70)]}
    on_cars = [
        {"way": town.way_ids["lL"], "kmh": 0, "ttl_s": 1e9},
        {"way": town.way_ids["ijklFGHIJK"], "direction": "backward", "kmh": 12},
        {"way": 999, "kmh": 30},
        *town.speeds(xs=0, cd=40),
    ]
    return fed, [{"profile": "car", "speeds": on_cars}, {"profile": "foot", "speeds": town.speeds(zw=0, hi=2)}]

"""The side of the road that traffic keeps."""

from typing import Literal, NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar_preprocessing.countries.lookup import NO_COUNTRY, Countries, country_names
from roadstar_preprocessing.readers.extract import Extract

Side = Literal["left", "right"]

DRIVING_SIDE_KEY = "driving_side"
_LEFT_HAND_BY_REGION = {
    "Africa": "BW KE LS MU MW MZ NA SC SH SZ TZ UG ZA ZM ZW",
    "Americas": "AG AI BB BM BS DM FK GD GS GY JM KN KY LC MS SR TC TT VC VG VI",
    "Asia": "BD BN BT HK ID IN JP LK MO MV MY NP PK SG TH TL",
    "Europe": "CY GB GG IE IM JE MT",
    "Oceania": "AU CC CK CX FJ KI NF NR NU NZ PG PN SB TK TO TV WS",
}
LEFT_HAND_COUNTRIES = frozenset(" ".join(_LEFT_HAND_BY_REGION.values()).split())


class DrivingSides(NamedTuple):
    main_side: Side  # that of most ways
    way_keeps_other_side: Array
    notes: list[str]


def driving_sides(extract: Extract, countries: Countries, left_hand_traffic: bool | None) -> DrivingSides:
    """`left_hand_traffic`, if given, holds for every way."""
    codes = countries.commonest_first()
    notes = [_describe(codes)]
    if left_hand_traffic is not None:
        side = _side(left_hand_traffic)
        if others := [code for code in codes if _side_of(code) != side]:
            notes.append(f"`--{side}-hand-traffic` holds everywhere, against the rule in {country_names(others)}.")
        return DrivingSides(side, np.zeros(len(extract.way_id), np.bool_), notes)

    by_country = countries.among(LEFT_HAND_COUNTRIES)
    is_at_sea = countries.among([NO_COUNTRY])
    by_country[is_at_sea] = _is_mostly(by_country[~is_at_sea])  # Ferries, and the longest bridges.
    tag = np.array([tags.get(DRIVING_SIDE_KEY, "") for tags in extract.tag_sets])
    is_left, is_right, is_opposite = ((tag == value)[extract.way_tags] for value in ("left", "right", "opposite"))
    keeps_left = is_left | (~is_right & (by_country ^ is_opposite))
    if exceptions := int((keeps_left != by_country).sum()):
        notes.append(f"Ways whose `{DRIVING_SIDE_KEY}` tag differs from their country's side: {exceptions:,}.")
    mostly_left = _is_mostly(keeps_left)
    return DrivingSides(_side(mostly_left), keeps_left != mostly_left, notes)


def _describe(codes: list[str]) -> str:
    if not codes:
        return "No country was found where the roads lie. If traffic keeps left there, say `--left-hand-traffic`."
    by_side: dict[Side, list[str]] = {}
    for code in codes:
        by_side.setdefault(_side_of(code), []).append(code)
    found = "; ".join(f"{country_names(those)} ({side}-hand traffic)" for side, those in by_side.items())
    return f"{'Countries' if len(codes) > 1 else 'Country'} found: {found}."


def _is_mostly(flags: Array) -> bool:
    return 2 * int(flags.sum()) > len(flags)


def _side_of(code: str) -> Side:
    return _side(code in LEFT_HAND_COUNTRIES)


def _side(keeps_left: bool) -> Side:
    return "left" if keeps_left else "right"

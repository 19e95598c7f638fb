"""An English sentence for each step."""

from roadstar.api.results import Maneuver

_COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_TURNS = {
    "straight": "Go straight",
    "uturn": "Make a U-turn",
    "slight left": "Bear left",
    "slight right": "Bear right",
    "sharp left": "Turn sharp left",
    "sharp right": "Turn sharp right",
    "left": "Turn left",
    "right": "Turn right",
}


def sentence(maneuver: Maneuver, mode: str, road: str, destination: str) -> str:
    onto, modifier = f" onto {road}" if road else "", maneuver.modifier or ""
    match maneuver.type:
        case "turn":
            return f"{_TURNS[modifier]}{onto}."
        case "end of road":
            return f"{_TURNS[modifier]} at the end of the road{onto}."
        case "continue":
            return f"{_TURNS[modifier]}{f' to stay on {road}' if road else ''}."
        case "notification" | "depart" if mode == "ferry":
            return f"Take the ferry{f' ({road})' if road else ''}."
        case "notification" if mode == "pushing bike":
            return f"Push your bike{f' along {road}' if road else ''}."
        case "notification" | "new name":
            return f"Continue{onto}."
        case "roundabout":
            number = maneuver.exit or 1
            which = f"the {_ORDINALS[number - 1]} exit" if number < 10 else f"exit {number}"
            return f"At the roundabout, take {which}{onto}."
        case "exit roundabout":
            return f"Leave the roundabout{onto}."
        case "merge":
            return f"Merge{onto}."
        case "depart":
            return f"Head {_COMPASS[round(maneuver.bearing_after / 45) % 8]}{f' on {road}' if road else ''}."
        case "arrive":
            return "Arrive at your destination."
    side, towards = modifier.rpartition(" ")[2], f" towards {destination}" if destination else onto
    if maneuver.type == "fork":
        return f"Keep {side} at the fork{towards}."
    on_the_side = f" on the {side}" if side in ("left", "right") else ""
    return f"Take the {'ramp' if maneuver.type == 'on ramp' else 'exit'}{on_the_side}{towards}."

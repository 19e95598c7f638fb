"""Errors in OSRM's form: status 400, a `code` and a `message`."""

from roadstar.core.errors import NoRoadNearbyError, RoadstarError
from roadstar_service.http.replies import Refusal

_ENGINE_CODES = {
    "invalid_request": (400, "InvalidValue"),
    "no_road_nearby": (400, "NoSegment"),
    "no_route": (400, "NoRoute"),
    "no_match": (400, "NoMatch"),
    "search_limit": (400, "TooBig"),
    "too_large": (400, "TooBig"),
    "unauthorized": (401, "Unauthorized"),
    "overloaded": (503, "Overloaded"),
    "unavailable": (503, "Unavailable"),
}


class OsrmError(RoadstarError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def refuse(error: RoadstarError) -> Refusal:
    status, code = _ENGINE_CODES.get(error.code, (500, "InternalError"))
    message = str(error)
    if isinstance(error, OsrmError):
        status, code = 400, error.code
    elif isinstance(error, NoRoadNearbyError):  # VROOM reads the number out of these very words.
        message = f"Could not find a matching segment for coordinate {error.index}"
    return Refusal({"code": code, "message": message.encode(errors="replace").decode()}, status)

"""The failures that only a service has."""

from roadstar.core.errors import RoadstarError


class UnauthorizedError(RoadstarError):
    code = "unauthorized"


class OverloadedError(RoadstarError):
    code = "overloaded"


class ClientLeftError(RoadstarError):
    """Only the log and the metrics hear of it."""

    code = "client_left"


class StartupError(RoadstarError):
    code = "startup"


class UnavailableError(RoadstarError):
    code = "unavailable"


class StateError(RoadstarError):
    """The traffic state cannot be read or saved."""

    code = "unavailable"

from roadstar.core.errors import RoadstarError


class BatchError(RoadstarError):
    """An input cannot be read, the output cannot be written, or a cluster cannot do the work."""

    code = "batch_failed"

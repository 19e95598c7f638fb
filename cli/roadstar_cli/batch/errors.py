from roadstar.core.errors import RoadstarError


class BatchError(RoadstarError):
    """A file of points cannot be read, a table cannot be written, or a cluster cannot do the work."""

    code = "batch_failed"

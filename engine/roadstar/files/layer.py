"""A *layer* is a table, which may have columns of geometries."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from roadstar.core.errors import InvalidRequestError


class WhichLayerError(InvalidRequestError):
    """It lists a file's layers. The caller knows how its user would choose."""


class Layer(NamedTuple):
    unit: str  # what its rows are called
    names: list[str]
    crs: dict[str, Any]  # of each column of geometries, the main one first; None where the file states none
    # Some columns, a run of rows at a time. Each is a Series, or an array of Shapely's geometries.
    read: Callable[[Sequence[str]], Iterator[dict[str, Any]]]
    key: str | None = None  # the name of its primary key

    @property
    def geometry(self) -> str | None:
        return next(iter(self.crs), None)

"""One bulk call, once its arguments are read. It is worked off in parts, so that memory follows the result."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Generic, TypeVar

from roadstar.api.bulk_queries import BulkQuery
from roadstar.api.parsing import parse
from roadstar.api.point_sets import read_point_set
from roadstar.bulk.losses import Losses
from roadstar.bulk.points import CallPoints
from roadstar.core.arrays import Array
from roadstar.core.ordering import on_all_cores
from roadstar.engine import Engine

Kind = TypeVar("Kind", bound=BulkQuery)
Result = TypeVar("Result")
_POINT_ARGUMENTS = ("origins", "destinations", "points")


class Call(Generic[Kind]):
    def __init__(self, engine: Engine, model: type[Kind], arguments: dict[str, Any]) -> None:
        given = {name: arguments.pop(name) for name in _POINT_ARGUMENTS if name in arguments}
        stand_in = {"sources": [(0, 0)]} if "sources" in model.model_fields else {"point": (0, 0)}
        query = parse(model, stand_in | arguments)
        self.engine = engine
        self.query = query.with_fields(**query.fixed_moments())
        self.points = CallPoints(query, *(read_point_set(*each, strict=query.strict) for each in given.items()))
        self.losses = Losses(engine, self.query, self.points, strict=query.strict)
        self._advance: Callable[[int], object] = lambda _: None

    @contextmanager
    def progress_bar(self, total: int, unit: str) -> Iterator[None]:
        if not self.query.progress:
            yield
            return
        from tqdm import tqdm

        with tqdm(total=total, unit=f" {unit}") as bar:
            self._advance = bar.update
            yield

    def in_parts(self, work: Callable[[Array], Result], items: Array, size: int) -> Iterator[tuple[Array, Result]]:
        """Each run of `size` items, in order, with what `work` makes of it on some core."""
        parts = [items[first : first + size] for first in range(0, len(items), size)]
        # A lone part would be done before a new thread had touched its workspace.
        results = on_all_cores(work, parts) if len(parts) > 1 else (work(part) for part in parts)
        with closing(results):
            for part, result in zip(parts, results, strict=True):
                yield part, result
                self._advance(len(part))

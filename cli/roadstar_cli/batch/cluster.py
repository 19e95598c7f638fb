"""Computing tasks on a Dask cluster. Dask itself runs again whatever a lost worker held."""

import time
from collections.abc import Generator, Iterable
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from roadstar.core.errors import RoadstarError
from roadstar.core.ordering import looking_ahead
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.tasks import TASKS_PER_CORE, Result, Task, compute

try:
    import distributed
except ImportError as error:
    raise BatchError("--scheduler needs Dask, which is an extra: pip install 'roadstar[dask]'") from error

CONNECT_WITHIN_S = 10.0
WAIT_FOR_WORKERS_S = 120.0
_CHECK_WORKERS_EVERY_S = 1


def on_cluster(
    address: str, directory: Path, build: str, tasks: Iterable[Task[Result]]
) -> Generator[Result, None, None]:
    """The result of each, in order. Workers must see the graph's `build` in `directory`."""
    with _connect(address) as client:
        try:
            futures = (
                client.submit(_compute, directory.absolute(), build, task, pure=False, priority=-number)
                for number, task in enumerate(tasks)
            )
            for future in looking_ahead(futures, lambda: TASKS_PER_CORE * max(1, _threads(client))):
                yield _result(client, future)
        except RoadstarError:
            raise
        except distributed.KilledWorker as error:
            raise BatchError("Several Dask workers died on the same task. Do they have enough memory?") from error
        except (OSError, CancelledError) as error:
            raise BatchError(f"The Dask scheduler at {address} was lost in mid-job.") from error
        except Exception as error:  # Whatever went wrong elsewhere, most often a missing package.
            raise BatchError(
                f"The Dask cluster failed ({error!r}). Its scheduler and workers need this Roadstar and this Dask."
            ) from error


def _connect(address: str) -> Any:
    try:
        distributed.comm.get_address_host_port(address)  # A Client that meets a malformed address hangs on exit.
        return distributed.Client(address, timeout=CONNECT_WITHIN_S, set_as_default=False)
    except (OSError, ValueError, RuntimeError, ImportError) as error:
        raise BatchError(f"The Dask scheduler at {address!r} cannot be reached: {error}") from error


def _threads(client: Any) -> int:
    return sum(client.nthreads().values())


def _result(client: Any, future: Any) -> Any:
    """A task may take any time, but a cluster without workers would keep us waiting for ever."""
    staffed_at = time.monotonic()
    while True:
        try:
            future.exception(timeout=_CHECK_WORKERS_EVERY_S)  # Unlike `result`, this waits without fetching.
        except TimeoutError:
            if _threads(client):
                staffed_at = time.monotonic()
            elif time.monotonic() - staffed_at > WAIT_FOR_WORKERS_S:
                raise BatchError(f"The Dask cluster has had no workers for {WAIT_FOR_WORKERS_S:g} s.") from None
        else:
            return future.result()


def _compute(directory: Path, build: str, task: Task[Result]) -> Result:
    return compute(f"The Dask worker at {distributed.get_worker().address}", directory, build, task)

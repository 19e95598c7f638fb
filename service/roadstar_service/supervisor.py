"""Keeping several workers alive. It builds on uvicorn's supervisor, whose version is capped."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from socket import socket
from weakref import WeakKeyDictionary

from uvicorn import Config
from uvicorn.supervisors.multiprocess import Multiprocess, Process

from roadstar_service.operations.metrics import forget_worker

log = logging.getLogger("roadstar")
HUNG_AFTER_S = 30


class _Pulse:
    """A worker answers pings from a thread of its own. Until it has started, it may take as long as it needs."""

    def __init__(self) -> None:
        self._has_started = False
        self._asked_at: float | None = None

    def has_stopped(self, worker: Process) -> bool:
        if worker.parent_conn.poll():
            self._has_started = worker.parent_conn.recv()
            self._asked_at = None
        if self._asked_at is None:
            worker.parent_conn.send(b"ping")
            self._asked_at = time.monotonic()
        return self._has_started and time.monotonic() - self._asked_at > HUNG_AFTER_S


class Supervisor(Multiprocess):
    def __init__(self, config: Config, sockets: list[socket]) -> None:
        super().__init__(config, sockets)
        self._pulses = WeakKeyDictionary[Process, _Pulse]()

    def keep_subprocess_alive(self) -> None:
        for number, worker in enumerate(self.processes):
            if self.should_exit.is_set() or self.signal_queue:  # A signal to the whole group is no death.
                return
            if cause := self._cause_of_death(worker):
                log.error("Worker %s died, and is being replaced: %s", worker.pid, cause)
                worker.kill()
                worker.join()
                forget_worker(worker.pid or 0)
                self.processes[number] = Process(self.config, self.sockets)
                self.processes[number].start()

    def _cause_of_death(self, worker: Process) -> str | None:
        status = worker.exitcode
        if status is None:
            is_hung = self._pulses.setdefault(worker, _Pulse()).has_stopped(worker)
            return f"it was killed after {HUNG_AFTER_S} s without a sign of life." if is_hung else None
        if status >= 0:
            return f"it exited with status {status}."
        name = next((known.name for known in signal.Signals if known == -status), "a signal")
        hint = ", most often because memory ran out" if -status == signal.SIGKILL else ""
        return f"it was killed by {name} ({-status}){hint}."


def stop_with_supervisor() -> None:
    """In a worker. Otherwise one whose supervisor was killed would keep the port for ever."""
    supervisor = multiprocessing.parent_process()
    assert supervisor

    def watch() -> None:
        supervisor.join()
        log.error("The supervisor has died, so this worker is stopping.")
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, name="roadstar-orphan", daemon=True).start()

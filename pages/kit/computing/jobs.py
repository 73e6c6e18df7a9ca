"""Computations that run beside the page, so that they outlive a rerun and visitors can share one."""

import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from time import monotonic
from typing import Any

from cachetools import LRUCache
from threadpoolctl import ThreadpoolController

from milcore.bags import Progress

# A job ends at its next report of progress once no page has asked for it for this many seconds.
_PATIENCE = 1.0
_SMALLEST_ENTRY = 100_000

# Sending a page takes the interpreter's lock back from a busy job hundreds of times, by default at 5 ms each.
sys.setswitchinterval(0.0005)
# Jobs share the cores with each other and with the pages, and further threads within one only get in the way.
_NATIVE_THREADS = ThreadpoolController()


class Abandoned(Exception):
    """No page waits for the job any more."""


class Job:
    def __init__(self) -> None:
        self.future: Future[Any] = Future()
        self.share = 0.0
        self.started = self.wanted = monotonic()

    def report(self, share: float) -> None:
        self.share = share
        if monotonic() - self.wanted > _PATIENCE:
            raise Abandoned


class Results:
    """Finished and running jobs by key. Beyond ``capacity`` bytes, the least recently used results go."""

    def __init__(self, capacity: int) -> None:
        self._finished: LRUCache[str, tuple[Job, int]] = LRUCache(capacity, getsizeof=lambda entry: entry[1])
        self._running: dict[str, Job] = {}
        self._lock = threading.Lock()

    def __contains__(self, key: str) -> bool:
        with self._lock:
            return key in self._finished or key in self._running

    def is_finished(self, key: str) -> bool:
        with self._lock:
            return key in self._finished

    def job(self, key: str, work: Callable[[Progress], Any]) -> Job:
        """Return the job with this key, and start it if need be."""
        with self._lock:
            if key in self._finished:
                return self._finished[key][0]
            if key not in self._running:
                self._running[key] = Job()
                threading.Thread(target=self._run, args=(key, self._running[key], work), daemon=True).start()
            self._running[key].wanted = monotonic()
            return self._running[key]

    def _run(self, key: str, job: Job, work: Callable[[Progress], Any]) -> None:
        try:
            _NATIVE_THREADS.limit(limits=1)
            result = work(job.report)
            size = min(max(_size(result), _SMALLEST_ENTRY), int(self._finished.maxsize) // 4)
        except BaseException as error:
            with self._lock:
                del self._running[key]
            job.future.set_exception(error)
        else:
            with self._lock:
                self._finished[key] = (self._running.pop(key), size)
            job.future.set_result(result)


def _size(result: Any) -> int:
    buffers: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(result, protocol=5, buffer_callback=buffers.append)
    return len(rest) + sum(memoryview(buffer).nbytes for buffer in buffers)

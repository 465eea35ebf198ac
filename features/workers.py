"""Processes for the decoder and openSMILE, so that a crash or a hang in either costs one file."""

import queue
from collections.abc import Callable
from contextlib import closing
from typing import Any, TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor

from tarab.errors import AudioError, TarabError
from tarab.text import one_line

TIMEOUT = 120.0
"""Seconds for one step on one file. An ordinary file takes a quarter of a second."""

_IDLE = 20  # seconds after which a worker ends, also when its parent was killed
ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1") | {
    # By default loky takes importing torch for a leak, and restarts the worker each time.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1.5e9"
}

T = TypeVar("T")


class Workers:
    """`count` processes, each with an executor of its own: one that dies takes no other's work along."""

    def __init__(self, count: int, timeout: float = TIMEOUT) -> None:
        self.timeout = timeout
        self._free: queue.LifoQueue[ProcessPoolExecutor | None] = queue.LifoQueue()
        for _ in range(count):
            self._free.put(None)

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call `function` in a free worker, and wait for it. Any thread may call this."""
        worker = self._free.get() or ProcessPoolExecutor(1, timeout=_IDLE, env=ENVIRONMENT)
        try:
            return worker.submit(function, *arguments).result(self.timeout)
        except (BrokenProcessPool, TimeoutError) as error:
            worker.shutdown(kill_workers=True)
            worker = None
            hung = isinstance(error, TimeoutError)
            cause = f"its analysis took over {self.timeout:.0f} s" if hung else "it crashed the decoder"
            raise AudioError(cause) from error
        except TarabError:
            raise
        except Exception as error:  # of a library that met what it did not expect
            raise AudioError(f"its analysis failed ({one_line(repr(error), 150)})") from error
        finally:
            self._free.put(worker)

    def close(self) -> None:
        while not self._free.empty():
            if worker := self._free.get():
                worker.shutdown(kill_workers=True)


def isolated(function: Callable[..., T], *arguments: Any) -> T:
    """One call in a process of its own."""
    with closing(Workers(1)) as workers:
        return workers.run(function, *arguments)

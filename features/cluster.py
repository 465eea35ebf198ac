"""Running on a Dask cluster. Its workers need this version of Tarab, and the same files at the same paths."""

import functools
import itertools
import multiprocessing
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loky import cpu_count

from tarab.errors import Failure, TarabError
from tarab.features.analysis import Analysis, Known, Plan
from tarab.features.extractors import Extractor
from tarab.features.workers import Workers

if TYPE_CHECKING:
    from distributed import Client

_AHEAD = 4  # tasks in flight for each thread of the cluster


@contextmanager
def connected(address: str) -> Iterator["Client"]:
    try:
        import distributed
    except ImportError as error:
        raise TarabError("--cluster needs Dask; install Tarab with the extra cluster.") from error
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise TarabError(f"No Dask scheduler answers at {address}; check the address.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError as error:
            raise TarabError(
                f"The scheduler at {address} has no workers; start some with `dask worker`."
            ) from error
        try:
            yield client
        except (
            distributed.KilledWorker,
            distributed.CancelledError,
            distributed.comm.CommClosedError,
        ) as error:
            raise TarabError(f"The cluster at {address} broke off; run this again to resume.") from error


def spread(client: "Client", work: Callable[..., Any], shared: object, tasks: Iterable[Any]) -> Iterator[Any]:
    """`work(shared, task)` for each task, as they finish. What a dead worker held is done again by another."""
    from distributed import as_completed

    # As a task and not as scattered data, so that the scheduler can make it again.
    common, waiting = client.submit(lambda: shared, pure=False), iter(tasks)

    def submit(count: int) -> list[Any]:
        return [client.submit(work, common, task, pure=False) for task in itertools.islice(waiting, count)]

    running = as_completed(submit(_AHEAD * sum(client.nthreads().values())), loop=client.loop)
    for future in running:
        running.update(submit(1))
        yield future.result()


@functools.cache
def _workers() -> Workers:
    # Dask's worker is a daemon, which may have no children. Ours end by themselves when they are idle.
    multiprocessing.current_process().daemon = False
    return Workers(cpu_count())


def _analyse(plan: Plan, path: Path) -> Analysis | Failure:
    return plan.finish([plan.begin(_workers(), path)])[0]


def analyse_on(
    address: str, paths: Iterable[Path], extractors: Sequence[Extractor], known: Mapping[str, Known]
) -> Generator[Analysis | Failure]:
    """As `analysis.analyse`."""
    with connected(address) as client:
        yield from spread(client, _analyse, Plan(extractors, known), paths)

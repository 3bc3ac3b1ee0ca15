"""Running independent fits side by side, within the threads and the memory that this process may use."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from oncometric import machine
from oncometric.stats.arrays import Floats, Ints, row_blocks

MEMORY_SHARE = 0.5  # For the work in threads. The rest holds the cohort, the results and Python itself.
WORTH_SHARING = 20_000_000  # Values. Fewer are copied before threads would have started to pay.
WORTH_A_THREAD = 2**21  # Bytes. Smaller work is mostly Python's own, and threads only queue for it.
LARGEST_KEPT_BLOCK = 31 * 2**20  # glibc does not adapt to blocks of 32 MiB or more.

Item = TypeVar("Item")
Result = TypeVar("Result")
_sharing_out = Lock()


def side_by_side(
    function: Callable[[Item], Result], items: Sequence[Item], bytes_each: int = WORTH_A_THREAD
) -> list[Result]:
    """Map in threads. Fits of the usual size gain far more from a thread each than from a threaded BLAS.

    bytes_each : the memory that one call needs while it runs
    """
    _keep_freed_memory()
    # BLAS's limit is the whole process's, so only one caller at a time may change it.
    if len(items) < 2 or bytes_each < WORTH_A_THREAD or not _sharing_out.acquire(blocking=False):
        return [function(item) for item in items]
    try:
        threads = _threads()
        room = MEMORY_SHARE * machine.usable_memory() / bytes_each
        workers = max(int(min(threads, len(items), room)), 1)
        with _blas().limit(limits=threads // workers):
            if workers == 1:
                return [function(item) for item in items]
            with ThreadPoolExecutor(workers) as pool:
                return list(pool.map(function, items))
    finally:
        _sharing_out.release()


def gathered(X: Floats, places: Ints, axis: int) -> Floats:
    """`X.take`. Most of a large copy's time goes on being given its memory, which threads can share."""
    if X.size < WORTH_SHARING:
        return X.take(places, axis=axis)
    result = np.empty((len(places), X.shape[1]) if axis == 0 else (len(X), len(places)), X.dtype)

    def fill(rows: slice) -> None:
        result[rows] = X[places[rows]] if axis == 0 else X[rows].take(places, axis=1)

    side_by_side(fill, row_blocks(*result.shape))
    return result


@cache
def _keep_freed_memory() -> None:
    """glibc gives memory back to the system after each fit, and the next waits for every page again.

    Once it has freed a large block, it keeps up to twice as much. That saves nine page faults in ten.
    """
    np.empty(LARGEST_KEPT_BLOCK, dtype=np.uint8)


def _threads() -> int:
    """As many as BLAS was allowed. Apple's Accelerate does not say, so there the environment decides."""
    counts = [library.num_threads for library in _blas().lib_controllers]
    return min(machine.usable_cpus(), *counts) if counts else machine.allowed_threads()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")

"""Running independent fits side by side, within the threads that BLAS was allowed."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")
_sharing_out = Lock()


def side_by_side(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Map in threads. Fits of the usual size gain far more from a thread each than from a threaded BLAS."""
    # The limit is the whole process's, so only one caller at a time may change it.
    if not _sharing_out.acquire(blocking=False):
        return [function(item) for item in items]
    try:
        allowed = min((library.num_threads for library in _blas().lib_controllers), default=1)
        workers = min(allowed, len(items))
        if workers < 2:
            return [function(item) for item in items]
        with _blas().limit(limits=allowed // workers), ThreadPoolExecutor(workers) as pool:
            return list(pool.map(function, items))
    finally:
        _sharing_out.release()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")

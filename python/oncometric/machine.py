"""How much of the machine this process may use. Containers and schedulers limit that through control groups.

Free of numpy, so that the command line can set BLAS's threads before it loads.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
CONTROL_GROUPS = Path("/sys/fs/cgroup")
MEMBERSHIPS = Path("/proc/self/cgroup")


@cache
def usable_memory() -> float:
    """Bytes: the machine's memory or its limit, whichever is less. Infinite where neither can be read."""
    limits: list[float] = [math.inf]
    if hasattr(os, "sysconf"):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for group in _groups("memory"):
        limits += _numbers(group / "memory.max", group / "memory.limit_in_bytes")
    return min(limits)


@cache
def usable_cpus() -> int:
    """The processors that this process may run on, or as many as its quota of their time can keep busy."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for group in _groups("cpu"):
        match _numbers(group / "cpu.max", group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"):
            case [quota, period]:
                limits.append(math.ceil(quota / period))
    return min(limits)


def allowed_threads() -> int:
    """The usable processors, or fewer if the environment asks for fewer threads."""
    asked = (os.environ.get(name, "") for name in THREAD_VARIABLES)
    return min([usable_cpus(), *(int(count) for count in asked if count.isdecimal() and int(count))])


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of those above it, under versions 1 and 2."""
    for line in _text(MEMBERSHIPS).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            group = PurePosixPath(name.lstrip("/"))
            yield from (CONTROL_GROUPS / controllers / folder for folder in (group, *group.parents))


def _numbers(*paths: Path) -> list[int]:
    """The limits in these files. Both 'max' and −1 mean none."""
    return [int(word) for path in paths for word in _text(path).split() if word.isdecimal()]


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(encoding="utf-8", errors="replace")
    return ""

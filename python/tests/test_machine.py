import threading

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

from oncometric import machine
from oncometric.stats import threads


@pytest.fixture
def groups(tmp_path, monkeypatch):
    """Put this process on a machine of eight processors, in control groups with the given files."""

    def limit(memberships, files):
        for name, text in {"memberships": memberships, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")
        forget()

    def forget():
        machine.usable_memory.cache_clear()
        machine.usable_cpus.cache_clear()

    monkeypatch.setattr(machine, "CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "MEMBERSHIPS", tmp_path / "memberships")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    for name in machine.THREAD_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    forget()
    yield limit
    forget()


@pytest.fixture
def hidden_blas(monkeypatch):
    monkeypatch.setattr(threads, "_blas", lambda: ThreadpoolController().select(user_api=[]))


@pytest.mark.parametrize(
    ("memberships", "files"),
    [
        ("0::/", {"memory.max": "5000", "cpu.max": "250000 100000"}),
        ("0::/job/step", {"job/memory.max": "5000", "job/step/memory.max": "max", "job/cpu.max": "300 100"}),
        (
            "4:memory:/docker/a1\n1:cpu,cpuacct:/docker/a1",
            {
                "memory/memory.limit_in_bytes": "5000",
                "cpu,cpuacct/cpu.cfs_quota_us": "300",
                "cpu,cpuacct/cpu.cfs_period_us": "100",
            },
        ),
    ],
    ids=["container", "scheduler's job", "version 1"],
)
def test_limits_are_read(groups, memberships, files):
    groups(memberships, files)
    assert machine.usable_memory() == 5000
    assert machine.usable_cpus() == 3


def test_without_limits_the_whole_machine_is_usable(groups):
    whole = machine.usable_memory()
    groups("0::/\n1:cpu:/", {"memory.max": "max", "cpu.max": "max 100", "cpu/cpu.cfs_quota_us": "-1"})
    assert machine.usable_memory() == whole > 1e8
    assert machine.usable_cpus() == 8


def test_a_blas_that_cannot_be_seen_still_leaves_every_core_in_use(groups, hidden_blas):
    all_at_once = threading.Barrier(8, timeout=30)
    assert sorted(threads.side_by_side(lambda _: all_at_once.wait(), range(8))) == list(range(8))


@pytest.mark.parametrize("axis", [0, 1])
def test_a_copy_in_threads_is_the_plain_one(groups, hidden_blas, monkeypatch, axis):
    monkeypatch.setattr(threads, "WORTH_SHARING", 0)
    monkeypatch.setattr("oncometric.stats.arrays.CACHED_VALUES", 10)
    X = np.arange(63.0).reshape(9, 7)
    places = np.array([6, 0, 0, 3, 5])
    np.testing.assert_array_equal(threads.gathered(X, places, axis), X.take(places, axis=axis))


@pytest.mark.parametrize("files", [{"cpu.max": "100 100"}, {"memory.max": "3000"}, {}], ids=["cpu", "memory", "asked"])
def test_work_stays_in_one_thread_where_there_is_room_for_one(groups, hidden_blas, monkeypatch, files):
    groups("0::/", files)
    if not files:
        monkeypatch.setenv("VECLIB_MAXIMUM_THREADS", "1")
    assert set(threads.side_by_side(lambda _: threading.get_ident(), range(8), 1000)) == {threading.get_ident()}

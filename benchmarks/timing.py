"""What the speed benchmarks share. It imports nothing of oncometric, so that any version can load it."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from anndata import AnnData

PROJECT = Path(__file__).resolve().parents[1]
BEFORE = "the earlier version"


class Row(NamedTuple):
    """What one piece of work costs us and the peer. `limit` is the most that ours over theirs should be."""

    work: str
    ours: float
    against: str
    theirs: float
    limit: float
    note: str = ""
    unit: str = "s"


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


@dataclass(frozen=True)
class Version:
    """A Python, and the checkout whose oncometric it should import in place of its own."""

    python: Path
    checkout: Path | None

    @classmethod
    def at(cls, path: str | Path) -> Self:
        path = Path(path).absolute()
        return cls(Path(sys.executable), path) if path.is_dir() else cls(path, None)

    def run(self, *command: Any, cwd: Path | None = None) -> Cost:
        """Run a command in a process of its own, where `oncometric` is this version."""
        search = [self.checkout / "python", os.environ.get("PYTHONPATH", "")] if self.checkout else []
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(map(str, search)),
            "PATH": f"{self.python.parent}{os.pathsep}{os.environ['PATH']}",
            "NXF_OFFLINE": "true",  # Else Nextflow asks its server for a newer release.
        }
        with TemporaryFile("w+") as printed:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), cwd=cwd, env=environment, stdout=printed, stderr=printed
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if status:
                printed.seek(0)
                raise SystemExit(f"Failed: {' '.join(map(str, command))}\n{printed.read()}")
        return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9)

    def oncometric(self, *arguments: Any) -> Cost:
        return self.run(self.python, "-m", "oncometric", *arguments)


OURS = Version.at(PROJECT)


def timed(function: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def best_of(runs: int, function: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    return min(timed(function, *arguments, **options)[0] for _ in range(runs))


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """A child starts from its parent's peak memory, so large arrays are kept out of this process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def files(folder: Path) -> list[Any]:
    """A public cohort, as a command's arguments."""
    return [folder / "expression.tsv.gz", "--samples", folder / "samples.tsv"]


def load_table(folder: Path) -> tuple[pd.DataFrame, pd.Series]:
    """A public cohort's values, samples by genes, and its labels."""
    labels = pd.read_table(folder / "samples.tsv", index_col=0, dtype=str)["label"].dropna()
    return pd.read_table(folder / "expression.tsv.gz", index_col=0)[labels.index].T, labels


def load(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    values, labels = load_table(folder)
    return np.ascontiguousarray(values.to_numpy(float)), pd.factorize(labels)[0]


def write_cohort(path: Path, samples: int, genes: int, classes: int, seed: int, site_shift: float = 0.0) -> None:
    """Log values with 20 shared factors, and a weak signal on a twentieth of the genes."""
    design = np.random.default_rng(0)
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=samples)
    X = rng.normal(size=(samples, genes))
    X += rng.normal(size=(samples, 20)) @ design.normal(0, 0.2, (20, genes))
    X[:, : genes // 20] += design.normal(0, 0.3, (classes, genes // 20))[y]
    X += design.uniform(4, 12, genes) + design.normal(0, site_shift, genes)
    obs = pd.DataFrame({"label": [f"class{label}" for label in y]}, index=[f"S{seed}-{n}" for n in range(samples)])
    AnnData(X, obs=obs, var=pd.DataFrame(index=[f"G{n}" for n in range(genes)])).write_h5ad(path)

"""Time the KITML and MDM solvers beside the tools that a user could pick instead.

The peer's environment needs `pip install metric-learn 'scikit-learn<1.6'`.
"""

import subprocess
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linprog
from timing import Row, best_of, load, timed

from oncometric.learners.kitml import draw_pairs, kitml_path, percentile_bounds
from oncometric.learners.mdm import learn_mdm
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.pairs import Pairs, centred


def kitml_rows(cohorts: Path, peer_python: Path) -> list[Row]:
    """One fit with γ = 1 on each cohort that `cohorts.tsv`, beside the folder, puts in the kitml group."""
    names = pd.read_table(cohorts.with_suffix(".tsv")).query("group == 'kitml'")["cohort"]
    ours = peer = 0.0
    for name in names:
        X, y = load(cohorts / name)
        ours += timed(lambda X, y: list(kitml_path(X, y, 0, [1.0])), X, y)[0]
        gram = centred(X) @ centred(X).T
        pairs = draw_pairs(y, 0)
        pairs = pairs[pairs.apart(gram)]
        with tempfile.TemporaryDirectory() as scratch:
            problem = Path(scratch) / "problem.npz"
            signs = np.where(pairs.share_class(y), 1, -1)
            rows = np.c_[pairs.first, pairs.second]
            np.savez(problem, X=X, pairs=rows, signs=signs, bounds=percentile_bounds(gram))
            peer += float(subprocess.check_output([peer_python, Path(__file__).with_name("itml_peer.py"), problem]))
    return [Row(f"One kitml fit, {len(names)} cohorts", ours, "metric-learn's ITML", peer, 1 / 20)]


def full_program_radius(X: Floats, y: Ints) -> float:
    pairs = Pairs.every(len(X))
    same = pairs.share_class(y)
    squares = pairs.differences(X / X.std(axis=0)) ** 2
    rows = np.c_[np.where(same[:, None], squares, -squares), -1.0 * same]
    return float(linprog(np.append(np.zeros(X.shape[1]), 1), rows, same - 1.0).fun)


def mdm_rows(cohorts: Path) -> list[Row]:
    rows = []
    for name in ("golub-v2", "tomlins-v2"):
        X, y = load(cohorts / name)
        ours = best_of(3, learn_mdm, X, y)
        learned = learn_mdm(X, y)
        peer, radius = timed(full_program_radius, X, y)
        note = f"radii differ by {abs(learned.facts['radius'] / radius - 1):.0e}"
        rows.append(Row(f"MDM on {name}", ours, "the full program in linprog", peer, 1 / 100, note))
    return rows


def large_mdm_rows(shifts: tuple[float, ...] = (2.0, 1.2, 0.7)) -> list[Row]:
    """Five classes whose means differ on 200 genes, by each spread in `shifts`, in unit noise."""
    rows = []
    for shift in shifts:
        rng = np.random.default_rng(0)
        X = rng.normal(size=(1000, 5000))
        y = np.arange(1000) % 5
        X[:, :200] += shift * rng.normal(size=(5, 200))[y]
        product = best_of(3, np.matmul, X, X.T)
        tracemalloc.start()
        ours, learned = timed(learn_mdm, X, y)
        peak = tracemalloc.get_traced_memory()[1] + X.nbytes
        tracemalloc.stop()
        weights = np.count_nonzero(learned.metric.weights)
        note = f"{peak / 1e6:.0f} MB of arrays, {weights} weights, gap {learned.facts['gap']:.0e}"
        rows.append(Row(f"MDM, 1,000 by 5,000, class shift {shift}", ours, "one product XXᵀ", product, 150, note))
    return rows

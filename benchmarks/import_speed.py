"""Time `import` against pandas.read_csv plus write_h5ad, and measure its peak memory.

Both are timed in-process, from the text file to a written .h5ad, so neither pays for starting Python.
Each run has a new process. Memory is the growth of that process's peak beyond start-up.

    python benchmarks/import_speed.py [--samples 1000] [--genes 20000] [--decimals 4] [--samples-in-rows]
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from anndata import AnnData

from oncometric.options import ReadOptions
from oncometric.readers import read
from oncometric.store import write


def write_matrix(path: Path, arguments: argparse.Namespace) -> None:
    samples = [f"S{number}" for number in range(arguments.samples)]
    genes = [f"GENE{number}" for number in range(arguments.genes)]
    rows, columns = (samples, genes) if arguments.samples_in_rows else (genes, samples)
    values = np.random.default_rng(0).normal(8, 2, (len(columns), len(rows))).round(arguments.decimals)
    table = pa.table([rows, *values], names=["id", *columns])
    with path.open("wb") as file:
        file.write("\t".join(table.column_names).encode() + b"\n")
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
        pyarrow.csv.write_csv(table, file, options)


def with_pandas(path: Path, samples_in_rows: bool) -> None:
    table = pd.read_csv(path, sep="\t", index_col=0)
    AnnData(table if samples_in_rows else table.T).write_h5ad(path.with_suffix(".h5ad"))


def with_oncometric(path: Path, samples_in_rows: bool) -> None:
    options = ReadOptions(orientation="samples-in-rows" if samples_in_rows else "auto")
    write({path.with_suffix(".h5ad"): read([path], options)})


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure(tool: str, path: Path, samples_in_rows: bool) -> tuple[float, float, int]:
    """Seconds, processor seconds and bytes."""
    path.with_suffix(".h5ad").unlink(missing_ok=True)
    memory = peak_bytes()
    wall = time.perf_counter()
    processor = time.process_time()
    TOOLS[tool](path, samples_in_rows)
    return time.perf_counter() - wall, time.process_time() - processor, peak_bytes() - memory


TOOLS = {"pandas": with_pandas, "oncometric": with_oncometric}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in [("samples", 1000), ("genes", 20000), ("decimals", 4), ("repeats", 3)]:
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--samples-in-rows", action="store_true")
    arguments = parser.parse_args()

    runs: dict[str, list[tuple[float, float, int]]] = {tool: [] for tool in TOOLS}
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        path = Path(folder, "matrix.tsv")
        pool.submit(write_matrix, path, arguments).result()
        print(f"{arguments.samples} samples by {arguments.genes} genes, {path.stat().st_size / 1e6:.0f} MB")
        for tool in [*TOOLS] * arguments.repeats:
            runs[tool].append(pool.submit(measure, tool, path, arguments.samples_in_rows).result())

    size = 8 * arguments.samples * arguments.genes
    medians = {tool: [median(column) for column in zip(*found, strict=True)] for tool, found in runs.items()}
    print(f"In-process, without start-up; median of {arguments.repeats}")
    for tool, (wall, processor, memory) in medians.items():
        print(f"{tool:<11}{wall:6.2f} s, {processor:6.2f} s of CPU, peak {memory / size:.2f} times the matrix")
    theirs = medians["pandas"]
    ours = medians["oncometric"]
    print(f"oncometric is {theirs[0] / ours[0]:.2f} times as fast ({theirs[1] / ours[1]:.2f} by CPU time)")


if __name__ == "__main__":
    main()

"""The cohorts, and cross-validation runs that are kept on disk so that a long benchmark can be resumed."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import pandas as pd

from oncometric import evaluate, read_cohort

UNPROCESSED = {"scale": "log", "top_genes": 0}
VARIANTS = {"default": {}, "unprocessed": UNPROCESSED, "local-mean": {"vote": "local-mean"}}


@lru_cache(maxsize=2)
def _read(folder: Path):
    cohort = read_cohort(folder / "expression.tsv.gz", folder / "samples.tsv")
    cohort.obs = cohort.obs.drop(columns="batch", errors="ignore")
    return cohort


@dataclass(frozen=True)
class Runs:
    folder: Path
    outdir: Path

    @property
    def catalogue(self) -> pd.DataFrame:
        return pd.read_table(self.folder.with_suffix(".tsv"), index_col="cohort")

    def cohort(self, name: str):
        return _read(self.folder / name)

    def kept(self, name: str, compute) -> pd.DataFrame:
        """The table of this name, computed only if it is not there yet."""
        path = self.outdir / "runs" / f"{name}.tsv"
        if not path.exists():
            print("running", name, flush=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            compute().to_csv(path.with_suffix(".part"), sep="\t", index=False)
            path.with_suffix(".part").replace(path)
        return pd.read_table(path)

    def metrics(self, cohorts, repeats: dict[str, int], variant: str = "default") -> pd.DataFrame:
        """A row for each cohort, method and repeat. `repeats` says how many each method gets."""
        return pd.concat(
            self.kept(
                f"{variant}/{name}.{method}.{repeat}",
                lambda name=name, method=method, repeat=repeat: self._one(name, method, repeat, variant),
            ).assign(cohort=name, repeat=repeat)
            for name in cohorts
            for method, count in repeats.items()
            for repeat in range(1, count + 1)
        ).reset_index(drop=True)

    def _one(self, name: str, method: str, repeat: int, variant: str) -> pd.DataFrame:
        options = {"repeats": repeat, "only_repeat": repeat} | VARIANTS[variant]
        result = evaluate(self.cohort(name), methods=method, baselines="none", **options)
        held_out = result["held_out"]
        by_k = result["neighbour_counts"]
        if method == "kitml-pooled":
            self.kept(f"held-out/{name}.{repeat}", lambda: held_out)
        return result["metrics"].assign(
            **{f"k{k}": accuracy for k, accuracy in by_k.set_index("k")["accuracy"].items()}
        )


def markdown(table: pd.DataFrame) -> str:
    table = table.reset_index()
    rows = [table.columns, ["---"] * table.shape[1], *table.to_numpy()]
    cells = [[f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    return "\n".join("| " + " | ".join(row) + " |" for row in cells)

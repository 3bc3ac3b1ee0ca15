"""Cut the example from two Bioconductor data packages. README.md, beside this file, has the commands."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import rdata
from rdata.parser import RObject

HERE = Path(__file__).parent
PROBES = 3000
HOLD_BACK_EVERY = 5
SITE_PROBES = 2000
SITE_OFFSET = 1.0  # Standard deviations, in log2, of what the simulated site adds to each probe
SITE_SLOPE = 0.2  # and of the log of what it multiplies each by,
SITE_NOISE = 0.15  # and of what it adds to each value.
LATER_EVERY = 3
FUSIONS = ["BCR/ABL", "ALL1/AF4", "E2A/PBX1"]
STAGES = {"Normal": "normal", "sTCC-CIS": "superficial", "sTCC+CIS": "superficial", "mTCC": "invasive"}


def _named(pairs: RObject) -> Iterator[tuple[str, RObject]]:
    while pairs.tag is not None:
        symbol = pairs.tag.referenced_object or pairs.tag
        value, pairs = pairs.value
        yield symbol.value.value.decode(), value


def read_expression_set(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the probes by samples, and the samples' annotation."""
    # Only two slots are converted: the others hold R objects that have no Python form.
    slots = dict(_named(rdata.parser.parse_file(path).object.value[0].attributes))
    assays = slots["assayData"].value
    bindings = dict(pair for bucket in assays.hash_table.value or [assays.frame] for pair in _named(bucket))
    convert = rdata.conversion.convert
    return convert(bindings["exprs"]).to_pandas(), convert(slots["phenoData"]).data


def most_variable(values: pd.DataFrame) -> pd.Index:
    variance = values[~values.index.str.startswith("AFFX")].var(axis=1)  # AFFX probes are controls.
    return variance.nlargest(PROBES).index.sort_values()


def write(values: pd.DataFrame, sheet: pd.DataFrame, matrix_path: Path, sheet_path: Path) -> None:
    matrix_path.parent.mkdir(exist_ok=True)
    values[sheet.index].to_csv(
        matrix_path, sep="\t", index_label="probe", float_format="%.2f", compression={"method": "gzip", "mtime": 0}
    )
    sheet.to_csv(sheet_path, sep="\t", index_label="sample")


def cut_leukaemia(path: Path, folder: Path) -> None:
    values, patients = read_expression_set(path)
    lesion = patients["mol.biol"].astype(str)
    label = lesion.where(lesion.isin(FUSIONS), "B-other").mask(patients["BT"].str.startswith("T"), "T-ALL")
    sheet = pd.DataFrame({"label": label, "sex": patients["sex"], "age": patients["age"]})
    held_back = sheet.groupby("label").cumcount() % HOLD_BACK_EVERY == HOLD_BACK_EVERY - 1
    values = values.loc[most_variable(values.loc[:, ~held_back])]
    write(values, sheet[~held_back], folder / "expression.tsv.gz", folder / "samples.tsv")
    write(values, sheet.loc[held_back, ["label"]], folder / "query.tsv.gz", folder / "query_truth.tsv")


def simulate_site(folder: Path) -> None:
    """The query's patients as another platform might have measured them: on fewer probes, shifted, and unlogged."""
    random = np.random.default_rng(0)
    truth = pd.read_table(folder / "query_truth.tsv", dtype=str, index_col="sample")
    values = (
        pd.read_table(folder / "query.tsv.gz", index_col="probe").sample(SITE_PROBES, random_state=random).sort_index()
    )
    levels = values.mean(axis=1)
    slopes = random.lognormal(0, SITE_SLOPE, SITE_PROBES)
    values = values.sub(levels, axis=0).mul(slopes, axis=0).add(random.normal(levels, SITE_OFFSET), axis=0)
    values = np.exp2(values + random.normal(0, SITE_NOISE, values.shape)).add_prefix("site-")
    truth.index = "site-" + truth.index
    later = truth.groupby("label").cumcount() % LATER_EVERY == 1
    write(values, truth[~later], folder / "site.tsv.gz", folder / "site_samples.tsv")
    write(values, truth[later], folder / "site_query.tsv.gz", folder / "site_query_truth.tsv")


def cut_bladder(path: Path, folder: Path) -> None:
    values, arrays = read_expression_set(path)
    outcome = arrays["outcome"].astype(str)
    sheet = pd.DataFrame(
        {"label": outcome.map(STAGES), "histology": outcome, "batch": arrays["batch"].astype(int)}
    ).dropna()
    values.columns = values.columns.str.removesuffix(".CEL")
    sheet.index = sheet.index.str.removesuffix(".CEL")
    values = values.loc[most_variable(values[sheet.index])]
    write(values, sheet, folder / "expression.tsv.gz", folder / "samples.tsv")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="R library that holds the packages ALL and bladderbatch")
    library = parser.parse_args().library
    cut_leukaemia(library / "ALL/data/ALL.rda", HERE / "leukaemia")
    simulate_site(HERE / "leukaemia")
    cut_bladder(library / "bladderbatch/data/bladderdata.rda", HERE / "bladder")

"""Families of public studies that share their labels, and the pairs of them to train and test on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from anndata import AnnData

from oncometric import MetricClassifier

FEWEST_TO_LEARN = 5
FEWEST_SHARED_GENES = 150
OF_ANOTHER_TISSUE = 40
# One study of each tissue, with the first words of the families that hold that tissue.
TISSUES = {
    ("all-lineage", "Chiaretti"): ("all", "leukaemia", "dlbcl"),
    ("bladder-stage", "Stransky_U95Av2"): ("bladder", "tissue"),
    ("breast-er", "TCGA_RNAseq"): ("breast", "tissue"),
    ("glioma-grade", "Freije"): ("gbm", "glioma"),
    ("kidney-tumour-normal", "Eikrem_FFPE_RNAseq"): ("kidney", "tissue"),
    ("lung-histology", "TCGA_RNAseq"): ("lung", "tissue"),
    ("ovary-tumour-normal", "Yoshihara_GSE12470"): ("ovary", "tissue"),
    ("prostate-tumour-normal", "Welsh"): ("prostate", "tissue"),
}


class Study(NamedTuple):
    """`values` are samples by genes."""

    family: str
    name: str
    values: pd.DataFrame
    sheet: pd.DataFrame

    @property
    def labels(self) -> pd.Series:
        return self.sheet["label"]

    def where(self, rows: pd.Series) -> "Study":
        return self._replace(values=self.values[rows], sheet=self.sheet[rows])

    def learnable(self) -> "Study":
        return self.where(self.labels.map(self.labels.value_counts()) >= FEWEST_TO_LEARN)


class Pair(NamedTuple):
    """The query holds the test study's samples of the classes that were trained on."""

    family: str
    name: str
    training: Study
    classifier: MetricClassifier
    query: pd.DataFrame
    truth: pd.Series
    has_baseline: bool
    has_one_class: bool


@dataclass
class Families:
    folder: Path
    studies: dict[tuple[str, str], Study] = field(default_factory=dict)
    classifiers: dict[tuple[str, str], MetricClassifier] = field(default_factory=dict)

    @property
    def listed(self) -> pd.DataFrame:
        listed = pd.read_table(self.folder / "site-pairs.tsv")
        return listed.assign(baseline=listed["baseline"] == "yes", one_class=listed["one_class_logistic"].notna())

    def study(self, family: str, name: str) -> Study:
        if (family, name) not in self.studies:
            folder = self.folder / "families" / family / name
            sheet = pd.read_table(folder / "samples.tsv", dtype=str).set_index("sample")
            values = pd.read_table(folder / "expression.tsv.gz", index_col=0).T.loc[sheet.index].astype(float)
            patients = sheet.get("patient", sheet.index.to_series())
            sheet = pd.DataFrame({"label": sheet["label"], "patient": name + patients, "study": name})
            self.studies[family, name] = Study(family, name, values, sheet)
        return self.studies[family, name]

    def classifier(self, training: Study) -> MetricClassifier:
        key = training.family, training.name
        if key not in self.classifiers:
            study = "study" if training.sheet["study"].nunique() > 1 else None
            self.classifiers[key] = MetricClassifier(study=study).fit(AnnData(training.values, obs=training.sheet))
        return self.classifiers[key]

    def without(self, training: Study, label: str) -> MetricClassifier:
        return self.classifier(training.where(training.labels != label)._replace(name=f"{training.name}-{label}"))

    def pairs(self) -> Iterator[Pair]:
        for row in self.listed.itertuples():
            training = self.study(row.family, row.train).learnable()
            yield self._pair(f"{row.train} to {row.test}", training, row.test, row.baseline, row.one_class)

    def pooled_pairs(self) -> Iterator[Pair]:
        for (family, test), rows in self.listed.groupby(["family", "test"]):
            if len(rows) > 1:
                parts = [self.study(family, name).learnable() for name in rows["train"]]
                values = pd.concat([part.values.rename(f"{part.name}-{{}}".format) for part in parts])
                sheet = pd.concat([part.sheet for part in parts]).set_axis(values.index)
                training = Study(family, f"all but {test}", values, sheet)
                yield self._pair(test, training, test, rows["baseline"].any(), rows["one_class"].any())

    def other_tissues(self) -> Iterator[tuple[Study, str, pd.DataFrame]]:
        """Each training study that has a baseline, with evenly spaced samples of each tissue that it lacks."""
        listed = self.listed
        for family, name in listed.loc[listed["baseline"], ["family", "train"]].drop_duplicates().to_numpy():
            training = self.study(family, name).learnable()
            for key, holders in TISSUES.items():
                values = self.study(*key).values
                shared = self.classifier(training).model_.kept_genes.isin(values.columns).sum()
                if family.split("-")[0] not in holders and shared >= FEWEST_SHARED_GENES:
                    rows = np.unique(np.linspace(0, len(values) - 1, OF_ANOTHER_TISSUE).astype(int))
                    yield training, key[0], values.iloc[rows]

    def _pair(self, name: str, training: Study, test: str, has_baseline: bool, has_one_class: bool) -> Pair:
        tested = self.study(training.family, test)
        tested = tested.where(tested.labels.isin(training.labels))
        classifier = self.classifier(training)
        tested = tested._replace(values=tested.values.loc[:, tested.values.columns.isin(training.values.columns)])
        return Pair(
            training.family, name, training, classifier, tested.values, tested.labels, has_baseline, has_one_class
        )

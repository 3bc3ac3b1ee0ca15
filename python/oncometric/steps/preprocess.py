"""The `preprocess` step."""

import logging

import numpy as np
import pandas as pd
from anndata import AnnData

from oncometric.files import about, stamp
from oncometric.genes import gene_matrix
from oncometric.model.preprocessing import Preprocessing
from oncometric.model.scales import DESCRIPTIONS
from oncometric.options import PreprocessOptions
from oncometric.stats.folds import canonical_order
from oncometric.steps.records import to_record

log = logging.getLogger(__name__)


def preprocess(cohort: AnnData, options: PreprocessOptions) -> AnnData:
    """Return the profiles in `X`. The imported values stay in `raw`, for later steps to start again from."""
    X, genes = gene_matrix(cohort)
    order = canonical_order(X)
    preprocessing, profiles = Preprocessing.fit(X[order], options)
    log.info(describe(preprocessing, len(genes)))
    values = profiles[np.argsort(order)]
    if options.normalize != "zscore":
        values += preprocessing.centre
    facts = {"preprocess": to_record(options), "scale": preprocessing.scale.kind}
    carried = {key: about(cohort)[key] for key in ("format", "strand", "notes", "warnings") if key in about(cohort)}
    prepared = AnnData(
        values,
        obs=cohort.obs,
        var=pd.DataFrame(index=genes[preprocessing.kept]),
        uns=stamp("prepared", **carried, **facts),
    )
    prepared.raw = cohort
    return prepared


def describe(preprocessing: Preprocessing, n_genes: int) -> str:
    then = {"none": "", "zscore": ", then z-scores", "rank": ", then ranks within each sample"}
    return (
        f"Scale: {DESCRIPTIONS[preprocessing.scale.kind]}{then[preprocessing.normalize]}. "
        f"Kept {len(preprocessing.kept):,} of {n_genes:,} genes."
    )

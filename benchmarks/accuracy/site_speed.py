"""Time one sample by --site other beside SingleR, and adapting beside training, on one thread.

    python benchmarks/accuracy/site_speed.py DATA

DATA is as for sites.py. Needs `pip install singler`. SingleR is given arrays that are logged and cut to the shared
genes. "Arrays" starts from as much, refits the marker model and calls the sample. "Whole" also matches the genes by
name, and makes every table of the result.
"""

import argparse
import logging
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
import site_peers
from runs import markdown
from site_studies import Families, Pair
from threadpoolctl import threadpool_limits

from oncometric import MetricClassifier
from oncometric.model.sites.one_sample import MarkerClassifier

REPEATS = 3
LOCAL = 30


def seconds(function) -> float:
    times = []
    for _ in range(REPEATS):
        start = process_time()
        function()
        times.append(process_time() - start)
    return min(times)


def timed(pair: Pair) -> dict[str, float]:
    reference, query = site_peers.log_values(pair)
    labels = pair.training.labels
    local = pair.query.sample(min(LOCAL, len(pair.query)), random_state=0)
    model = pair.classifier.model_
    X = pair.query[:1].reindex(columns=model.input_genes).to_numpy()
    columns = np.flatnonzero(model.kept_genes.isin(pair.query.columns))
    return {
        "arrays": seconds(lambda: MarkerClassifier.on(model, columns).read_alone(X, "auto")),
        "whole": seconds(lambda: pair.classifier.classify(pair.query[:1], site="other")),
        "SingleR": seconds(lambda: site_peers.singler(reference, labels, query[:1])),
        "adapt": seconds(lambda: pair.classifier.adapt(local, pair.truth[local.index])),
        "train": seconds(lambda: MetricClassifier().fit(pair.training.values, labels)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    logging.disable()
    first_pairs: dict[str, Pair] = {}
    for each in Families(parser.parse_args().data).pairs():
        if each.has_baseline:
            first_pairs.setdefault(each.family, each)
    with threadpool_limits(1):
        times = pd.DataFrame({family: timed(pair) for family, pair in first_pairs.items()}).T.rename_axis("family")
    times.loc["mean"] = times.mean()
    print(markdown(times))

"""Train on one public study and call another, by every route, beside the peers. Writes the tables of docs/sites.md.

    python benchmarks/accuracy/sites.py DATA --outdir DIR [--singler]

DATA holds site-pairs.tsv, and families/FAMILY/STUDY/ with expression.tsv.gz and samples.tsv.
--singler needs `pip install singler`. Finished runs are kept in DIR/runs: delete them after a change.
"""

import argparse
import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import site_peers
from runs import Runs, markdown
from site_studies import Families, Pair

from oncometric import InputError, MetricClassifier
from oncometric.schema.notices.sites import EstimatedMix
from oncometric.stats.scores import calibration_error

MOST_LOCAL = 30
MOST_OF_ONE_CLASS = 20
FEWEST_IN_A_BATCH = 15
FEWEST_TO_SCORE = 3
ADAPTED = ("no labels", "one class", "labels")
COLUMNS = ["predicted", "status", "probability"]


def called(classifier: MetricClassifier, X: pd.DataFrame, **options) -> pd.DataFrame:
    return classifier.classify(X, **options).obs[COLUMNS]


def or_refused(calls: Callable[[], pd.DataFrame], X: pd.DataFrame) -> pd.DataFrame:
    """A refusal predicts nothing, and so scores 0."""
    try:
        return calls()
    except InputError:
        return pd.DataFrame({"predicted": "", "status": "refused", "probability": np.nan}, index=X.index)


def adapted(classifier: MetricClassifier, local: pd.DataFrame, labels, later: pd.DataFrame, truth=None) -> pd.DataFrame:
    """With the local samples' true classes, also how many of the stated bounds on their mix hold."""

    def calls() -> pd.DataFrame:
        at_site = classifier.adapt(local, labels)
        stated = [each.shares for each in at_site.model_.notices if isinstance(each, EstimatedMix)]
        held = np.nan
        if stated and truth is not None:
            held = np.mean([low <= (truth == name).mean() <= high for name, _, low, high in stated[0]])
        return called(at_site, later).assign(**{"mix in bounds": held})

    return or_refused(calls, later)


def halves(pair: Pair, route: str) -> Iterator[tuple[pd.Index, pd.Index]]:
    """The local samples and the later ones, and then the other way round."""
    shuffled = pair.truth.index[np.random.default_rng(0).permutation(len(pair.truth))]
    first, second = shuffled[: len(shuffled) // 2], shuffled[len(shuffled) // 2 :]
    for local, later in (first, second), (second, first):
        if route == "one class":
            yield local[pair.truth[local] == pair.truth.mode()[0]][:MOST_OF_ONE_CLASS], later
        else:
            yield local[:MOST_LOCAL], later


def routes_of(pair: Pair) -> list[str]:
    return [route for route in ADAPTED if route != "one class" or pair.has_one_class]


def ours(pair: Pair, classifier: MetricClassifier) -> Iterator[pd.DataFrame]:
    X = pair.query
    yield called(classifier, X, site="other").assign(route="one sample" if pair.has_baseline else "no baseline")
    for route in routes_of(pair):
        for local, later in halves(pair, route):
            labels = pair.truth[local] if route == "labels" else None
            yield adapted(classifier, X.loc[local], labels, X.loc[later], pair.truth[local]).assign(route=route)


def full_model(pair: Pair) -> Iterator[pd.DataFrame]:
    if pair.has_baseline:
        yield or_refused(lambda: called(pair.classifier, pair.query), pair.query).assign(route="no option")
    yield from ours(pair, pair.classifier)


def exported_model(pair: Pair) -> Iterator[pd.DataFrame]:
    if pair.training.labels.value_counts().min() >= 10:
        yield from ours(pair, pair.classifier.export())


def logistic(pair: Pair) -> Iterator[pd.DataFrame]:
    reference, query = site_peers.log_values(pair)
    for route in routes_of(pair):
        for local, later in halves(pair, route):
            labels = pair.truth[local] if route == "labels" else None
            found = site_peers.logistic(reference, pair.training.labels, query.loc[local], labels, query.loc[later])
            yield found.assign(route=route)


def singler(pair: Pair) -> Iterator[pd.DataFrame]:
    if pair.has_baseline:
        reference, query = site_peers.log_values(pair)
        yield site_peers.singler(reference, pair.training.labels, query).assign(route="one sample")


def by_pair(families: Families, method) -> pd.DataFrame:
    return pd.concat(
        calls.assign(truth=pair.truth, family=pair.family, pair=pair.name)
        for pair in families.pairs()
        for calls in method(pair)
    )


def strangers(families: Families) -> pd.DataFrame:
    """Calls that are all wrong: on a class that the model never saw, on z-scores, and on another tissue."""
    found = []
    for pair in (pair for pair in families.pairs() if pair.has_baseline):
        scores = site_peers.z_scores(site_peers.log_values(pair)[1])
        calls = called(pair.classifier, scores, site="other")
        found.append(calls.assign(route="z-scores", family=pair.family, pair=pair.name))
        sizes = pair.truth.value_counts()
        for label in sizes.index[sizes >= FEWEST_TO_SCORE] if pair.training.labels.nunique() > 2 else []:
            calls = called(families.without(pair.training, label), pair.query[pair.truth == label], site="other")
            found.append(calls.assign(route="an unseen class", family=pair.family, pair=f"{pair.name}, {label}"))
    for training, name, X in families.other_tissues():
        where = {"family": training.family, "pair": f"{training.name} to {name}"}
        classifier = families.classifier(training)
        found.append(called(classifier, X, site="other").assign(route="another tissue", **where))
        calls = adapted(classifier, X[::2], None, X[1::2])
        found.append(calls.assign(route="another tissue, adapted", **where))
    return pd.concat(found)


def batches_of_one_class(families: Families) -> pd.DataFrame:
    """The hardest batch for `--correction centre`: it is all of one class, and is itself the query."""
    found = []
    for pair in families.pairs():
        shuffled = pair.truth.sample(frac=1, random_state=0)
        for _, members in shuffled.groupby(shuffled):
            if len(members) >= FEWEST_IN_A_BATCH:
                X = pair.query.loc[members.index[:MOST_LOCAL]]
                calls = or_refused(partial(called, pair.classifier, X, correction="centre"), X)
                found.append(calls.assign(route="centred", truth=pair.truth, family=pair.family, pair=pair.name))
    return pd.concat(found)


def all_other_studies(families: Families) -> pd.DataFrame:
    """Each study as the query of one model, trained on all the studies that are paired with it."""
    found = []
    for pair in families.pooled_pairs():
        classes = pair.training.labels.groupby(pair.training.sheet["study"]).agg(frozenset)
        for calls in ours(pair, pair.classifier):
            found.append(
                calls.assign(truth=pair.truth, family=pair.family, pair=pair.name, alike=classes.nunique() == 1)
            )
    return pd.concat(found)


def measures(calls: pd.DataFrame) -> pd.DataFrame:
    """A row for each route and pair."""
    calls = calls.assign(right=calls["predicted"] == calls["truth"], called=calls["status"] == "called")
    calls["called and wrong"] = calls["called"] & ~calls["right"]
    calls["refused"] = calls["status"] == "refused"
    keys = ["route", "family", "pair"]
    recalls = calls.groupby([*keys, "truth"])["right"].agg(["mean", "size"])
    scores = recalls.loc[recalls["size"] >= FEWEST_TO_SCORE, "mean"].groupby(keys).mean()
    return calls.groupby(keys)[["called", "called and wrong", "refused"]].mean().assign(score=scores)


def by_family(pairs: pd.DataFrame | pd.Series) -> pd.DataFrame:
    return pairs.groupby(["route", "family"]).mean()


def mean(pairs: pd.DataFrame | pd.Series) -> pd.DataFrame:
    return by_family(pairs).groupby("route").mean()


def worst(values: pd.Series, pick: str) -> pd.Series:
    return by_family(values).groupby("route").agg(lambda each: f"{each.agg(pick):.3f} ({each.agg('idx' + pick)[1]})")


def against_single_studies(pooled_calls: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    pooled = measures(pooled_calls)
    by_test_study = pairs.rename(lambda name: name.split(" to ")[1], level="pair").groupby(pooled.index.names).mean()
    single = by_test_study.reindex(pooled.index)
    shown = ["score", "called", "called and wrong"]
    return mean(single[shown]).join(mean(pooled[shown]), lsuffix=", one study", rsuffix=", all others")


def report(runs: Runs, families: Families, with_singler: bool) -> str:
    methods = [full_model, exported_model, logistic, *([singler] if with_singler else [])]
    calls = {each: runs.kept(f"sites/{each.__name__}", lambda each=each: by_pair(families, each)) for each in methods}
    pairs = {method: measures(table) for method, table in calls.items()}
    full = pairs[full_model]
    shown = calls[full_model].dropna(subset="probability")
    routes = mean(full).assign(
        pairs=full.groupby("route").size().astype(str),
        peer=pd.concat([mean(pairs[peer]["score"]) for peer in methods[2:]]),
        calibration=pd.Series(
            {
                route: calibration_error(
                    rows["probability"].to_numpy(), (rows["predicted"] == rows["truth"]).to_numpy()
                )
                for route, rows in shown.groupby("route")
            }
        ),
        mix=calls[full_model].groupby(["route", "family", "pair"])["mix in bounds"].mean().pipe(mean),
        **{"lowest score": worst(full["score"], "min"), "most wrong": worst(full["called and wrong"], "max")},
    )
    exported = pairs[exported_model]
    odd = measures(runs.kept("sites/strangers", lambda: strangers(families)).assign(truth=""))
    batches = measures(runs.kept("sites/batches_of_one_class", lambda: batches_of_one_class(families)))
    pooled = runs.kept("sites/all_other_studies", lambda: all_other_studies(families))
    sections = {
        "Routes": routes,
        "Scores by family": by_family(full["score"]).unstack("route"),
        "Exported": mean(exported).assign(**{"full model's score": mean(full["score"].loc[exported.index])}),
        "Not of the model": mean(odd[["called", "refused"]]).assign(most=worst(odd["called"], "max")),
        "A batch of one class": mean(batches).assign(most=worst(batches["called and wrong"], "max")),
        "Several studies with the same classes": against_single_studies(pooled[pooled["alike"]], full),
        "Several studies, even where that adds classes": against_single_studies(pooled, full),
    }
    return "\n\n".join(f"### {title}\n\n{markdown(table)}" for title, table in sections.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--outdir", type=Path, required=True)
    parser.add_argument("--singler", action="store_true", help="run SingleR too")
    given = parser.parse_args()
    logging.disable()
    text = report(Runs(given.data, given.outdir), Families(given.data), given.singler)
    (given.outdir / "sites.md").write_text(text + "\n", encoding="utf-8")
    print(text)

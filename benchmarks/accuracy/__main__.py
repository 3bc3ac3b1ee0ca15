"""Measure accuracy on public cohorts, and write the tables and figures of docs/accuracy.md and docs/papers.md.

    python benchmarks/accuracy COHORTS --outdir DIR

COHORTS holds a folder for each cohort, with expression.tsv.gz and samples.tsv, and COHORTS.tsv lists them.
Finished runs are kept in DIR/runs, so the command resumes where it stopped. Delete them after a change.
"""

import argparse
import logging
from pathlib import Path

import all_cohorts
import kitml_paper
import mdm_paper
import mixtures
import panels
import trust
import unknown_classes
import weak_cohorts
from runs import Runs

from oncometric.methods import DEFAULT_METHOD, TITLES

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("cohorts", type=Path)
parser.add_argument("--outdir", type=Path, required=True)
parser.add_argument("--repeats", type=int, default=5, help="of the cross-validation")
parser.add_argument("--repeats-of", nargs="+", default=[], metavar="METHOD=N", help="another number for some methods")
parser.add_argument("--mdm-repeats", type=int, default=10, help="for the MDM paper's table")
parser.add_argument(
    "--only",
    nargs="+",
    choices=[
        "kitml-paper",
        "mdm-paper",
        "all-cohorts",
        "votes",
        "panels",
        "hubs",
        "trust",
        "unknown-classes",
        "mixtures",
        "weak-cohorts",
    ],
)
given = parser.parse_args()

logging.disable()
runs = Runs(given.cohorts, given.outdir)
exceptions = (item.split("=") for item in given.repeats_of)
repeats = dict.fromkeys(TITLES, given.repeats) | {name: int(count) for name, count in exceptions}
SECTIONS = {
    "kitml-paper": lambda: kitml_paper.report(runs, repeats),
    "mdm-paper": lambda: mdm_paper.report(runs, given.mdm_repeats),
    "all-cohorts": lambda: all_cohorts.report(runs, repeats),
    "votes": lambda: all_cohorts.votes(runs),
    "panels": lambda: panels.panels(runs, given.repeats),
    "hubs": lambda: panels.hubs(runs),
    "trust": lambda: trust.report(runs, repeats[DEFAULT_METHOD]),
    "unknown-classes": lambda: unknown_classes.report(runs),
    "mixtures": lambda: mixtures.report(runs),
    "weak-cohorts": lambda: weak_cohorts.report(runs),
}
for name in given.only or SECTIONS:
    text = SECTIONS[name]()
    (given.outdir / f"{name}.md").write_text(text + "\n", encoding="utf-8")
    print(text)

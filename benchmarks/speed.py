"""Time oncometric beside an earlier version and the tools that a user could pick instead, in one run.

    python benchmarks/speed.py DATA --before CHECKOUT --nextflow NEXTFLOW

DATA holds cohorts/, families/ and tcga-paired/, with cohorts.tsv and site-pairs.tsv. Each cohort is a folder with
expression.tsv.gz and samples.tsv. In the notes, the earlier version's figures stand in brackets.
"""

import argparse
import logging
import shutil
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import command_speed as commands
from timing import Row, Version

HEADING = "| Work | Ours | Against | Theirs | Ratio | Target | Met | Note |\n" + "|---" * 8 + "|"
USUAL = ["start-up", "evaluate", "pipeline", "large", "size", "growth", "classifier", "site"]
SOLVERS = ["kitml", "mdm", "large-mdm", "solver-growth"]


def rows_by_part(given: argparse.Namespace) -> dict[str, Callable[[Path], Iterable[Row]]]:
    """The commands go first, and the rest loads late: a child starts from this process's peak memory."""
    cohorts = given.data / "cohorts"
    return {
        "start-up": commands.start_up_rows,
        "evaluate": lambda scratch: commands.evaluate_rows(scratch, cohorts, given.before),
        "pipeline": lambda scratch: commands.pipeline_rows(scratch, given.nextflow, given.before),
        "large": lambda scratch: commands.large_rows(scratch, given.large, given.before),
        "size": lambda scratch: commands.size_rows(scratch, given.data / "tcga-paired", given.before),
        "classifier": lambda scratch: import_module("classifier_speed").classifier_rows(scratch, cohorts, given.before),
        "site": lambda _: import_module("classifier_speed").site_rows(given.data),
        "kitml": lambda _: import_module("solver_speed").kitml_rows(cohorts, given.peer_python),
        "mdm": lambda _: import_module("solver_speed").mdm_rows(cohorts),
        "large-mdm": lambda _: import_module("solver_speed").large_mdm_rows(),
    }


def lacking(given: argparse.Namespace) -> dict[str, str]:
    """The parts that cannot be run, and what each needs."""
    needs = dict.fromkeys([] if given.before else ["evaluate", "large", "size", "classifier"], "--before")
    if not (given.nextflow and given.before and given.before.checkout):
        needs["pipeline"] = "--nextflow, and a checkout for --before"
    if not find_spec("singler"):
        needs["site"] = "`pip install singler`"
    if not given.peer_python:
        needs["kitml"] = "--peer-python"
    return needs


def line(row: Row) -> str:
    def ratio(share: float) -> str:
        return f"{1 / share:.3g}× as fast" if share < 1 and row.unit == "s" else f"{share:.3g}× theirs"

    share = row.ours / row.theirs
    ours, theirs = (f"{cost:.3g} {row.unit}" for cost in (row.ours, row.theirs))
    met = "yes" if share <= row.limit else "no"
    return (
        f"| {row.work} | {ours} | {row.against} | {theirs} | {ratio(share)} | {ratio(row.limit)} | {met} | {row.note} |"
    )


def program(name: str) -> Path:
    """By its whole path, since it is run from another folder."""
    return Path(shutil.which(name) or name).absolute()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=lambda path: Path(path).absolute())
    parser.add_argument("--before", type=Version.at, help="a checkout of the earlier version, or a Python that has it")
    parser.add_argument("--nextflow", type=program, help="the nextflow command")
    parser.add_argument("--peer-python", type=Path, help="a Python with metric-learn")
    parser.add_argument("--only", nargs="+", choices=USUAL + SOLVERS, default=USUAL, help=f"default: all but {SOLVERS}")
    parser.add_argument("--large", type=int, default=10_000, help="samples in the large cohort")
    given = parser.parse_args()
    logging.disable()

    parts = rows_by_part(given)
    needs = lacking(given)
    growth_tables = []
    print(HEADING)
    for name in (name for name in USUAL + SOLVERS if name in given.only):
        with TemporaryDirectory() as scratch:
            if name in needs:
                print(f"Left out: {name}, which needs {needs[name]}.", file=sys.stderr)
            elif name in parts:
                print(*map(line, parts[name](Path(scratch))), sep="\n", flush=True)
            else:
                methods = ("kitml", "lmnn", "simba") if name == "solver-growth" else ()
                growth_tables.append(commands.growth(Path(scratch), methods))
    for table in growth_tables:
        print(f"\n| Command | {' | '.join(table.columns)} |\n|---|---|---|")
        print(*(f"| {' | '.join(cells)} |" for cells in table.itertuples()), sep="\n")


if __name__ == "__main__":
    main()

"""Fills the templates, which escape every value. The report's only scripts are our own; a card has none."""

import math
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from oncometric.methods import TITLES
from oncometric.report import provenance, wording
from oncometric.report.accuracy import CrossValidation, KnownLabels
from oncometric.report.cards import Card
from oncometric.report.checks import stopped_by_check
from oncometric.report.cohort_map import NEIGHBOURS_NAMED, cohort_map
from oncometric.report.genes import TopGenes
from oncometric.report.layout import Layout
from oncometric.report.outcomes import NewSample, nearest_patients, status_counts
from oncometric.report.quality import GENES_SAMPLED, Quality
from oncometric.report.results import Results
from oncometric.report.severity import Severity
from oncometric.report.summary import Summary
from oncometric.version import __version__

LIBRARIES = {"d3-7.9.2": "d3.min.js", "plot-0.6.19": "plot.umd.min.js"}
SCRIPTS = ("charts.js", "table.js", "map_legend.js", "map_drawing.js", "map.js", "start.js")
# It runs before the page is laid out, so that a long table is not laid out whole.
FIRST_SCRIPT = 'document.documentElement.className = "scripted";'

PRINT_SIZE = 12
ROOM_ON_A_CARD = 2400  # Characters, at that size, on the shorter of A4 and Letter.
COST_OF_A_BLOCK = 150  # A heading or a warning takes as much room as so many characters.
ROOM_OVER_A_MATRIX = 64  # Characters.
_TAG = re.compile("<[^>]*>")


def report(results: Results, samples: list[NewSample], layout: Layout, card_names: Mapping[str, str]) -> str:
    titles = results.titles
    model = results.leading_model
    leading = next(iter(results.predictions), None)
    validations = [CrossValidation.of(evaluation, results) for evaluation in results.evaluations]
    template = _environment().get_template("report.html")
    return template.render(
        name=results.name,
        summary=Summary.of(results, validations),
        samples=samples,
        status_counts=status_counts(samples),
        nearest={predictions: nearest_patients(predictions) for predictions in results.predictions},
        map=cohort_map(model, samples, results) if model else None,
        known_labels=KnownLabels.of(leading, leading.validation) if leading and leading.validation else None,
        validations=validations,
        top_genes=[(titles[one], TopGenes.of(one)) for one in results.models],
        severities=[Severity(titles[scores], scores) for scores in results.severities],
        qualities=[Quality(titles[cohort], cohort) for cohort in results.cohorts],
        checks=[(titles[predictions], stopped_by_check(predictions)) for predictions in results.predictions],
        steps=list(provenance.steps(results)),
        methods=provenance.methods_used(results),
        card_links={sample: f"{layout.cards.name}/{name}" for sample, name in card_names.items()},
        workbook=layout.workbook.name,
        first_script=FIRST_SCRIPT,
        script=_script(),
        script_sources=" ".join(map(_allowed, (FIRST_SCRIPT, _script()))),
    )


def card(content: Card, layout: Layout) -> str:
    template = _environment().get_template("card.html")
    return template.render(card=content, report=layout.page.name, script_sources="'none'")


def _print_size(content: str) -> float:
    """The size of type, in pixels, at which a card with this content fills no more than a page."""
    characters = len(" ".join(_TAG.sub(" ", content).split()))
    characters += COST_OF_A_BLOCK * (content.count("<h2>") + content.count("<li>"))
    # Smaller type shortens the card twice over, by lower lines and by fewer of them, so it need shrink only a little.
    return round(PRINT_SIZE * min(ROOM_ON_A_CARD / characters, 1) ** (1 / 3), 1)


def _side_by_side(names: Sequence[str]) -> bool:
    """Whether names fit over the columns of a matrix, which are all as wide."""
    return len(names) * (max(map(len, names), default=0) + 1) <= ROOM_OVER_A_MATRIX


@cache
def _script() -> str:
    """The libraries, each under its licence, and then our own code."""
    package = files(__package__)
    parts = []
    for folder, name in LIBRARIES.items():
        library = package / "vendor" / folder
        parts += [f"/* {(library / 'LICENSE').read_text('utf-8')} */", (library / name).read_text("utf-8")]
    parts += [(package / "scripts" / name).read_text("utf-8") for name in SCRIPTS]
    return "\n".join(parts)


def _allowed(script: str) -> str:
    """The page's content security policy runs a script only if it has this digest."""
    return f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    # msgspec knows dataclasses, and writes NaN as null, which a browser can parse.
    environment.policies["json.dumps_function"] = lambda data: msgspec.json.encode(data, enc_hook=float).decode()
    environment.policies["json.dumps_kwargs"] = {}
    formats = ("chance", "counted", "number", "p_value", "percent", "sentence", "shorten")
    environment.filters |= {name: getattr(wording, name) for name in formats}
    environment.filters["print_size"] = _print_size
    environment.tests |= {"finite": math.isfinite, "side_by_side": _side_by_side}
    environment.globals |= {
        "GENES_SAMPLED": GENES_SAMPLED,
        "NEIGHBOURS_NAMED": NEIGHBOURS_NAMED,
        "RESEARCH_USE": wording.RESEARCH_USE,
        "STATUSES": wording.STATUSES,
        "TITLES": TITLES,
        "TOP_GENES_FLATTER": wording.TOP_GENES_FLATTER,
        "VERSION": __version__,
        "told_apart": wording.told_apart,
    }
    return environment

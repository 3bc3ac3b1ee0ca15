"""What the report says first. It speaks of one method: the one that leads."""

from dataclasses import dataclass
from typing import Self

from oncometric.report.accuracy import CrossValidation
from oncometric.report.provenance import route
from oncometric.report.results import Results


@dataclass(frozen=True)
class ModelFacts:
    title: str
    classes: int
    samples: int
    genes: int


@dataclass(frozen=True)
class Summary:
    """validation : the cross-validation to quote, and `applies` : whether it is of the model and calls shown."""

    warnings: list[str]
    route: list[str]
    model: ModelFacts | None
    other_methods: list[str]
    validation: CrossValidation | None
    applies: bool

    @classmethod
    def of(cls, results: Results, validations: list[CrossValidation]) -> Self:
        model = results.leading_model
        leading = next(iter(results.predictions), None)
        own = results.evaluation_behind(leading) if leading else results.evaluation_of(model) if model else None
        facts = None
        if model:
            genes = len(model.classifier.space.preprocessing.kept)
            facts = ModelFacts(results.titles[model], len(model.classes), len(model.sheet), genes)
        return cls(
            warnings=results.warnings,
            route=route(leading) if leading else [],
            model=facts,
            other_methods=[results.titles[other] for other in results.models if other is not model],
            validation=next((one for one in validations if own in (None, one.evaluation)), None),
            applies=bool(own) or not (model or leading),
        )

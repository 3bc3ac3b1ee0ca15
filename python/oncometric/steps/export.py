"""The `export` step."""

from oncometric.errors import InputError, listing
from oncometric.model.model import Model
from oncometric.model.sites.exported import ExportedModel
from oncometric.model.sites.markers import Markers
from oncometric.schema.notices import announce
from oncometric.schema.notices.sites import Exported
from oncometric.schema.sites import Route

FEWEST_PATIENTS = 10  # The mean of fewer shows too much of each.


def export(model: Model) -> ExportedModel:
    """A model of class summaries, to hand on."""
    if (small := model.space.reference.voters_by_class < FEWEST_PATIENTS).any():
        raise InputError(
            f"A class needs {FEWEST_PATIENTS} patients to be exported, or its mean shows too much of each. "
            f"These have fewer: {listing(sorted(model.classes[small]))}. Merge them or leave them out, and train again."
        )
    lasting = [notice for notice in model.notices if notice.lasting and not notice.private]
    return ExportedModel(
        options=model.options,
        input_genes=model.input_genes,
        strand=model.strand,
        cohort_id=model.cohort_id,
        lineage=(*model.lineage, model.model_id),
        notices=(*lasting, *announce([Exported()])),
        classes=model.classes,
        label_type=model.label_type,
        named_genes=model.named_genes,
        route=Route.SUMMARIES,
        preprocessing=model.preprocessing,
        markers=Markers.fit(model.training_set(), model.options, model.marker_settings),
        support=model.support,
    )

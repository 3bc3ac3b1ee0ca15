"""What a model keeps of the cohort or the model that it is made from."""

from oncometric.schema.cohort import Cohort
from oncometric.schema.model import ModelCard
from oncometric.schema.notices import Notice
from oncometric.schema.notices.files import Pseudonymized


def handed_down(source: Cohort | ModelCard) -> list[Notice]:
    """The notices that still hold."""
    return [notice for notice in source.notices if notice.lasting or isinstance(notice, Pseudonymized)]
